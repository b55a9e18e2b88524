import { expect, test } from 'vitest';
import { localService } from '../support/local-service.ts';
import { sandbox } from '../support/sandbox.ts';

test('a browser that cannot get in is told what happened and what to do', async () => {
  const { host, call } = await localService(sandbox(), { projects: { 'acme/web': { mode: 'watch' } } });
  const { url } = await call('/tracker-link', {});
  const visit = async (address) => {
    const answer = await fetch(address, { headers: { accept: 'text/html' } });
    const [, heading, command] = /<h1>(.*)<\/h1>.*<code>(master-debt open.*?)</.exec(await answer.text());
    return [answer.status, heading, command];
  };
  const open = 'master-debt open --project acme/web';
  expect(await visit(url.slice(0, -2))).toEqual([401, 'This link does not open the tracker', open]);
  expect(await visit(url.replace(/expires=\d+/, 'expires=1'))).toEqual([401, 'This link has expired', open]);
  expect(await visit(url.replace('acme', '$(id)'))).toEqual([401, expect.any(String), 'master-debt open']);
  expect(await visit(host.url)).toEqual([404, 'This is a master-debt service', 'master-debt open']);
  expect(await (await fetch(url.slice(0, -2))).json()).toMatchObject({ error: { code: 'unauthorized' } });
});
