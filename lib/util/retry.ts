import { setTimeout as sleep } from 'node:timers/promises';

/** A server refused, or could not be reached: then there is no `status`. */
export class HttpError extends Error {
  readonly status: number | undefined;
  readonly retryAfterMs: number | undefined;

  constructor(message: string, status?: number, retryAfterMs?: number) {
    super(message);
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }

  get passing(): boolean {
    return this.status === undefined || this.status === 429 || this.status >= 500;
  }
}

/** Repeats `attempt` through outages and rate limits, for as long as the next try falls within `patienceMs`. */
export async function patiently<T>(patienceMs: number, attempt: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + patienceMs;
  for (let backoffMs = 200; ; backoffMs = Math.min(backoffMs * 2, 5000)) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof HttpError && error.passing)) throw error;
      const waitMs = (error.retryAfterMs ?? 0) + backoffMs * (0.5 + Math.random() / 2);
      if (Date.now() + waitMs > deadline) throw error;
      await sleep(waitMs);
    }
  }
}
