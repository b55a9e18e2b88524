import { lambdaHost } from '../../lib/aws/host.ts';
import { lambdaRunners } from '../../lib/aws/runners.ts';
import { connectSlack } from '../../lib/slack/index.ts';
import { reconcileHandler } from '../reconcile.ts';

const { service, logContext } = lambdaHost('reconcile');
const { chat } = connectSlack(service.secrets, process.env.SLACK_API_URL);

export const handler = reconcileHandler({ ...service, ...lambdaRunners(service), chat }).use(logContext);
