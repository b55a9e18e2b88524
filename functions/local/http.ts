import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { MAX_BODY_BYTES } from '../../lib/protocol/failure.ts';
import { InputError, messageOf } from '../../lib/util/errors.ts';
import type { Request, Response } from '../handlers/http/exchange.ts';

/** Keeps just enough of an oversized body for the handler to refuse it, after the gates that come first. */
async function bodyOf(incoming: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BODY_BYTES) break;
  }
  incoming.resume();
  return Buffer.concat(chunks);
}

/** Makes of a request what API Gateway makes of it. */
async function eventOf(incoming: IncomingMessage): Promise<Request> {
  const url = new URL(`http://localhost${incoming.url}`);
  return {
    rawPath: url.pathname,
    queryStringParameters: Object.fromEntries(url.searchParams),
    headers: Object.fromEntries(Object.entries(incoming.headers).map(([name, value]) => [name, String(value)])),
    body: (await bodyOf(incoming)).toString('base64'),
    isBase64Encoded: true,
    requestContext: { http: { method: incoming.method ?? 'GET' } },
  };
}

export async function listen(port: number): Promise<{ server: Server; url: string }> {
  const server = createServer();
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    throw new InputError(`Cannot listen on port ${port}: ${messageOf(error)}. Choose another with --port.`);
  });
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

export function answerWith(server: Server, handle: (request: Request) => Promise<Response>): void {
  server.on('request', async (incoming, outgoing) => {
    try {
      const { statusCode = 200, headers, body = '', isBase64Encoded } = await handle(await eventOf(incoming));
      // Once the server is closing, a connection that was kept alive would hold it open.
      outgoing.shouldKeepAlive &&= server.listening;
      outgoing.writeHead(statusCode, headers as Record<string, string>).end(body, isBase64Encoded ? 'base64' : 'utf8');
    } catch {
      // The handlers answer their own errors, so this is a client that left, or sent something other than a path.
      outgoing.destroy();
    }
  });
}
