import { lambdaHost } from '../../lib/aws/host.ts';
import { lambdaRunners } from '../../lib/aws/runners.ts';
import { spawnHandler } from '../spawn.ts';

const { service, logContext } = lambdaHost('spawn');

export const handler = spawnHandler({ ...service, ...lambdaRunners(service) }).use(logContext);
