import { lambdaHost } from '../../lib/aws/host.ts';
import { slackHandler } from '../slack.ts';

const { service, logContext } = lambdaHost('slack');

export const handler = slackHandler(service).use(logContext);
