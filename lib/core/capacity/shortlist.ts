import { MAX_FILES_IN_A_TASK } from '../../protocol/requests.ts';
import { claimsOf, type Debt, fileKey } from '../debt/debt.ts';
import { unblockedChecks } from '../debt/scope.ts';
import { isOpen } from '../debt/status.ts';
import { CommonCauses, causesIn, longestWaitingFirst } from '../task/grouping.ts';

const MOST_CAUSES = 500;
const MOST_FOLLOWERS = 1500;

/**
 * The waiting files that could be next. The first of each cause comes apart from those that would join or follow it, so
 * that thousands which wait behind one fix cannot crowd out other debt.
 */
function nextInLine(waiting: Debt[]): Debt[] {
  if (waiting.length <= MOST_CAUSES) return waiting;
  const seen = new Map<string, number>();
  const [firsts, followers]: [Debt[], Debt[]] = [[], []];
  for (const debt of waiting.sort(longestWaitingFirst)) {
    const causes = causesIn(unblockedChecks(debt));
    const ahead = Math.max(0, ...causes.map((cause) => seen.get(cause) ?? 0));
    for (const cause of causes) seen.set(cause, (seen.get(cause) ?? 0) + 1);
    if (ahead === 0) firsts.push(debt);
    else if (ahead < 2 * MAX_FILES_IN_A_TASK) followers.push(debt);
  }
  return [...firsts.slice(0, MOST_CAUSES), ...followers.slice(0, MOST_FOLLOWERS)];
}

/** The queue tells failures apart by their hashes. Their names and messages can take a hundred times the room. */
const withoutText = (debt: Debt): Debt => ({
  ...debt,
  checks: debt.checks.map((state) => ({
    ...state,
    debt: state.debt && { ...state.debt, failures: state.debt.failures.map(({ hash, kind }) => ({ hash, kind })) },
  })),
});

/** Takes in a project's files a page at a time, and keeps what tasks and the queue need, however many there are. */
export class Shortlist {
  /** Totals, over all the files. */
  openFiles = 0;
  /** When the default branch last reported any of them, or 0. */
  reportedAt = 0;
  readonly #causes = new CommonCauses();
  readonly #claimed: Debt[] = [];
  #waiting: Debt[] = [];

  add(debts: Debt[]): void {
    this.#causes.add(debts);
    for (const debt of debts) {
      this.openFiles += Number(isOpen(debt));
      this.reportedAt = Math.max(this.reportedAt, ...debt.checks.map(({ reportedAt }) => reportedAt));
      if (claimsOf(debt).length > 0) this.#claimed.push(debt);
      else if (debt.status === 'queued') this.#waiting.push(withoutText(debt));
    }
    this.#waiting = nextInLine(this.#waiting);
  }

  get common(): Set<string> {
    return this.#causes.found;
  }

  /** Every file with a claim, and those next in line without the text of their failures, by key. */
  get debts(): Map<string, Debt> {
    return new Map([...this.#claimed, ...this.#waiting].map((debt) => [fileKey(debt.path), debt]));
  }
}
