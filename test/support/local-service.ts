import path from 'node:path';
import { onTestFinished } from 'vitest';
import { startHost } from '../../functions/local/index.ts';
import { settingsSchema } from '../../lib/protocol/settings.ts';
import { callApi } from '../../lib/util/api-client.ts';

export const TOKENS = {
  MASTER_DEBT_TOKEN: 'report-token-of-this-test',
  MASTER_DEBT_ADMIN_TOKEN: 'admin-token-of-this-test',
};

const SILENT = { info() {}, warn() {}, error() {}, count() {} };

/** The real service in this process, for one test. `env` is what a client needs to reach it. */
export async function localService(box, settings, env = {}) {
  const logged = [];
  const host = await startHost({
    settings: settingsSchema.parse({ enabled: true, confirmCount: 1, runsPerMinute: 100, ...settings }),
    folder: path.join(box.dir, 'data'),
    port: 0,
    env: { ...box.env, ...TOKENS, ...env },
    log: { ...SILENT, info: (message, fields) => logged.push({ message, ...fields }) },
  });
  onTestFinished(host.close);
  const call = (route, body, project) =>
    callApi({ url: host.url, token: TOKENS.MASTER_DEBT_ADMIN_TOKEN, project }, route, { body });
  return { host, call, logged, env: { MASTER_DEBT_URL: host.url, ...TOKENS } };
}
