import type { MiddlewareObj } from '@middy/core';
import type { Signpost } from '../../../lib/tracker/page/signpost.ts';
import { iso, utc } from '../../../lib/util/text.ts';
import { PAGE_HEADERS, type Request, type Response, respond } from './exchange.ts';

/** Nothing in a dead link can be trusted, so only a plain project name is repeated from it. */
const PROJECT_NAME = /^[A-Za-z0-9][\w./-]{0,139}$/;

function whatHappened(status: number, { queryStringParameters: query = {} }: Request, now: number) {
  if (status >= 500)
    return {
      heading: 'The service could not build this page',
      explanation: 'Reload it in a moment. If it keeps failing, run master-debt doctor.',
    };
  const expiresAt = Number(query.expires) * 1000;
  if (query.signature && expiresAt > 0 && expiresAt <= now)
    return { heading: 'This link has expired', explanation: `It was good until ${utc(iso(expiresAt))}.` };
  if (query.project || query.expires || query.signature)
    return {
      heading: 'This link does not open the tracker',
      explanation: 'Part of it may have been lost in copying, or the key that signed it has been replaced.',
    };
  return {
    heading: 'This is a master-debt service',
    explanation:
      'Its tracker shows what is failing on the default branch. It is private, and opens with a sign-in link.',
  };
}

function signpostFor(status: number, request: Request, now: number): Signpost {
  const { project = '' } = request.queryStringParameters ?? {};
  const command = PROJECT_NAME.test(project) ? `master-debt open --project ${project}` : 'master-debt open';
  return { ...whatHappened(status, request, now), command };
}

/** Turns the JSON of an error into a page, where a browser asked. Its status stays. */
export const signpostsForBrowsers = (now: () => number): MiddlewareObj<Request, Response> => ({
  async onError(call) {
    const { event, response } = call;
    if (event.requestContext.http.method !== 'GET' || !event.headers.accept?.includes('text/html')) return;
    const { signpostPage } = await import('../../../lib/tracker/page/signpost.ts');
    const status = response?.statusCode ?? 500;
    const page = signpostPage(signpostFor(status, event, now()));
    call.response = respond(page, 'text/html', status, PAGE_HEADERS);
    call.response.headers = { ...response?.headers, ...call.response.headers };
  },
});
