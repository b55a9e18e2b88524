import { connectSlack } from '../../lib/adapters/slack/index.ts';
import { reconcileHandler } from '../handlers/reconcile.ts';
import { lambdaHost } from './host/index.ts';
import { lambdaRunners } from './host/runners.ts';

const { service, logContext, logFailure } = lambdaHost('reconcile');
const { chat } = connectSlack(service.secrets, process.env.SLACK_API_URL);

export const handler = reconcileHandler({ ...service, ...lambdaRunners(service), chat })
  .use(logContext)
  .use(logFailure);
