import * as z from 'zod';
import { type Finding, finding } from '../../../protocol/answers.ts';
import type { Project } from '../../../protocol/settings.ts';
import { messageOf } from '../../../util/errors.ts';
import type { GitHubApp } from '../../forges/github/app.ts';
import { GitHubClient, type Repository, tolerate } from '../../forges/github/client.ts';
import { workflowPath } from './runner.ts';

export const APP_PERMISSIONS = {
  actions: 'write',
  checks: 'read',
  contents: 'write',
  pull_requests: 'write',
  statuses: 'read',
};

function probePermissions(granted: Record<string, string>): Finding {
  const missing = Object.entries(APP_PERMISSIONS).filter(
    ([name, level]) => granted[name] !== level && granted[name] !== 'write',
  );
  const detail = missing.length
    ? `The App lacks ${missing.map(([name, level]) => `${name}: ${level}`).join(', ')}.`
    : 'The App has all that it needs.';
  return finding(
    'GitHub permissions',
    !missing.length,
    detail,
    "Grant them in the App's settings, then accept the change on its installation.",
  );
}

async function probeSettings({ client, name }: Repository, project: Project): Promise<Finding[]> {
  const { id, default_branch } = await client.get(
    `/repos/${name}`,
    z.object({ id: z.int(), default_branch: z.string() }),
  );
  return [
    finding(
      'GitHub repository id',
      (project.repositoryId ?? id) === id,
      `${name} has the id ${id}.${project.repositoryId ? '' : ' Set it as "repositoryId" to let CI sign in by OIDC.'}`,
      `Set the project's "repositoryId" to ${id}.`,
    ),
    finding(
      'GitHub default branch',
      project.defaultBranch === default_branch,
      `The default branch of ${name} is ${default_branch}.`,
      `Set the project's "defaultBranch" to "${default_branch}".`,
    ),
  ];
}

async function probeWorkflow(repository: Repository, workflow: string): Promise<Finding> {
  const found = await repository.client
    .get(workflowPath(repository, workflow), z.object({ state: z.string() }))
    .catch(tolerate(403, 404));
  const remedy = found
    ? "Enable it on the repository's Actions tab."
    : `Commit .github/workflows/${workflow} to ${repository.defaultBranch}.`;
  return finding('Fixer workflow', found?.state === 'active', `${workflow} is ${found?.state ?? 'missing'}.`, remedy);
}

/** Whether a project's fixers can run in GitHub Actions. It changes nothing. */
export async function probeActions(
  app: GitHubApp,
  apiUrl: string,
  project: Project,
  workflow: string,
): Promise<Finding[]> {
  const { name, defaultBranch } = project;
  const remedy = `Check the App's id and private key, and install it on ${name}: see docs/github.md.`;
  try {
    const { permissions } = await app.installationOn(name);
    // A token in use may predate a permission that was just granted.
    const token = await app.mint(name);
    const repository = { client: new GitHubClient({ apiUrl, token: async () => token }), name, defaultBranch };
    return [
      finding('GitHub App', true, `The App is installed on ${name}.`, remedy),
      probePermissions(permissions),
      ...(await probeSettings(repository, project)),
      await probeWorkflow(repository, workflow),
    ];
  } catch (error) {
    return [finding('GitHub App', false, messageOf(error), remedy)];
  }
}
