// When different tasks fail to start in a row, the fault is the runner's and not theirs.
import * as z from 'zod';
import type { Project } from '../../protocol/settings.ts';
import type { PastJob } from '../task/task.ts';

const LONGEST_PAUSE_MS = 3_600_000;

/** The starts that have failed since one last worked. */
export const failingSchema = z.object({
  /** The task of the first. */
  task: z.string(),
  error: z.string(),
  lastAt: z.number(),
  /** Set once a second task has failed. From then on, only one job at a time is started, as a probe. */
  outage: z.object({ since: z.number(), probes: z.number() }).optional(),
});
export type Failing = z.output<typeof failingSchema>;

export function failingAfter(failing: Failing | undefined, task: string, job: PastJob): Failing | undefined {
  const { startError: error, endedAt: lastAt } = job;
  if (error === undefined) return job.reported ? undefined : failing;
  if (failing?.outage) {
    const { since, probes } = failing.outage;
    return job.probe ? { ...failing, error, lastAt, outage: { since, probes: probes + 1 } } : failing;
  }
  const isSecond = failing && failing.task !== task && lastAt < failing.lastAt + LONGEST_PAUSE_MS;
  return { task, error, lastAt, outage: isSecond ? { since: lastAt, probes: 0 } : undefined };
}

/** When the runner may be tried again. Undefined unless it is down. */
export function nextProbeAt(failing: Failing | undefined, { timing }: Project): number | undefined {
  if (!failing?.outage) return undefined;
  const pause = timing.spawnRetryAfter * 2 ** Math.min(failing.outage.probes, 30);
  return failing.lastAt + Math.min(pause, Math.max(LONGEST_PAUSE_MS, timing.spawnRetryAfter));
}

export const outageText = (failing: Failing | undefined): string | undefined =>
  failing?.outage &&
  `Fixers cannot start, so one job at a time tries the runner, at growing intervals. What such a probe costs counts against the day's budget, and no file's. The last error: ${failing.error}`;
