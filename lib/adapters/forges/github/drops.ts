import type { Fix } from '../../../service/ports.ts';
import { clip, shortHash } from '../../../util/text.ts';
import { conflict, type Drop } from '../fix-branch.ts';
import { blocking, type Check, checksOn, failed } from './checks.ts';
import type { Repository } from './client.ts';
import { commitsAhead } from './commits.ts';
import type { Base, Pull, Tip } from './fix-pull.ts';
import { logTails } from './log-tail.ts';
import { type Ejection, ejectionOf } from './merge-queue.ts';

/** GitHub's times are cut to the second, so one in the same second as `since` may be later. */
const isNew = (at: number, { since }: Fix): boolean => at + 1000 > since;

const placeOf = ({ name, step }: Check): string => (step ? `${name} / ${step}` : name);

const signatureOf = (failures: Check[]): string => clip(failures.map(placeOf).sort().join('; '), 200);

/** Whether each of them also fails, in the same step, on the first of `commits` that has a verdict on it. */
async function alsoFailOn(repository: Repository, pull: Pull, failures: Check[], commits: string[]): Promise<boolean> {
  const [commit, ...older] = commits;
  if (!failures.length || !commit) return !failures.length;
  const verdicts = (await checksOn(repository, commit, pull.number)).filter(
    ({ outcome }) => outcome === 'failed' || outcome === 'passed',
  );
  const red = new Set(failed(verdicts).map(placeOf));
  const open = failures.filter((failure) => !red.has(placeOf(failure)));
  if (open.some((failure) => verdicts.some(({ name }) => name === failure.name))) return false;
  return alsoFailOn(repository, pull, open, older);
}

async function fromChecks(repository: Repository, fix: Fix, pull: Pull, base: Base): Promise<Drop | undefined> {
  const checks = await checksOn(repository, pull.headRefOid, pull.number);
  // Until its run is over, more jobs may fail and none can be run again.
  const blockers = blocking(checks).filter(({ actions }) => actions?.runIsOver !== false);
  // A required check often only sums up the other jobs of its run, whose logs say what failed.
  const runs = new Set(blockers.flatMap(({ actions }) => actions?.run ?? []));
  const failures = failed(checks).filter((check) => blockers.includes(check) || runs.has(check.actions?.run ?? 0));
  if (!failures.some(({ at }) => isNew(at, fix))) return undefined;
  const identity = failures.map(({ name, at, actions }) => [name, at, actions?.job]);
  return {
    id: `checks-${shortHash(JSON.stringify([pull.headRefOid, identity]))}`,
    failure: signatureOf(failures),
    blamed: true,
    log: await logTails(repository, failures),
    redOnBase: await alsoFailOn(repository, pull, failures, base.recent),
  };
}

async function fromQueue(repository: Repository, ejection: Ejection, pull: Pull, base: Base): Promise<Drop> {
  const { id, reason, beforeCommit: group } = ejection;
  const failures = group ? failed(await checksOn(repository, group.oid, pull.number)) : [];
  const parent = group?.parents[0];
  // A time-out, or a conflict with a pull request ahead of it, leaves a fixer nothing to work on.
  if (!failures.length || !parent) return { id, failure: `merge queue: ${reason}`, blamed: false };
  const inherited = await alsoFailOn(repository, pull, failures, [parent]);
  const sharedBrokenBatch = inherited && (await commitsAhead(repository, base.oid, parent)).length > 0;
  return {
    id,
    failure: signatureOf(failures),
    blamed: !sharedBrokenBatch,
    log: await logTails(repository, failures),
    redOnBase: inherited && !sharedBrokenBatch,
  };
}

/** What keeps an open pull request from landing, unless the service knows of it already. */
export async function dropOf(
  repository: Repository,
  fix: Fix,
  pull: Pull,
  head: Tip,
  base: Base,
): Promise<Drop | undefined> {
  if (pull.mergeable === 'CONFLICTING') return conflict(head.oid, base.oid);
  if (pull.isInMergeQueue) return undefined;
  const ejection = ejectionOf(pull);
  if (ejection && isNew(ejection.createdAt, fix) && ejection.createdAt >= head.committedDate)
    return fromQueue(repository, ejection, pull, base);
  return fromChecks(repository, fix, pull, base);
}
