import * as z from 'zod';
import type { Run, Runner } from '../../../service/ports.ts';
import { messageOf } from '../../../util/errors.ts';
import { patiently } from '../../../util/retry.ts';
import { GitHubError, PATIENCE_MS, type Repository, tolerate } from '../../forges/github/client.ts';

/** A run that is still wanted is among the newest. */
const RUNS_SEARCHED = 300;

const runSchema = z.object({
  id: z.int(),
  status: z.string().nullable(),
  display_title: z.string(),
  html_url: z.string(),
});
const runsSchema = z.object({ workflow_runs: z.array(runSchema) }).transform((page) => page.workflow_runs);
const dispatchSchema = z.object({ workflow_run_id: z.int(), html_url: z.string() });

type WorkflowRun = z.output<typeof runSchema>;

export const workflowPath = ({ name }: Repository, workflow: string): string =>
  `/repos/${name}/actions/workflows/${encodeURIComponent(workflow)}`;

/** The first run that was dispatched for a job. Runs don't show their inputs, so the workflow puts it in the title. */
export async function findRun(repository: Repository, workflow: string, job: string): Promise<WorkflowRun | undefined> {
  const filter = new URLSearchParams({ event: 'workflow_dispatch', branch: repository.defaultBranch });
  const newestFirst = await repository.client.list(
    `${workflowPath(repository, workflow)}/runs?${filter}`,
    runsSchema,
    RUNS_SEARCHED,
  );
  return newestFirst.findLast((run) => run.display_title === `master-debt ${job}`);
}

/** Runs each job as one run of the fixer workflow, whose id is the handle. */
export function gitHubActionsRunner(repository: Repository, workflow: string): Runner {
  const { client, name, defaultBranch } = repository;

  const read = ({ job, handle }: Run) =>
    handle
      ? client.get(`/repos/${name}/actions/runs/${handle}`, runSchema).catch(tolerate(404))
      : findRun(repository, workflow, job);

  const isAlive = async (run: Run) => ((await read(run))?.status ?? 'completed') !== 'completed';

  /** For a dispatch that may or may not have started a run. A second dispatch could start two. */
  const awaitRun = (job: string, reason: string) =>
    patiently(PATIENCE_MS, async () => {
      const run = await findRun(repository, workflow, job);
      if (!run) throw new GitHubError(`${reason}, and no run of ${workflow} appeared`);
      return { handle: String(run.id), url: run.html_url };
    });

  return {
    async start({ id: job }) {
      // Inputs are public, so the job's token stays here: the run asks for it with its ID token.
      const dispatch = { ref: defaultBranch, inputs: { job }, return_run_details: true };
      let response: Response;
      try {
        response = await client.send('POST', `${workflowPath(repository, workflow)}/dispatches`, dispatch);
      } catch (error) {
        const mayHaveStarted = error instanceof GitHubError && error.passing && error.status !== 429;
        if (mayHaveStarted) return awaitRun(job, messageOf(error));
        throw error;
      }
      if (response.status === 204) return awaitRun(job, 'GitHub took the dispatch');
      const run = dispatchSchema.parse(await response.json());
      return { handle: String(run.workflow_run_id), url: run.html_url };
    },

    isAlive,

    async cancel({ job, handle }) {
      const id = handle ?? (await findRun(repository, workflow, job))?.id;
      if (!id) return;
      const path = `/repos/${name}/actions/runs/${id}/cancel`;
      await patiently(PATIENCE_MS, () => client.send('POST', path)).catch(async (error) => {
        tolerate(404, 409)(error);
        // GitHub also answers 409 for a run that is too young to cancel.
        if (await isAlive({ job, handle: String(id) })) throw error;
      });
    },
  };
}
