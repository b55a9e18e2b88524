import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import lock from '../../package-lock.json' with { type: 'json' };
import { npmEnv } from '../support/npm.ts';
import { ROOT, sandbox } from '../support/sandbox.ts';

const MAX_INSTALLED_BYTES = 40_000_000;

const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'master-debt-package-')));
afterAll(() => fs.rmSync(home, { recursive: true, force: true }));

const env = { PATH: process.env.PATH, HOME: home, AWS_EC2_METADATA_DISABLED: 'true', ...npmEnv() };
const runIn = (cwd, program, ...args) => execa(program, args, { cwd, env, extendEnv: false });

const sources = {};

/** Packing rebuilds dist/, which other tests are using, so it works on a copy of what git would commit. */
beforeAll(async () => {
  const copy = path.join(home, 'source');
  const { stdout } = await runIn(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of stdout.split('\0').filter((name) => name && fs.existsSync(path.join(ROOT, name))))
    fs.cpSync(path.join(ROOT, file), path.join(copy, file));
  await runIn(copy, 'git', 'init');
  await runIn(copy, 'git', 'add', '-A');
  await runIn(copy, 'git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Copy');
  await runIn(copy, 'npm', 'ci', '--ignore-scripts');
  await runIn(copy, 'npm', 'pack', '--pack-destination', home);
  sources.tarball = path.join(home, `master-debt-${lock.version}.tgz`);
  sources['git URL'] = `git+file://${copy}`;
});

async function install(...packages) {
  const folder = fs.mkdtempSync(path.join(home, 'user-'));
  fs.writeFileSync(path.join(folder, 'package.json'), '{ "type": "module" }');
  await runIn(folder, 'npm', 'install', ...packages);
  return folder;
}

const bytesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .reduce((sum, file) => sum + fs.lstatSync(path.join(folder, file)).size, 0);

const SUM_TEST = `import assert from 'node:assert';
import { test } from 'node:test';
import { add } from './add.mjs';
test('adds', () => assert.equal(add(1, 2), 3));
`;

/** init, serve, three red runs, an approval and a fixer: all through the installed command. */
async function expectAFix(bin) {
  const box = sandbox();
  const repo = box.repo({
    'package.json': '{ "scripts": { "test": "node --test" } }',
    'add.mjs': 'export const add = (a, b) => a - b;\n',
    'add.test.mjs': SUM_TEST,
  });
  const options = {
    cwd: repo.dir,
    extendEnv: false,
    env: {
      ...box.env,
      ...npmEnv(),
      PATH: [bin, box.env.PATH].join(path.delimiter),
      MASTER_DEBT_ADMIN_TOKEN: 'admin-token-of-this-test',
    },
  };
  const cli = async (args, more) => (await execa('master-debt', args, { ...options, ...more })).stdout;

  const { files } = JSON.parse(await cli(['init', '--json']));
  const engines = { sed: { argv: ['sh', '-c', 'sed "s/a - b/a + b/" add.mjs > new && mv new add.mjs'] } };
  repo.commit({ '.master-debt.json': JSON.stringify({ ...JSON.parse(files[0].text), engines }) });
  repo.addOrigin();
  const runner = { type: 'command', argv: ['master-debt', 'fix'], cwd: repo.dir };
  const settings = { enabled: true, engine: 'sed', projects: { shop: { runner } } };
  fs.writeFileSync(path.join(box.dir, 'master-debt.config.json'), JSON.stringify(settings));

  const service = execa('master-debt', ['serve', '--port', '0'], { ...options, cwd: box.dir, reject: false });
  onTestFinished(() => service.kill() && service);
  const greeting = await Promise.race([once(service.stdout, 'data'), service.then(({ stderr }) => stderr)]);
  expect(String(greeting)).toContain('listening on');
  options.env.MASTER_DEBT_URL = /http\S+/.exec(greeting)[0];
  options.env.MASTER_DEBT_TOKEN = JSON.parse(
    fs.readFileSync(path.join(box.dir, '.master-debt/secrets.json')),
  ).reportToken;

  const { stdout: input } = await execa('node', ['--test', '--test-reporter=tap'], { ...options, reject: false });
  for (const run of ['1', '2', '3']) await cli(['report', '-', '--check', 'node-test', '--run', run], { input });
  await cli(['approve', 'add.test.mjs']);
  const file = async () => JSON.parse(await cli(['status', '--json'])).files[0];
  await expect
    .poll(async () => (await file()).status, { timeout: 200_000, interval: 1000 })
    .not.toMatch(/queued|fixing/);
  const outcome = await file();
  expect(outcome.status, outcome.reason).toBe('ready');
  repo.git('fetch');
  expect(repo.git('show', `origin/${outcome.branch}:add.mjs`)).toContain('a + b');
}

test.each(['tarball', 'git URL'])('installed from a %s, it is small and gets a test fixed', async (source) => {
  const modules = path.join(await install(sources[source]), 'node_modules');
  console.log(`Installed from a ${source}: ${(bytesIn(modules) / 1e6).toFixed(1)} MB`);
  expect(bytesIn(modules)).toBeLessThan(MAX_INSTALLED_BYTES);
  expect(fs.readdirSync(modules)).not.toContain('aws-cdk-lib');
  const notices = fs.readFileSync(path.join(modules, 'master-debt/dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const part of ['commander', '@aws-sdk/client-sqs', 'Apache License']) expect(notices).toContain(part);
  await expectAFix(path.join(modules, '.bin'));
});

test('installed globally from a git URL, it gets a test fixed', async () => {
  const prefix = fs.mkdtempSync(path.join(home, 'global-'));
  await runIn(home, 'npm', 'install', '--global', '--prefix', prefix, sources['git URL']);
  await expectAFix(path.join(prefix, 'bin'));
});

const APP = `import { App, Stack } from 'aws-cdk-lib';
import { MasterDebt } from 'master-debt';
const app = new App({ outdir: 'out' });
new MasterDebt(new Stack(app, 'Ci'), 'Debt', { projects: { 'acme/web': { runner: { type: 'github-actions' } } } });
app.synth();
`;

test('with its peers, the construct type-checks and synthesizes with its bundles', async () => {
  const peers = ['aws-cdk-lib', 'constructs'].map((name) => `${name}@${lock.packages[`node_modules/${name}`].version}`);
  const folder = await install(sources.tarball, ...peers);
  const mistake =
    "// @ts-expect-error\nexport const make = () => new MasterDebt(app, 'Other', { mode: 'sometimes' });\n";
  fs.writeFileSync(path.join(folder, 'app.ts'), APP + mistake);
  await runIn(
    folder,
    path.join(ROOT, 'node_modules/.bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    '--skipLibCheck',
    'app.ts',
  );
  await runIn(folder, 'node', 'app.js');

  const output = (file) => JSON.parse(fs.readFileSync(path.join(folder, 'out', file), 'utf8'));
  const assets = output('Ci.assets.json').files;
  const functions = Object.values(output('Ci.template.json').Resources).filter(
    ({ Type }) => Type === 'AWS::Lambda::Function',
  );
  const bundles = functions.map(({ Properties: { Code, Handler } }) =>
    path.join(folder, 'out', assets[path.parse(Code.S3Key).name].source.path, Handler.replace(/\.\w+$/, '.mjs')),
  );
  expect(
    bundles
      .filter(fs.existsSync)
      .map((file) => path.parse(file).name)
      .sort(),
  ).toEqual(['api', 'notify', 'reconcile', 'slack', 'spawn']);
});
