import { expect, test } from 'vitest';
import { callApi } from '../../lib/util/api-client.ts';
import { PROJECT, world } from './world.ts';

const OWN_TOKEN = 'the-token-of-the-vault-alone';

/** Three projects with a failing file each. The shared report token opens all but the vault. */
async function three() {
  const all = await world(
    { projects: { web: PROJECT, api: PROJECT, vault: PROJECT } },
    { MASTER_DEBT_TOKEN_VAULT: OWN_TOKEN },
  );
  for (const name of ['web', 'api', 'vault']) await all.fail(`${name}.ts`, {}, name);
  return all;
}

const filesOn = async (url) => [...new Set((await (await fetch(url)).text()).match(/\b(web|api|vault)\.ts/g))].sort();

test('a link opens the projects that its token opens, and cannot be widened', async () => {
  const { host, env } = await three();
  const linkOf = async (token, project) =>
    (await callApi({ url: host.url, token, project }, '/tracker-link', { body: {} })).url;
  expect(await filesOn(await linkOf(env.MASTER_DEBT_ADMIN_TOKEN))).toEqual(['api.ts', 'vault.ts', 'web.ts']);
  expect(await filesOn(await linkOf(env.MASTER_DEBT_ADMIN_TOKEN, 'web'))).toEqual(['web.ts']);
  expect(await filesOn(await linkOf(env.MASTER_DEBT_TOKEN))).toEqual(['api.ts', 'web.ts']);
  const link = new URL(await linkOf(OWN_TOKEN));
  expect(await filesOn(link)).toEqual(['vault.ts']);
  for (const project of ['*', 'vault,web']) {
    link.searchParams.set('project', project);
    expect((await fetch(link)).status).toBe(401);
    await expect(linkOf(OWN_TOKEN, project)).rejects.toThrow('HTTP 404');
  }
});

test('status and doctor cover the projects that the token opens', async () => {
  const { run, json } = await three();
  const holding = (token) => ({ MASTER_DEBT_ADMIN_TOKEN: '', ...(token && { MASTER_DEBT_TOKEN: token }) });
  expect((await json(['status'], holding())).map(({ project }) => project)).toEqual(['web', 'api']);
  expect(await json(['status'], holding(OWN_TOKEN))).toMatchObject({ project: 'vault' });
  await run(['pause', '--project', 'api']);
  expect((await run(['doctor'])).output).toMatch(/✓ starts +Fine in 2 projects\.\n✗ starts +api: Paused\./);
});

test('a missing or mistyped project is answered with those that the token opens, and no other', async () => {
  const { run } = await three();
  await expect(run(['approve', 'web.ts'])).rejects.toThrow(/\nGive --project one of these: web, api, vault\.$/);
  await expect(run(['status', '--project', 'wbe'], { MASTER_DEBT_ADMIN_TOKEN: '' })).rejects.toThrow(
    /^The settings .* no project wbe.*\nGive --project one of these: web, api\.$/,
  );
});

test('an approval in a paused project does not promise a fixer', async () => {
  const { run } = await three();
  await run(['pause', '--all']);
  expect((await run(['status', 'web.ts'])).output).toContain('may spend $2.00, once the project is resumed.');
  expect((await run(['approve', 'web.ts', '--project', 'web'])).output).toMatch(
    /^web\.ts: queued\. No fixer has started/,
  );
});

test('a pause --all that was refused does not say that nothing will start', async () => {
  const { box, env } = await three();
  const { stdout, exitCode } = await box.cli(['pause', '--all'], { env: { ...env, MASTER_DEBT_ADMIN_TOKEN: '' } });
  expect([stdout.trim(), exitCode]).toEqual(['Paused 0 of 2 projects.', 2]);
});

test('pause --all and resume --all reach every project, for the admin alone', async () => {
  const { run, json } = await three();
  const paused = async () => (await json(['status'])).map((each) => each.paused);
  await expect(run(['pause', '--all'], { MASTER_DEBT_ADMIN_TOKEN: '' })).rejects.toThrow('Could not pause web');
  expect((await run(['pause', '--all'], { MASTER_DEBT_PROJECT: 'web' })).output).toMatch(/^Paused 3 projects/);
  expect(await paused()).toEqual([true, true, true]);
  expect((await run(['status'])).output).toContain('$ master-debt resume --all');
  await run(['resume', '--all']);
  expect(await paused()).toEqual([false, false, false]);
});

test("the service's log has each change of a claimed file, and who paused", async () => {
  const { run, logged } = await three();
  await run(['pause', '--all'], { GITHUB_ACTOR: 'on-call' });
  expect(logged).toContainEqual({ message: 'A file became awaiting-approval', project: 'api', file: 'api.ts' });
  expect(logged).not.toContainEqual(expect.objectContaining({ message: 'A file became watching' }));
  expect(logged).toContainEqual({ message: 'Paused', project: 'api', by: 'on-call' });
});
