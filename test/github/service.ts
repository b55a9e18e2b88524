import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { startHost } from '../../functions/local/index.ts';
import { settingsSchema } from '../../lib/protocol/settings.ts';
import { parse } from '../../lib/util/parse.ts';
import { passOver } from '../support/consume.ts';

/** The real service in this process, set up for the stand-in if there is one. It must log no error. */
export async function serviceOn(hub, box, settings) {
  const errors = [];
  const ignore = () => {};
  const gitHub = hub && {
    GITHUB_API_URL: hub.apiUrl,
    GITHUB_OIDC_ISSUER: hub.oidc.issuer,
    GITHUB_APP_ID: hub.app.id,
    GITHUB_APP_PRIVATE_KEY: hub.app.privateKey,
    GITHUB_TOKEN: hub.token,
  };
  const host = await startHost({
    settings: parse(settingsSchema, { enabled: true, ...settings }, 'settings'),
    folder: path.join(box.dir, 'data'),
    port: 0,
    env: { ...box.env, ...gitHub },
    log: { info: ignore, count: ignore, warn: ignore, error: (...entry) => errors.push(entry) },
  });
  onTestFinished(async () => {
    await host.close();
    expect(errors).toEqual([]);
  });

  /** The answer's fields, and its `status`. */
  async function call(token, route, body, headers) {
    const response = await fetch(`${host.url}/master-debt${route}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${token}`, ...headers },
      body: JSON.stringify(body),
    });
    return { ...(await response.json()), status: response.status };
  }
  const admin = (...request) => call(host.secrets.adminToken, ...request);
  return {
    ...host,
    call,
    admin,
    files: async (project = 'acme/web') => (await admin(`/status?project=${project}`)).files,
    pass: () => passOver(host.service),
  };
}
