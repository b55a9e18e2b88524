// `npm start`: walks examples/shop through the real service, with real tools. `--exit` stops at the end.
import { mkdtemp, readdir, readFile, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { consoleLog } from '../../functions/local/console-log.ts';
import { type Host, startHost } from '../../functions/local/index.ts';
import { untilStopped } from '../../lib/cli/operate/serve.ts';
import type { FileView, LinkAnswer, Overview, Status } from '../../lib/protocol/answers.ts';
import { settingsSchema } from '../../lib/protocol/settings.ts';
import { callApi } from '../../lib/util/api-client.ts';
import { shellWord } from '../../lib/util/shell.ts';
import { dollars } from '../../lib/util/text.ts';
import { showCheat } from './cheat.ts';
import { BIN, bareEnvironment, createShop, type Shop } from './shop.ts';

const DEBT = 'src/cart.js';
const PATIENCE_MS = 60_000;

const say = (step: string, text: string) => console.log(`${step.padEnd(8)} ${text}`);

async function walk(host: Host, shop: Shop, jobsFolder: string): Promise<void> {
  const { reportToken = '', adminToken } = host.secrets;
  const connection = { url: host.url, token: reportToken };
  const env = { MASTER_DEBT_URL: host.url, MASTER_DEBT_TOKEN: reportToken };
  const overview = () => callApi<Overview>(connection, '/status');
  const files = async () => (await overview()).files;

  async function becomes(status: Status): Promise<FileView> {
    for (const end = Date.now() + PATIENCE_MS; ; await sleep(100)) {
      const view = (await files()).find(({ file }) => file === DEBT);
      if (view?.status === status) return view;
      const mayStill = view?.status === 'queued' || view?.status === 'fixing';
      if (!mayStill || Date.now() > end) throw new Error(`${DEBT} is ${view?.status}, not ${status}. ${view?.reason}`);
    }
  }

  async function runCi(number: number): Promise<void> {
    await shop.runCi(`run-${number}`, env);
    const red = (await files()).filter(({ failureCount }) => failureCount > 0);
    say(
      `run ${number}`,
      red.map(({ file, seen }) => `${file} is red (${seen} of 3)`).join(', ') || 'every check is green',
    );
  }

  for (const number of [1, 2, 3]) await runCi(number);
  for (const { file, failed, runs } of (await overview()).flaky)
    say('flaky', `${file} failed ${failed} of ${runs} runs with no change, so it is only shown and costs nothing`);
  const { failures } = await becomes('awaiting-approval');
  say('claim', `${DEBT} failed alike three times (${failures.map(({ name }) => name).join(', ')}) and awaits approval`);
  await shop.run(process.execPath, [BIN, 'approve', DEBT], { env: { ...env, MASTER_DEBT_ADMIN_TOKEN: adminToken } });
  say('approve', `master-debt approve ${DEBT}`);

  const { branch = '', rounds, spentUsd } = await becomes('ready');
  for (const name of (await readdir(jobsFolder)).filter((file) => file.endsWith('.log'))) {
    const lines = (await readFile(path.join(jobsFolder, name), 'utf8')).matchAll(/^fix: (?!Took|fixed)(.*)/gm);
    for (const [, line = ''] of lines) say('fixer', line);
  }
  say('ready', `${branch} holds the fix, by ${rounds[0]?.engine}, for ${dollars(spentUsd)}`);

  await shop.git('pull', '--ff-only', 'origin', branch);
  const { stdout: change } = await shop.git('diff', '--shortstat', 'origin/main', 'HEAD');
  await shop.git('push', 'origin', 'main');
  say('merge', change.trim());
  await runCi(4);
  say('resolved', `${DEBT}: ${(await becomes('resolved')).reason}`);

  console.log();
  await showCheat(shop, say);

  const { url } = await callApi<LinkAnswer>(connection, '/tracker-link', { body: {} });
  console.log(
    `\nTracker: ${url}\n\nTo point it at your own repository, run this in it:\n  node ${shellWord(BIN)} init`,
  );
}

const home = await realpath(await mkdtemp(path.join(tmpdir(), 'master-debt-demo-')));
try {
  const shop = await createShop(home);
  const runner = { type: 'command', argv: [process.execPath, BIN, 'fix'], cwd: shop.dir };
  const settings = settingsSchema.parse({ enabled: true, projects: { 'example/shop': { runner } } });
  const folder = path.join(home, 'data');
  const log = { ...consoleLog, info: () => {} };
  const host = await startHost({ settings, folder, port: 0, env: bareEnvironment(home), log });
  say('serve', `the service is at ${host.url}`);
  try {
    await walk(host, shop, path.join(folder, 'jobs'));
    if (!process.argv.includes('--exit')) {
      console.log('\nCtrl-C stops the service and deletes the example.');
      await untilStopped(host);
    }
  } finally {
    await host.close();
  }
} finally {
  await rm(home, { recursive: true, force: true, maxRetries: 5 });
}
