import type { FlakyTest } from '../../protocol/answers.ts';
import { iso } from '../../util/text.ts';
import type { Debt } from '../debt/debt.ts';
import type { Flake } from '../evidence/flake.ts';
import type { Newest } from '../evidence/records.ts';

function viewOf(file: string, check: string, flake: Flake, newest: Newest | undefined): FlakyTest {
  // The runs since its row was written have all gone as the last one did.
  const since = flake.nth === undefined ? 0 : Math.max(0, (newest?.count ?? 0) - flake.nth);
  return {
    file,
    name: flake.failure.name,
    check,
    message: flake.failure.message,
    failed: flake.failed + (flake.failing ? since : 0),
    runs: flake.runs + since,
    lastFailedAt: iso(flake.failedAt),
  };
}

export const flakyTestsOf = ({ path, checks }: Debt, newest: Map<string, Newest>): FlakyTest[] =>
  checks.flatMap(({ check, flakes = [] }) => flakes.map((flake) => viewOf(path, check, flake, newest.get(check))));
