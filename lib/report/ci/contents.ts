import { checkPath, MAX_RENAMES } from '../../protocol/failure.ts';
import type { Rename } from '../../protocol/requests.ts';
import { withinBytes } from '../../util/lists.ts';
import type { CheckReport } from './checks.ts';
import type { Shard } from './job.ts';

/** So many fit on one page beside the outline, however long they are. More in one run means a broken runner. */
const MAX_RETRIES = 50;
const RENAMES_BYTES = 150_000;

/** What the service is told of a check. A branch's passes count too: they show which failures are flaky. */
export function listsOf(report: CheckReport, { branch, shard }: { branch?: string; shard?: Shard }) {
  const { check, failures, skipped, passed, partial, unexplained, redCheck } = report;
  if (branch) return { failures, skipped, passed: partial || shard ? passed : [] };
  if (redCheck) return { failures: [...failures, redCheck], skipped, passed };
  // A partial run clears only what it lists. If it has a file to blame, it clears the debt of the check as a whole.
  const blamed = partial && failures.length && !unexplained && !shard ? [checkPath(check)] : [];
  // One partial shard makes the whole run partial, and then the others must name what passed as well.
  return { failures, skipped, passed: partial || shard ? [...passed, ...blamed] : [] };
}

export function extrasOf({ failures, passedOnRetry, outline }: CheckReport, renames: Rename[] = []) {
  const failing = new Set(failures.map(({ file }) => file));
  const byNeed = renames.toSorted((a, b) => Number(failing.has(b.to)) - Number(failing.has(a.to)));
  return {
    passedOnRetry: passedOnRetry.length ? passedOnRetry.slice(0, MAX_RETRIES) : undefined,
    outline,
    renames: renames.length ? withinBytes(byNeed.slice(0, MAX_RENAMES), RENAMES_BYTES) : undefined,
  };
}
