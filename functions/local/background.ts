import type { Log } from '../../lib/service/ports.ts';
import { messageOf } from '../../lib/util/errors.ts';

/** Timers overflow at 32 bits, and would then fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Work that no request waits for, kept track of so that shutting down can. */
export function background(log: Log) {
  const running = new Set<Promise<void>>();
  const timers = new Set<NodeJS.Timeout>();
  let stopping = false;

  function run(what: string, work: () => Promise<unknown>): Promise<void> {
    const task: Promise<void> = work()
      .then(
        () => {},
        (error) => log.warn(`Could not ${what}`, { cause: messageOf(error) }),
      )
      .finally(() => running.delete(task));
    running.add(task);
    return task;
  }

  function later(delayMs: number, what: string, work: () => Promise<unknown>): void {
    if (stopping) return;
    const fire = () => timers.delete(timer) && run(what, work);
    // A timer may fire a millisecond early, and the work would then find that it is not due yet.
    const timer = setTimeout(fire, Math.min(delayMs && delayMs + 2, LONGEST_TIMER_MS));
    timers.add(timer);
  }

  function every(intervalMs: number, what: string, work: () => Promise<unknown>, firstInMs = 0): void {
    later(firstInMs, what, () => work().finally(() => every(intervalMs, what, work, intervalMs)));
  }

  async function stop(): Promise<void> {
    stopping = true;
    for (const timer of timers) clearTimeout(timer);
    while (running.size > 0) await Promise.all(running);
  }

  return { later, every, stop, isStopping: () => stopping };
}

export type Background = ReturnType<typeof background>;
