import type { WithRunners, WithSecrets } from '../../../lib/service/context.ts';
import { connectGitHub } from '../../handlers/github.ts';

/** GitHub Actions is the only runner that the construct accepts. */
export function lambdaRunners({ secrets }: WithSecrets): WithRunners {
  const github = connectGitHub({ env: process.env, secrets });
  return {
    runnerFor(project) {
      const runner = github.runnerFor(project);
      if (!runner) throw new Error(`${project.name} has no runner.`);
      return runner;
    },
    forgeFor: async (project) => github.forgeFor(project),
  };
}
