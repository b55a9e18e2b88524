import { GitHubApp } from '../../lib/adapters/forges/github/app.ts';
import { apiUrlFrom, GitHubClient, type Repository } from '../../lib/adapters/forges/github/client.ts';
import { gitHubForge } from '../../lib/adapters/forges/github/forge.ts';
import type { Verify } from '../../lib/adapters/forges/github/id-tokens.ts';
import { probeActions } from '../../lib/adapters/runners/github-actions/probe.ts';
import { findRun, gitHubActionsRunner } from '../../lib/adapters/runners/github-actions/runner.ts';
import type { Project } from '../../lib/protocol/settings.ts';
import type { Forge, Probe, Runner, Secrets } from '../../lib/service/ports.ts';

export interface GitHub {
  /** Throws unless the project's runner is `github-actions`. */
  runnerFor(project: Project): Runner;
  /** Nothing, unless the project's runner is `github-actions`. */
  forgeFor(project: Project): Forge | undefined;
  probe: Probe;
  /** Checks a workflow's ID token. */
  verify: Verify;
  /** The id of the run that was dispatched for a job. */
  findRun(project: Project, job: string): Promise<string | undefined>;
  /** A token that can push to the project's repository and open pull requests there, and nothing else. */
  pushToken(project: Project): Promise<string>;
}

/** An id in the settings wins over the one that `master-debt setup` stored with the App's key. */
export const withRepositoryId = (project: Project, { repositoryIds = {} }: Secrets): Project =>
  Object.hasOwn(repositoryIds, project.name)
    ? { ...project, repositoryId: project.repositoryId ?? repositoryIds[project.name] }
    : project;

const workflowOf = ({ runner }: Project) => (runner?.type === 'github-actions' ? runner.workflow : undefined);

/** GitHub as the service sees it, through its App. Nothing is called until it is needed. */
export function connectGitHub({ env, secrets }: { env: NodeJS.ProcessEnv; secrets: () => Promise<Secrets> }): GitHub {
  const apiUrl = apiUrlFrom(env);
  const app = new GitHubApp(apiUrl, secrets);
  // A client remembers that it was told to wait.
  const clients = new Map<string, GitHubClient>();

  let verifier: Promise<Verify> | undefined;

  function repositoryOf({ name, defaultBranch }: Project): Repository {
    const client = clients.get(name) ?? new GitHubClient({ apiUrl, token: () => app.tokenFor(name) });
    clients.set(name, client);
    return { client, name, defaultBranch };
  }

  return {
    runnerFor(project) {
      const workflow = workflowOf(project);
      if (!workflow) throw new Error(`${project.name} has no github-actions runner.`);
      return gitHubActionsRunner(repositoryOf(project), workflow);
    },
    forgeFor: (project) => (workflowOf(project) ? gitHubForge(repositoryOf(project)) : undefined),
    async probe(project) {
      const workflow = workflowOf(project);
      return workflow ? probeActions(app, apiUrl, withRepositoryId(project, await secrets()), workflow) : [];
    },
    async verify(token, audience) {
      // Most requests carry no ID token, and should not wait for its library to load.
      verifier ??= import('../../lib/adapters/forges/github/id-tokens.ts').then(({ idTokenVerifier }) =>
        idTokenVerifier(env),
      );
      return (await verifier)(token, audience);
    },
    async findRun(project, job) {
      const workflow = workflowOf(project);
      return workflow && (await findRun(repositoryOf(project), workflow, job))?.id.toString();
    },
    pushToken: ({ name }) => app.mint(name, { contents: 'write', pull_requests: 'write' }),
  };
}
