import type { Proof } from '../../protocol/requests.ts';
import { shortHash } from '../../util/text.ts';
import { type Change, moved, owing, type Task, withChange, withNote } from './task.ts';

const ACCEPTED_KEPT = 100;

const keyOf = ({ rule, message }: Proof['doubts'][number]): string => shortHash(`${rule} ${message}`);

/** Whether the proof has a doubt that no person has accepted. */
export const isDoubted = (change: Change | undefined): boolean =>
  change?.proof?.doubts.some((doubt) => !change.accepted.includes(keyOf(doubt))) === true;

export function accepted(task: Task, now: number, by?: string): Task {
  const { accepted: earlier = [], proof } = task.change ?? {};
  const keys = [...new Set([...earlier, ...(proof?.doubts.map(keyOf) ?? [])])].slice(-ACCEPTED_KEPT);
  const ready = moved(withChange(task, { accepted: keys }), { kind: 'ready', at: now });
  return withNote(owing(ready, { type: 'set-draft', draft: false }), now, 'Accepted', by);
}
