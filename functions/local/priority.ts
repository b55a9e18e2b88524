import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

/** How long background work may keep a new request from being noticed. */
const SLICE_MS = 2;
/** Under requests that never let up, background work waits this long, and then has a turn of half as long. */
const LONGEST_WAIT_MS = 30;

/** On AWS, requests and background work are separate functions. Here they share a thread, and requests go first. */
export function requestsFirst() {
  const open = new Set<Promise<unknown>>();
  let turnEndsAt = 0;
  let pausing: Promise<void> | undefined;

  async function pause(): Promise<void> {
    await nextTurn();
    if (open.size > 0) await Promise.race([Promise.allSettled(open), sleep(LONGEST_WAIT_MS)]);
    turnEndsAt = performance.now() + (open.size > 0 ? LONGEST_WAIT_MS / 2 : SLICE_MS);
    pausing = undefined;
  }

  return {
    answering<T>(answer: Promise<T>): Promise<T> {
      open.add(answer);
      return answer.finally(() => open.delete(answer));
    },
    async giveWay(): Promise<void> {
      if (performance.now() < turnEndsAt) return;
      pausing ??= pause();
      await pausing;
    },
  };
}
