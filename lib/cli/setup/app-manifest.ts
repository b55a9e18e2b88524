import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import * as z from 'zod';
import { GitHubClient, GitHubError } from '../../adapters/forges/github/client.ts';
import { APP_PERMISSIONS } from '../../adapters/runners/github-actions/probe.ts';
import { html } from '../../tracker/page/html.ts';
import { InputError, messageOf } from '../../util/errors.ts';

export interface AppRequest {
  apiUrl: string;
  serviceUrl: string;
  /** The accounts that hold the repositories. The first will own the App. */
  owners: [string, ...string[]];
  port: number;
  /** Takes the person to a page. */
  sendTo(url: string): void;
}

/** GitHub shows the name for editing, and takes at most 34 characters. */
const manifestOf = ({ owners, serviceUrl }: AppRequest, redirectUrl: string) => ({
  name: `master-debt-${owners[0]}`.slice(0, 34),
  description: 'Starts fixers for a red default branch, and opens their pull requests.',
  url: serviceUrl,
  redirect_url: redirectUrl,
  // The service polls, so the App needs no webhook.
  hook_attributes: { url: serviceUrl, active: false },
  // A private App can be installed only on its owner's repositories.
  public: owners.length > 1,
  default_permissions: { ...APP_PERMISSIONS, metadata: 'read' },
});

/** An organisation and a person have different forms. An account that is hidden from us is taken for an organisation. */
async function formUrlOf(client: GitHubClient, { apiUrl, owners: [owner] }: AppRequest): Promise<string> {
  const account = await client.get(`/users/${owner}`, z.object({ type: z.string() })).catch((error) => {
    if (!(error instanceof GitHubError && error.status)) throw error;
  });
  const site = new URL(apiUrl).origin.replace('//api.', '//');
  return `${site}${account?.type === 'User' ? '' : `/organizations/${owner}`}/settings/apps/new`;
}

const formPage = (action: string, manifest: object): string =>
  html`<!doctype html><title>master-debt setup</title>
    <form method="post" action="${action}">
      <input type="hidden" name="manifest" value="${JSON.stringify(manifest)}"><button>Continue to GitHub</button>
    </form>
    <script>document.forms[0].submit()</script>`.markup;

const DONE_PAGE = '<!doctype html><title>master-debt setup</title><p>Done here. Go back to your terminal.</p>';

/** GitHub takes a manifest only as a form that a browser posts, and sends that browser back with a code. */
async function codeFromBrowser(request: AppRequest, formUrl: string): Promise<string> {
  const server = createServer();
  await once(server.listen(request.port, '127.0.0.1'), 'listening').catch((error) => {
    throw new InputError(`Cannot listen on port ${request.port}: ${messageOf(error)}. Choose another with --port.`);
  });
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  // Without it, any page in the browser could hand us the code of somebody else's App.
  const state = randomBytes(16).toString('hex');
  return new Promise((resolve) => {
    server.on('request', ({ url = '' }, response) => {
      const query = new URLSearchParams(url.split('?')[1]);
      if (query.get('state') !== state) return void response.writeHead(404).end();
      const code = query.get('code');
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', connection: 'close' });
      if (!code) return void response.end(formPage(`${formUrl}?state=${state}`, manifestOf(request, `${origin}/`)));
      response.end(DONE_PAGE, () => {
        server.close().closeAllConnections();
        resolve(code);
      });
    });
    request.sendTo(`${origin}/?state=${state}`);
  });
}

/** Has the person create the GitHub App in their browser. Its key comes straight from GitHub, and only once. */
export async function createApp(request: AppRequest): Promise<{ appId: string; privateKey: string }> {
  const client = new GitHubClient({ apiUrl: request.apiUrl, token: async () => '' });
  const code = await codeFromBrowser(request, await formUrlOf(client, request));
  const response = await client.send('POST', `/app-manifests/${encodeURIComponent(code)}/conversions`);
  const { id, pem } = z.object({ id: z.int(), pem: z.string() }).parse(await response.json());
  return { appId: String(id), privateKey: pem };
}
