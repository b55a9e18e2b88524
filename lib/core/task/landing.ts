import type { Drop } from '../../protocol/requests.ts';
import { clip, firstLine } from '../../util/text.ts';
import { MAX_CHECKS } from '../debt/check-states.ts';
import {
  type DebtFile,
  inPhase,
  isRefusal,
  type Moment,
  noted,
  type OpenFix,
  type Refusal,
  retireFix,
  retireStray,
  stopped,
} from '../debt/file.ts';
import { isLanding } from '../debt/status.ts';

const DROP_IDS_KEPT = 50;
const LOG_CHARACTERS = 8000;

/** What the forge shows of a fix. */
export type FixState =
  /** `commitTime` is the committer time of the commit that landed it, in seconds. */
  | { state: 'merged'; commitTime: number }
  | { state: 'closed' }
  | {
      state: 'open';
      head: string;
      /** The head of the default branch. */
      base: string;
      drop?: Pick<Drop, 'failure' | 'conflictWith' | 'blamed' | 'log'> & {
        /** The same for as long as it is the same drop. */
        id: string;
        /** Every job that failed is red on the default branch too. */
        redOnBase?: boolean;
      };
    };

export const withFix = (file: DebtFile, change: Partial<OpenFix>): DebtFile =>
  file.claim?.fix ? { ...file, claim: { ...file.claim, fix: { ...file.claim.fix, ...change } } } : file;

const headOnBase = ({ head, base }: OpenFix): string => `${head} on ${base}`;

export const wasPutBack = (fix: OpenFix): boolean => fix.putBackFor === headOnBase(fix);

const sameCommit = (a: string, b: string): boolean => a.startsWith(b) || b.startsWith(a);

export function dropFix(file: DebtFile, drop: Drop, { now }: Moment): DebtFile | Refusal {
  const { claim } = file;
  const fix = claim?.fix;
  if (!claim || fix?.branch !== drop.branch || !isLanding(claim))
    return { refused: 'No fix is waiting on that branch.' };
  if (drop.id && fix.dropIds.includes(drop.id)) return { refused: 'This drop is already known.' };
  if (drop.head && fix.head && !sameCommit(drop.head, fix.head)) return { refused: 'That head is no longer current.' };

  const dropIds = drop.id ? [...fix.dropIds, drop.id].slice(-DROP_IDS_KEPT) : fix.dropIds;
  // The round that is coming answers this drop too. Its id is kept, so that a late repeat starts no other.
  if (claim.phase !== 'ready') return drop.id ? withFix(file, { dropIds }) : file;

  if (!drop.blamed) {
    if (wasPutBack(fix)) return { refused: 'It was already put back once for this head and base.' };
    return noted(
      withFix(file, { putBackFor: headOnBase(fix), owesPutBack: true, since: now }),
      now,
      'Dropped through no fault of its own',
    );
  }

  const cause = {
    failure: clip(firstLine(drop.failure ?? ''), 200) || undefined,
    conflictWith: drop.conflictWith,
    log: drop.log?.slice(-LOG_CHARACTERS),
  };
  const queued = { ...file, claim: inPhase(claim, 'waiting', now) };
  const what = cause.conflictWith ? 'it conflicts with its base' : (cause.failure ?? 'a check failed');
  return noted(withFix(queued, { dropIds, drop: cause, owesPutBack: false }), now, `Dropped: ${what}`);
}

/** Remembers whether a run on the fix's own branch failed on nothing but other files' known debt. */
export function withOwnRun(file: DebtFile, check: string, excused: boolean): DebtFile {
  const known = file.claim?.fix?.excused ?? [];
  const earlier = known.find((entry) => entry.check === check)?.excused;
  // A failure of its own stands until the next round, whatever other shards and pages say.
  if (earlier === false || earlier === excused) return file;
  return withFix(file, {
    excused: [...known.filter((entry) => entry.check !== check), { check, excused }].slice(-MAX_CHECKS),
  });
}

/** Applies what the forge said of `seen`, unless the fix has had a round since it was asked. */
export function withFixState(file: DebtFile, seen: OpenFix, state: FixState, moment: Moment): DebtFile {
  const { claim } = file;
  const fix = claim?.fix;
  if (!claim || !fix || file.job || fix.branch !== seen.branch || fix.since !== seen.since || fix.retired) return file;
  const { now } = moment;

  if (state.state === 'merged') {
    const merged = withFix({ ...file, claim: inPhase(claim, 'merged', now) }, { mergeTime: state.commitTime });
    return noted(retireFix(merged, 'It has landed.', now), now, 'The fix was merged');
  }
  if (state.state === 'closed') {
    const reason = 'A person closed the fix without merging it.';
    return withFix(isLanding(claim) ? { ...file, claim: stopped(claim, 'handed-back', now, reason) } : file, {
      closed: true,
    });
  }

  const { head, base, drop } = state;
  // The base only matters to a drop, and noting each move of it would cost a write per pass.
  const moved = head !== fix.head || (base !== fix.base && (drop !== undefined || fix.putBackFor !== undefined));
  const current = moved ? withFix(file, { head, base, excused: head === fix.head ? fix.excused : [] }) : file;
  if (!drop || claim.phase !== 'ready' || file.status === 'resolved') return current;

  const { excused } = current.claim?.fix ?? fix;
  const onlyKnownDebt = drop.redOnBase === true && excused.length > 0 && excused.every((run) => run.excused);
  const blamed = drop.blamed && (drop.conflictWith !== undefined || !onlyKnownDebt);
  const dropped = dropFix(current, { ...drop, branch: fix.branch, head, blamed }, moment);
  return isRefusal(dropped) ? current : dropped;
}

/** Gives up a fix whose debt has gone by other means. */
export function withoutMootFix(file: DebtFile, now: number): DebtFile {
  const reason = 'The debt that this fix was for has gone from the default branch.';
  const retired = retireFix(retireStray(file, reason, now), reason, now);
  const { claim } = retired;
  return retired !== file && claim && isLanding(claim)
    ? { ...retired, claim: inPhase(claim, 'retired', now) }
    : retired;
}
