// The order in which things are listed. An answer that has no room for all of them keeps the first.
import { compareText } from '../util/text.ts';
import type { FileView, FlakyTest, Status } from './answers.ts';

const RANKS: Record<Status, number> = {
  'needs-decision': 0,
  'handed-back': 0,
  'gave-up': 0,
  stalled: 0,
  'awaiting-approval': 1,
  ready: 2,
  fixing: 3,
  queued: 4,
  watching: 5,
  dismissed: 6,
  muted: 6,
  resolved: 7,
};

const MOST_SEEN = 999;
const END_OF_TIME = 1e14 - 1;

/**
 * A text that sorts as the tracker does: by urgency, then by the longest wait. Of debt that is watched, the nearest to
 * being confirmed comes first, and of what is resolved, the newest.
 */
export function placeOf({ status, seen, since, file }: Pick<FileView, 'status' | 'seen' | 'since' | 'file'>): string {
  const unseen = status === 'watching' ? Math.max(0, MOST_SEEN - seen) : 0;
  const time = status === 'resolved' ? END_OF_TIME - Date.parse(since) : Date.parse(since);
  return `${RANKS[status]}${String(unseen).padStart(3, '0')}${String(time).padStart(14, '0')}.${file}`;
}

/** The same for a flaky test: the one that fails most often comes first. */
export const flakyPlaceOf = ({ failed, runs, file }: FlakyTest): string => `${(1 - failed / runs).toFixed(9)} ${file}`;

export const flakiestFirst = (a: FlakyTest, b: FlakyTest): number => compareText(flakyPlaceOf(a), flakyPlaceOf(b));

const WEEK_MS = 7 * 24 * 60 * 60 * 1000;

/** The tracker leaves out what was resolved over a week ago. */
export const isCurrent = ({ status, since }: Pick<FileView, 'status' | 'since'>, now: number): boolean =>
  status !== 'resolved' || now - Date.parse(since) <= WEEK_MS;
