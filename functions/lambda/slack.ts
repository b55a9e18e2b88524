import { slackHandler } from '../handlers/slack.ts';
import { lambdaHost } from './host/index.ts';

const { service, logContext } = lambdaHost('slack');

export const handler = slackHandler(service).use(logContext);
