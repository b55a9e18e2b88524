import { Validator } from '@seriousme/openapi-schema-validator';
import Ajv from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { SCHEMAS } from '../../.build/schemas/index.ts';
import { ROUTES } from '../../functions/handlers/http/routes.ts';

import { callApi } from '../../lib/util/api-client.ts';
import { world } from '../operate/world.ts';
import { read } from './pages.ts';

const faultsOf = ({ $schema: _, ...schema }, value) => {
  const ajv = new Ajv({ strict: false, validateFormats: false });
  return ajv.validate(schema, value) ? undefined : ajv.errorsText();
};

test.each(Object.entries(SCHEMAS))('docs/schemas/%s is current (npm run schemas)', async (name, schema) => {
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(`../../docs/schemas/${name}`);
});

test('the settings schemas take what people write, and refuse a slip', () => {
  const service = SCHEMAS['service-settings.json'];
  expect(faultsOf(service, { timing: { stallAfter: '2h' }, projects: { 'a/b': { mode: 'auto' } } })).toBeUndefined();
  expect(faultsOf(service, { timing: { stallAfter: 'soon' } })).toContain('stallAfter');
  const repository = SCHEMAS['repository-settings.json'];
  expect(faultsOf(repository, { checks: { unit: { run: ['make'] } } })).toBeUndefined();
  expect(faultsOf(repository, { checks: { unit: { run: 'make' } } })).toContain('run');
});

test('the OpenAPI description is valid, and it and the API page have every route', async () => {
  expect(await new Validator().validate(JSON.parse(read('docs/schemas/openapi.json')))).toEqual({ valid: true });
  const routes = [...Object.keys(ROUTES), 'POST /slack'].sort();

  expect(routes.filter((route) => !read('docs/api.md').includes(`\`${route}\``))).toEqual([]);
});

test('the service takes and answers what the description says', async () => {
  const { call, env } = await world();
  const failures = [{ kind: 'test', file: 'a.ts', name: 'adds' }];
  const calls = [
    ['/triage', { v: 1, failures }],
    ['/classify', { v: 1, failures, branch: 'feature' }],
    ['/actions', { action: 'mute', file: 'a.ts' }],
    ['/drops', { branch: 'master-debt/a' }],
    ['/status'],
    ['/doctor'],
    ['/health'],
  ];
  for (const [route, body] of calls) {
    const [{ requestBody, responses }] = Object.values(SCHEMAS['openapi.json'].paths[route]);
    if (body) expect(faultsOf(requestBody.content['application/json'].schema, body), route).toBeUndefined();
    expect(faultsOf(responses[200].content['application/json'].schema, await call(route, body)), route).toBeUndefined();
    const stranger = await callApi({ url: env.MASTER_DEBT_URL, token: 'wrong' }, route, { body }).catch(
      (error) => error,
    );
    expect(stranger.status === 401, route).toBe(401 in responses);
  }
});
