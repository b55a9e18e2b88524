import middy from '@middy/core';
import type { Api } from './http/endpoints.ts';
import { compressed, errorsAsJson, Rejection, type Request, type Response } from './http/exchange.ts';
import { ROUTES } from './http/routes.ts';
import { signpostsForBrowsers } from './http/signposts.ts';

export type { Api };

const PATH = /^\/master-debt(?:\/jobs\/([^/]+))?(\/[\w.-]+)\/?$/;

function dispatch(api: Api, request: Request): Promise<Response> {
  const [, job = '', tail] = PATH.exec(request.rawPath) ?? [];
  const path = `${job && '/jobs/{id}'}${tail}`;
  const route = ROUTES[`${request.requestContext.http.method} ${path}`];
  if (route) return route.handle(api, request, job);
  const allow = ['GET', 'POST'].find((method) => ROUTES[`${method} ${path}`]);
  throw allow
    ? new Rejection(405, `${path} takes ${allow}.`, { allow })
    : new Rejection(404, 'There is no such route. They are all under /master-debt.');
}

export const apiHandler = (api: Api) =>
  middy<Request, Response>()
    // The last one added is the first to see an error.
    .use(signpostsForBrowsers(api.now))
    .use(errorsAsJson(api.log))
    .use(compressed())
    .handler(async (request) => dispatch(api, request));
