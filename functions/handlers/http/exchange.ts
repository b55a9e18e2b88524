import { gzipSync } from 'node:zlib';
import type { MiddlewareObj } from '@middy/core';
import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from 'aws-lambda';
import type * as z from 'zod';
import { isRefusal, type Refusal } from '../../../lib/core/decision.ts';
import { MAX_ANSWER_BYTES } from '../../../lib/protocol/answer-size.ts';
import type { ErrorReason } from '../../../lib/protocol/answers.ts';
import { MAX_BODY_BYTES } from '../../../lib/protocol/failure.ts';
import type { Log } from '../../../lib/service/ports.ts';
import { InputError, messageOf, UnavailableError } from '../../../lib/util/errors.ts';
import { parse, parseJson } from '../../../lib/util/parse.ts';

/** What API Gateway and function URLs send, as far as we read it. */
export type Request = Pick<
  APIGatewayProxyEventV2,
  'rawPath' | 'headers' | 'queryStringParameters' | 'body' | 'isBase64Encoded'
> & { requestContext: { http: { method: string } } };

export type Response = APIGatewayProxyStructuredResultV2;

const CODES = {
  400: 'bad-request',
  401: 'unauthorized',
  403: 'forbidden',
  404: 'not-found',
  405: 'method-not-allowed',
  409: 'conflict',
  413: 'too-large',
  429: 'rate-limited',
  500: 'internal',
  503: 'unavailable',
} as const;

export class Rejection extends Error {
  readonly status: keyof typeof CODES;
  readonly headers: Record<string, string>;
  reason?: ErrorReason;

  constructor(status: keyof typeof CODES, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }

  /** Lets a program tell this rejection from others with its status. */
  because(reason: ErrorReason): this {
    this.reason = reason;
    return this;
  }
}

export const unauthorized = (message = 'The token is missing or wrong.') =>
  new Rejection(401, message, { 'www-authenticate': 'Bearer' });

export const respond = (body: string, type: string, statusCode = 200, headers = {}): Response => ({
  statusCode,
  headers: {
    'content-type': `${type}; charset=utf-8`,
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    ...headers,
  },
  body,
});

/** A page carries the rest of its policy. Its address may be a key, so no link on it may pass that on. */
export const PAGE_HEADERS = { 'content-security-policy': "frame-ancestors 'none'", 'referrer-policy': 'no-referrer' };

/** Answers 200, or 409 for a refusal. */
export function json(answer: object | Refusal): Response {
  if (isRefusal(answer)) throw new Rejection(409, answer.refused);
  return respond(JSON.stringify(answer), 'application/json');
}

export function bytesOf({ body = '', isBase64Encoded }: Request): Buffer {
  const bytes = Buffer.from(body, isBase64Encoded ? 'base64' : 'utf8');
  if (bytes.length > MAX_BODY_BYTES) throw new Rejection(413, 'The body is over 1 MB. Send it in pages.');
  return bytes;
}

export const bodyOf = <T>(request: Request, schema: z.ZodType<T>): T =>
  parseJson(schema, new TextDecoder().decode(bytesOf(request)), 'The body');

export const queryOf = <T>(request: Request, schema: z.ZodType<T>): T =>
  parse(schema, request.queryStringParameters ?? {}, 'The query');

function rejectionFor(error: Error | null): Rejection | undefined {
  if (error instanceof InputError) return new Rejection(400, error.message);
  if (error instanceof UnavailableError) return new Rejection(503, error.message, { 'retry-after': '5' });
  return error instanceof Rejection ? error : undefined;
}

export const errorsAsJson = (log: Log): MiddlewareObj<Request, Response> => ({
  onError(call) {
    const { error, event } = call;
    const known = rejectionFor(error);
    if (!known) log.error('A request failed', { path: event.rawPath, cause: error?.stack ?? messageOf(error) });
    const { status, reason, message, headers } =
      known ?? new Rejection(500, 'The service failed. It is safe to try again.');
    call.response = respond(
      JSON.stringify({ error: { code: CODES[status], reason, message } }),
      'application/json',
      status,
      headers,
    );
  },
});

const WORTH_COMPRESSING = 200_000;

const acceptsGzip = ({ headers }: Request): boolean => /\bgzip\b/.test(headers['accept-encoding'] ?? '');

export const compressed = (): MiddlewareObj<Request, Response> => ({
  after({ event, response }) {
    if (!response?.body || response.isBase64Encoded) return;
    if (response.body.length < WORTH_COMPRESSING || !acceptsGzip(event)) return;
    const body = gzipSync(response.body, { level: 3 }).toString('base64');
    // Base64 makes text that does not compress larger, and perhaps too large for Lambda.
    if (body.length > MAX_ANSWER_BYTES) return;
    Object.assign(response, { body, isBase64Encoded: true });
    response.headers = { ...response.headers, 'content-encoding': 'gzip' };
  },
});
