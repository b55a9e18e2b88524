import * as z from 'zod';
import type { Report } from '../../../protocol/requests.ts';
import type { Project } from '../../../protocol/settings.ts';

const count = z.string().regex(/^[1-9]\d*$/);

/** What a GitHub Actions ID token says of the run that it was issued to. */
export const oidcClaimsSchema = z.object({
  repository: z.string(),
  repository_id: count.transform(Number),
  run_id: count,
  run_attempt: count.transform(Number),
  event_name: z.string(),
  ref: z.string(),
  head_ref: z.string().optional(),
  workflow_ref: z.string(),
});
export type OidcClaims = z.output<typeof oidcClaimsSchema>;

/** Other events, such as `pull_request_target` and `workflow_run`, run on the default branch to test someone else's code. */
const TESTS_ITS_OWN_REF = ['push', 'schedule', 'workflow_dispatch'];

/** The branch that a run may report for. None means the default branch. */
function branchOf({ event_name, ref, head_ref }: OidcClaims, { defaultBranch }: Project, stated: string | undefined) {
  if (head_ref) return head_ref;
  if (ref !== `refs/heads/${defaultBranch}`) return ref.replace(/^refs\/heads\//, '');
  // A report may always name a branch, since that counts for less than the default branch.
  return stated ?? (TESTS_ITS_OWN_REF.includes(event_name) ? undefined : event_name);
}

/** The report, with the attempt and the branch that its ID token allows. */
export const vouchedFor = (report: Report, claims: OidcClaims, project: Project): Report => ({
  ...report,
  attempt: claims.run_attempt,
  branch: branchOf(claims, project, report.branch),
});

/** Whether this is a dispatch of the project's fixer workflow, as it stands on the default branch. */
export function isFixerWorkflow(claims: OidcClaims, { name, repositoryId, runner, defaultBranch }: Project): boolean {
  // A name can change hands, but here the run's id has to match as well.
  const isOurs = repositoryId
    ? claims.repository_id === repositoryId
    : claims.repository.toLowerCase() === name.toLowerCase();
  const ref = `refs/heads/${defaultBranch}`;
  return (
    runner?.type === 'github-actions' &&
    isOurs &&
    claims.event_name === 'workflow_dispatch' &&
    claims.ref === ref &&
    claims.workflow_ref === `${claims.repository}/.github/workflows/${runner.workflow}@${ref}`
  );
}
