import type { Log } from '../../lib/service/ports.ts';

const line =
  (level: string) =>
  (message: string, fields?: Record<string, unknown>): void =>
    console.error(
      [new Date().toISOString(), level, message, fields && JSON.stringify(fields)].filter(Boolean).join(' '),
    );

export const consoleLog: Log = { info: line('info'), warn: line('warn'), error: line('error'), count: () => {} };
