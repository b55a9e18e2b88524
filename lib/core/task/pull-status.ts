import type { Status } from '../../protocol/answers.ts';
import { STATUS_OF_STATE } from '../debt/status.ts';
import { pullOf, type Task } from './task.ts';

/** A bus that is down for long must not outgrow the row. */
const EFFECTS_KEPT = 100;

/** Null unless the task is for a person's branch that is opted in. */
export function pullStatusOf(task: Task): Status | null {
  const { kind } = task.state;
  if (!pullOf(task) || kind === 'withdrawn') return null;
  return kind === 'merged' ? 'resolved' : STATUS_OF_STATE[kind];
}

/** A person's branch has no file to keep its events, so they wait in the outbox of its task. */
export function withStatusEvent(before: Task, after: Task): Task {
  const [from, to] = [pullStatusOf(before), pullStatusOf(after)];
  if (from === to) return after;
  const id = `${after.id}-${after.createdAt}-${after.revision}`;
  const event = { type: 'event', id, from, to, at: after.state.at } as const;
  return { ...after, outbox: [...after.outbox, event].slice(-EFFECTS_KEPT) };
}
