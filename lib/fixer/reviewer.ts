import { mkdtemp } from 'node:fs/promises';
import { applyReview, type Evidence, reviewPrompt } from '../proof/review.ts';
import { type Findings, stepResult } from '../proof/verdict.ts';
import type { Assignment } from '../protocol/answers.ts';
import type { RepoSettings } from '../protocol/repo-settings.ts';
import { InputError } from '../util/errors.ts';
import type { Call, Engine } from './engines/engine.ts';
import { isBuiltIn } from './engines/index.ts';
import { runCommand } from './workspace/command.ts';
import { withoutSecrets } from './workspace/environment.ts';
import { withScratch } from './workspace/scratch.ts';

/** Enough for the longest prompt and an answer, at the prices of the dearest built-in engine. */
export const REVIEW_USD = 0.2;
const REVIEW_TIMEOUT_MS = 5 * 60_000;

export const hasReviewer = (job: Assignment, settings: RepoSettings): boolean =>
  job.reviewEngine !== undefined || isBuiltIn(job.engine, settings);

/** What the agent must leave of the budget. A very small budget is all the agent's. */
export const reservedForReview = (job: Assignment, settings: RepoSettings): number =>
  hasReviewer(job, settings) && job.budgetUsd >= 2 * REVIEW_USD ? REVIEW_USD : 0;

export interface Reviewed extends Findings {
  /** Missing where it cannot be known. */
  costUsd?: number;
}

/** A review that did not happen clears nothing. */
export const notReviewed = (why: string, { doubts }: Pick<Evidence, 'doubts'>): Reviewed => ({
  ...stepResult('Review', why, doubts),
  costUsd: 0,
});

/** Has `engine` review a fix. It runs in an empty folder, where none of the repository's code can reach it. */
export function review(
  engine: Engine,
  evidence: Evidence,
  { env, signal }: { env: NodeJS.ProcessEnv; signal: AbortSignal },
): Promise<Reviewed> {
  return withScratch(signal, async (scratch) => {
    const [cwd, home] = [await mkdtemp(`${scratch.dir}/`), await mkdtemp(`${scratch.dir}/`)];
    const input = reviewPrompt(evidence);
    const run: Call['run'] = (command) =>
      runCommand(scratch, {
        ...command,
        cwd,
        input,
        env: { ...withoutSecrets(env, []), ...command.env },
        timeoutMs: REVIEW_TIMEOUT_MS,
      });
    try {
      const attempt = await engine.run({ hasTools: false, budgetUsd: REVIEW_USD, maxTurns: 1, env, home, run });
      const { answer, costUsd, fault = attempt.stopped } = attempt;
      return { ...(fault ? notReviewed(`failed: ${fault}`, evidence) : applyReview(evidence, answer)), costUsd };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return notReviewed(`not run: ${error.message}`, evidence);
    }
  });
}
