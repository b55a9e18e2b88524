import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { listen } from './listen.ts';
import { ACCOUNT, REGION } from './moto.ts';

const arn = (service, resource) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;

/** The [action, resource] pairs that IAM would judge for one request. */
function permissionsFor(service, request, body) {
  if (service === 's3') {
    const action =
      { GET: 's3:GetObject', HEAD: 's3:GetObject', PUT: 's3:PutObject', POST: 's3:PutObject' }[request.method] ??
      `s3:${request.method}`;
    return [[action, `arn:aws:s3:::${decodeURIComponent(request.url.slice(1).split('?')[0])}`]];
  }
  if (service === 'lambda' && request.url.includes('/account-settings')) return [['lambda:GetAccountSettings', '*']];
  const action = `${service}:${request.headers['x-amz-target'].split('.')[1]}`;
  const input = JSON.parse(body);
  if (service === 'sqs') return [[action, arn(service, input.QueueUrl.split('/').pop())]];
  if (service === 'events')
    return input.Entries.map((entry) => [action, arn(service, `event-bus/${entry.EventBusName ?? 'default'}`)]);
  if (service === 'dynamodb')
    return Object.keys(input.RequestItems ?? { [input.TableName]: {} }).map((table) => [
      action,
      arn(service, `table/${table}${input.IndexName ? `/index/${input.IndexName}` : ''}`),
    ]);
  if (service === 'secretsmanager') return [[action, arn(service, `secret:${input.SecretId}-a1B2c3`)]];
  return [[action, 'a resource that this gate cannot work out']];
}

const matches = (patterns, text) =>
  [patterns].flat().some((pattern) => {
    const source = pattern
      .replace(/[^\w*?]/g, '\\$&')
      .replaceAll('?', '.')
      .replaceAll('*', '.*');
    return new RegExp(`^${source}$`).test(text);
  });

export const allows = (statements, action, resource) =>
  statements.some(
    (each) =>
      each.Effect === 'Allow' && !each.Condition && matches(each.Action, action) && matches(each.Resource, resource),
  );

/**
 * Stands between the functions and moto, and refuses what IAM would. A caller's access key id names it to
 * `statementsOf`. The services listed in `outages` answer 500.
 */
export async function startPolicyGate(motoEndpoint, statementsOf) {
  const gate = { calls: [], outages: [] };
  const server = await listen(async (request, response) => {
    const body = await buffer(request);
    const [, caller, service] = /Credential=([^/]+)\/\d+\/[^/]+\/([^/]+)/.exec(request.headers.authorization);
    const may = (action, resource) => allows(statementsOf(caller), action, resource);
    const calls = permissionsFor(service, request, body).map(([action, resource]) => ({
      caller,
      action,
      resource,
      allowed: may(action, resource),
    }));
    gate.calls.push(...calls);
    if (calls.some(({ allowed }) => !allowed)) return response.writeHead(403).end('{"__type":"AccessDeniedException"}');
    if (gate.outages.includes(service)) return response.writeHead(500).end('{"__type":"InternalFailure"}');

    const { method, headers } = request;
    const forwarded = http.request(motoEndpoint + request.url, { method, headers }, (answer) => {
      // S3 admits that a key is missing only to those who may list the bucket.
      if (service === 's3' && answer.statusCode === 404) {
        const resource = calls[0].resource.split('/')[0];
        gate.calls.push({ caller, action: 's3:ListBucket', resource, allowed: may('s3:ListBucket', resource) });
      }
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    forwarded.end(body);
  });
  return Object.assign(gate, server);
}
