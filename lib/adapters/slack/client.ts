import { LogLevel, WebClient } from '@slack/web-api';

const TIMEOUT_MS = 10_000;

/** Posting has no idempotency key, so this client never retries. The next event or pass does, from the ledger. */
export const slackClient = (token: string, apiUrl: string | undefined): WebClient =>
  new WebClient(token, {
    slackApiUrl: apiUrl || undefined,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: TIMEOUT_MS,
    logLevel: LogLevel.ERROR,
  });
