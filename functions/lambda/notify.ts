import { connectSlack } from '../../lib/adapters/slack/index.ts';
import { notifyHandler } from '../handlers/notify.ts';
import { lambdaHost } from './host/index.ts';

const { service, logContext, logFailure } = lambdaHost('notify');
const { chat } = connectSlack(service.secrets, process.env.SLACK_API_URL);

export const handler = notifyHandler({ ...service, chat })
  .use(logContext)
  .use(logFailure);
