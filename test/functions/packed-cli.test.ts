import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { localService } from '../support/local-service.ts';
import { ROOT, sandbox } from '../support/sandbox.ts';

test('npm installs the command line from the service alone, and it works', async () => {
  const box = sandbox();
  const { host, env } = await localService(box, { projects: { 'acme/web': { mode: 'watch' } } });
  const repo = box.repo({ 'package.json': '{ "scripts": { "test": "node --test" } }', 'a.test.js': '' });
  // The service stands in for the registry too, so a dependency would fail the install.
  const npm = { npm_config_registry: host.url, npm_config_audit: 'false', npm_config_update_notifier: 'false' };
  const options = { cwd: repo.dir, extendEnv: false, env: { ...box.env, ...env, ...npm }, reject: false };
  const prefix = path.join(box.dir, 'tools');
  const install = await execa(
    'npm',
    ['install', '--global', '--prefix', prefix, `${host.url}/master-debt/cli.tgz`],
    options,
  );
  expect(install).toMatchObject({ exitCode: 0 });

  const cli = (...args) => execa(path.join(prefix, 'bin/master-debt'), args, options);
  expect((await cli('--version')).stdout).toBe(manifest.version);
  expect((await cli('init', '--dry-run')).stdout).toContain('name: master-debt fix');
  repo.write({ 'a.test.js': "test.skip('adds', () => {});\n" });
  expect(await cli('guard', '--base', 'HEAD')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('a.test.js'),
  });
  expect((await cli('serve')).stderr).toContain('Use the full package');
});

test("it fits in a Lambda's answer, which is 6 MB in base64", () => {
  expect(fs.statSync(path.join(ROOT, 'dist/lambda/cli.tgz')).size).toBeLessThan(4_000_000);
});
