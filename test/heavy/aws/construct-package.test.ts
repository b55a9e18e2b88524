import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { ROOT, sandbox } from '../../support/sandbox.ts';

/** A team's project with the package as npm installs it, the peers, and no esbuild, Docker or anything else on PATH. */
function consumer(files) {
  const { dir } = sandbox();
  const modules = path.join(dir, 'node_modules');
  const manifest = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
  for (const entry of ['package.json', 'dist'])
    fs.cpSync(path.join(ROOT, entry), path.join(modules, 'master-debt', entry), { recursive: true });
  fs.mkdirSync(path.join(modules, '@types'));
  for (const name of [...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }), '@types/node'])
    fs.symlinkSync(path.join(ROOT, 'node_modules', name), path.join(modules, name));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(dir, name), text);

  const env = { PATH: '', HOME: dir, TMPDIR: dir, CDK_OUTDIR: 'cdk.out' };
  const node = (...args) => execa(process.execPath, args, { cwd: dir, env, extendEnv: false, reject: false });
  const shipped = () => {
    const asset = fs.readdirSync(path.join(dir, 'cdk.out')).find((name) => name.startsWith('asset.'));
    const folder = path.join(dir, 'cdk.out', asset);
    return { files: fs.readdirSync(folder), settings: JSON.parse(fs.readFileSync(`${folder}/settings.json`, 'utf8')) };
  };
  return { node, shipped };
}

const APP = "new MasterDebt(new Stack(new App(), 'Ci'), 'Debt', { mode: 'watch', projects: { 'acme/web': {} } });";
const IMPORTS = "import { App, Stack } from 'aws-cdk-lib'; import { MasterDebt } from 'master-debt';";
const REQUIRES = "const { App, Stack } = require('aws-cdk-lib'); const { MasterDebt } = require('master-debt');";
const READY_APP = 'node_modules/master-debt/dist/cdk-app.js';

it.each([
  ['app.mjs', IMPORTS],
  ['app.cjs', REQUIRES],
])('synthesizes from %s', async (file, imports) => {
  const { node, shipped } = consumer({ [file]: imports + APP });
  expect(await node(file)).toMatchObject({ exitCode: 0, stderr: '' });
  expect(shipped().files).toEqual(expect.arrayContaining(['api.mjs', 'slack.mjs', 'spawn.mjs']));
  expect(shipped().settings).toMatchObject({ enabled: false, mode: 'watch' });
});

it("has types that take the manual's examples and refuse bad props", async () => {
  const manual = ['deploying', 'events'].map((page) => fs.readFileSync(path.join(ROOT, `docs/${page}.md`), 'utf8'));
  const examples = [...manual.join('').matchAll(/^```ts\n(.*?)^```/gms)].map(([, code]) => code);
  expect(examples).toHaveLength(2);
  const { node } = consumer({
    'good.ts': examples.join(''),
    'bad.ts': IMPORTS + APP.replace('watch', 'yolo'),
    'tsconfig.json': JSON.stringify({
      compilerOptions: { strict: true, noEmit: true, module: 'nodenext', types: ['node'] },
    }),
  });
  const { stdout } = await node(path.join(ROOT, 'node_modules/typescript/bin/tsc'), '--pretty', 'false');
  expect(stdout.split('\n')).toEqual([expect.stringMatching(/^bad\.ts.*"yolo"/)]);
});

it('comes with an app that reads a settings file as editors save it', async () => {
  const { node, shipped } = consumer({
    'master-debt.config.json': '\uFEFF{\r\n  // café\r\n  "enabled": true,\r\n}\r\n',
  });
  expect(await node(READY_APP)).toMatchObject({ exitCode: 0, stderr: '' });
  expect(shipped().settings.enabled).toBe(true);
});

it('deploys a service that does nothing, from the settings file as shipped', async () => {
  const file = 'master-debt.config.json';
  const { node, shipped } = consumer({ [file]: fs.readFileSync(path.join(ROOT, file)) });
  await node(READY_APP);
  expect(shipped().settings).toMatchObject({ enabled: false, mode: 'ask' });
});

it('names the settings file and its faults, with no stack trace', async () => {
  const { node } = consumer({ 'master-debt.config.json': '{"enabld": true, "timing": {"reconcileEvery": "5s"}}' });
  const { exitCode, stderr } = await node(READY_APP);
  expect(exitCode).toBe(2);
  expect(stderr.split('\n')).toEqual([
    'master-debt.config.json is not valid:',
    expect.stringContaining('timing.reconcileEvery'),
    '  enabld: unknown key',
  ]);
});
