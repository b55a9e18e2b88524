import * as z from 'zod';
import type { Repository } from './client.ts';
import { instant, nodesOf, ownerAndName } from './graphql.ts';

const QUERY = `
  query ($owner: String!, $name: String!, $oid: GitObjectID!, $pull: Int!, $after: String) {
    repository(owner: $owner, name: $name) {
      object(oid: $oid) {
        ... on Commit {
          statusCheckRollup {
            contexts(first: 100, after: $after) {
              pageInfo { hasNextPage endCursor }
              nodes {
                ... on CheckRun {
                  databaseId name conclusion completedAt summary
                  isRequired(pullRequestNumber: $pull)
                  steps(first: 100) { nodes { name conclusion } }
                  checkSuite { status workflowRun { databaseId event workflow { name } } }
                }
                ... on StatusContext { context state createdAt description isRequired(pullRequestNumber: $pull) }
              }
            }
          }
        }
      }
    }
  }`;

/** A check run or a commit status. */
export interface Check {
  name: string;
  /** A cancelled check blocks a merge, but says nothing about the code. */
  outcome: 'failed' | 'cancelled' | 'pending' | 'skipped' | 'passed';
  /** When it ended. */
  at: number;
  required: boolean;
  step?: string;
  summary?: string;
  /** Where it is a job of GitHub Actions. */
  actions?: { job: number; run: number; event: string; runIsOver: boolean };
}

const FAILED = ['FAILURE', 'TIMED_OUT', 'STARTUP_FAILURE', 'ERROR'];

function outcomeOf(state: string | null): Check['outcome'] {
  if (state === null || state === 'PENDING' || state === 'EXPECTED') return 'pending';
  if (state === 'CANCELLED') return 'cancelled';
  if (state === 'SUCCESS') return 'passed';
  return FAILED.includes(state) ? 'failed' : 'skipped';
}

const checkRunSchema = z
  .object({
    databaseId: z.number(),
    name: z.string(),
    conclusion: z.string().nullable(),
    completedAt: instant.nullable(),
    summary: z.string().nullable(),
    isRequired: z.boolean(),
    steps: nodesOf(z.object({ name: z.string(), conclusion: z.string().nullable() })).nullable(),
    checkSuite: z.object({
      status: z.string(),
      workflowRun: z
        .object({ databaseId: z.number(), event: z.string(), workflow: z.object({ name: z.string() }) })
        .nullable(),
    }),
  })
  .transform(
    ({ checkSuite: { status, workflowRun }, ...run }): Check => ({
      name: workflowRun ? `${workflowRun.workflow.name} / ${run.name}` : run.name,
      outcome: outcomeOf(run.conclusion),
      at: run.completedAt ?? Number.POSITIVE_INFINITY,
      required: run.isRequired,
      step: run.steps?.find((step) => outcomeOf(step.conclusion) === 'failed')?.name,
      summary: run.summary ?? undefined,
      actions: workflowRun
        ? {
            job: run.databaseId,
            run: workflowRun.databaseId,
            event: workflowRun.event,
            runIsOver: status === 'COMPLETED',
          }
        : undefined,
    }),
  );

const statusSchema = z
  .object({
    context: z.string(),
    state: z.string(),
    createdAt: instant,
    description: z.string().nullable(),
    isRequired: z.boolean(),
  })
  .transform(
    (status): Check => ({
      name: status.context,
      outcome: outcomeOf(status.state),
      at: status.createdAt,
      required: status.isRequired,
      summary: status.description ?? undefined,
    }),
  );

const contextsSchema = z.object({
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  nodes: z.array(z.union([checkRunSchema, statusSchema])),
});

const answerSchema = z
  .object({
    repository: z.object({
      object: z.object({ statusCheckRollup: z.object({ contexts: contextsSchema }).nullable() }).nullable(),
    }),
  })
  .transform(({ repository }) => repository.object?.statusCheckRollup?.contexts);

/** The latest result of each check on a commit, earliest first. What is required depends on the pull request. */
export async function checksOn(repository: Repository, oid: string, pull: number): Promise<Check[]> {
  const checks: Check[] = [];
  let after: string | null | undefined;
  do {
    const variables: object = { ...ownerAndName(repository.name), oid, pull, after };
    const page = await repository.client.query(QUERY, variables, answerSchema);
    checks.push(...(page?.nodes ?? []));
    after = page?.pageInfo.hasNextPage ? page.pageInfo.endCursor : undefined;
  } while (after);
  checks.sort((a, b) => a.at - b.at || 0);
  // A run that was superseded leaves its checks on the commit.
  const latest = new Set(new Map(checks.map((check) => [`${check.actions?.event} ${check.name}`, check])).values());
  return checks.filter((check) => latest.has(check));
}

export const failed = (checks: Check[]): Check[] => checks.filter(({ outcome }) => outcome === 'failed');

/** The checks that keep a pull request from landing. Where the repository requires none, any can. */
export function blocking(checks: Check[]): Check[] {
  const gates = checks.some(({ required }) => required) ? checks.filter(({ required }) => required) : checks;
  return gates.filter(({ outcome }) => outcome === 'failed' || outcome === 'cancelled');
}
