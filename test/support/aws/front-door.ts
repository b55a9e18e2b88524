import { randomUUID } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { listen } from './listen.ts';

/** An HTTP API or a function URL. Both speak payload format 2.0. `functionFor(method, path)` is the routing. */
export const frontDoor = (functionFor) =>
  listen(async (request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const target = functionFor(request.method, url.pathname);
    if (!target) return response.writeHead(404).end('{"message":"Not Found"}');
    const body = await buffer(request);
    const { cookie, ...headers } = request.headers;
    const isBase64Encoded = body.length > 0 && !/json|^text\//.test(headers['content-type']);
    try {
      const result = await target.invoke({
        version: '2.0',
        rawPath: url.pathname,
        rawQueryString: url.search.slice(1),
        ...(url.search && { queryStringParameters: Object.fromEntries(url.searchParams) }),
        ...(cookie && { cookies: cookie.split('; ') }),
        headers,
        requestContext: {
          requestId: randomUUID(),
          domainName: url.host,
          stage: '$default',
          http: { method: request.method, path: url.pathname, sourceIp: '127.0.0.1' },
        },
        ...(body.length > 0 && { body: body.toString(isBase64Encoded ? 'base64' : 'utf8') }),
        isBase64Encoded,
      });
      response
        .writeHead(result.statusCode, { ...result.headers, 'set-cookie': result.cookies ?? [] })
        .end(Buffer.from(result.body ?? '', result.isBase64Encoded ? 'base64' : 'utf8'));
    } catch (error) {
      response.writeHead(500).end(JSON.stringify({ error: { message: error.message } }));
    }
  });
