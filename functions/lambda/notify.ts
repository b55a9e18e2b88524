import { lambdaHost } from '../../lib/aws/host.ts';
import { connectSlack } from '../../lib/slack/index.ts';
import { notifyHandler } from '../notify.ts';

const { service, logContext } = lambdaHost('notify');
const { chat } = connectSlack(service.secrets, process.env.SLACK_API_URL);

export const handler = notifyHandler({ ...service, chat }).use(logContext);
