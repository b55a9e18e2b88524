import { spawnHandler } from '../handlers/spawn.ts';
import { lambdaHost } from './host/index.ts';
import { lambdaRunners } from './host/runners.ts';

const { service, logContext, logFailure } = lambdaHost('spawn');

export const handler = spawnHandler({ ...service, ...lambdaRunners(service) })
  .use(logContext)
  .use(logFailure);
