// A monorepo's worst day, over HTTP to a `master-debt serve` whose heap is capped.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { callApi } from '../../lib/util/api-client.ts';
import { chunksOf } from '../../lib/util/lists.ts';
import { failing, median, row, timed } from './measure.ts';

const FILES = Number(process.argv[2] ?? 50_000);
const FAILURES_IN_A_FILE = Number(process.argv[3] ?? 2);
const HEAP_MB = 160;
const TOKEN = 'the-admin-token-of-this-benchmark';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'master-debt-bench-'));
const project = { runner: { type: 'command', argv: ['false'] } };
const settings = { enabled: true, confirmCount: 2, runsPerMinute: 30_000, projects: { huge: project, small: project } };
fs.writeFileSync(path.join(folder, 'settings.json'), JSON.stringify(settings));
const cli = path.resolve('dist/master-debt.js');
const serve = spawn(
  process.execPath,
  [`--max-old-space-size=${HEAP_MB}`, cli, 'serve', '--config', 'settings.json', '--port', '0'],
  {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, MASTER_DEBT_ADMIN_TOKEN: TOKEN },
    stdio: ['ignore', 'pipe', 'ignore'],
  },
);
const url = await new Promise((resolve) =>
  serve.stdout.on('data', (text) => {
    const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec(text) ?? [];
    if (address) resolve(address);
  }),
);

const ms = (number) => `${number.toFixed(number < 100 ? 1 : 0)} ms`;
const call = (name, route, options) => callApi({ url, token: TOKEN, project: name }, route, options);
const post = (name, run, body) =>
  call(name, '/triage', { body: { v: 1, ...body }, headers: { 'x-master-debt-run': run } });
const procFile = (name) => fs.readFileSync(`/proc/${serve.pid}/${name}`, 'utf8');
const cpuMs = () =>
  10 *
  procFile('stat')
    .split(' ')
    .slice(13, 15)
    .reduce((sum, ticks) => sum + Number(ticks), 0);
// LevelDB maps its files, which would count as resident too.
let peakMb = 0;
const sampler = setInterval(
  () => (peakMb = Math.max(peakMb, /RssAnon:\s+(\d+)/.exec(procFile('status'))[1] / 1024)),
  50,
);

let smallRuns = 0;
const smallReport = () => timed(() => post('small', `small-${++smallRuns}`, { failures: failing(3, 'small') }));

/** Reports for another project, ten times a second, until the service has nothing else to do. */
async function untilIdle() {
  const waits = [];
  for (let busy = true; busy; ) {
    const before = cpuMs();
    for (let count = 0; count < 10; count++) waits.push(await smallReport(), ...(await sleep(100, [])));
    const during = cpuMs();
    busy = during - before > 350;
  }
  return waits.slice(0, -10);
}

const failures = failing(FILES, 'huge').flatMap((failure) =>
  Array.from({ length: FAILURES_IN_A_FILE }, (_, index) => ({ ...failure, name: `${failure.name} ${index}` })),
);
const pages = chunksOf(failures, 200);
const commit = (nth) => ({ sha: String(nth).repeat(40), time: 1_700_000_000 + nth });

async function sendPages(run, more) {
  const times = [];
  for (const [index, page] of pages.entries())
    times.push(
      await timed(() =>
        post('huge', run, { failures: page, page: { index: index + 1, total: pages.length }, ...more }),
      ),
    );
  return times;
}

try {
  for (let count = 0; count < 200; count++) await smallReport();
  const alone = [];
  for (let count = 0; count < 30; count++) alone.push(await smallReport(), ...(await sleep(100, [])));
  await post('huge', 'green', { failures: [], commit: commit(1) });

  console.log(`${failures.length} failures in ${FILES} files. Another project's report alone: ${ms(median(alone))}.\n`);
  row('Run', 'Median page', 'Slowest page', 'Applied in', "Another project's median", 'Peak memory');
  row('-', '-:', '-:', '-:', '-:', '-:');
  const runs = {
    'All new': { commit: commit(2) },
    Confirming: { commit: commit(3) },
    Known: { commit: commit(4) },
    'A branch': { commit: commit(4), branch: 'topic' },
  };
  for (const [name, more] of Object.entries(runs)) {
    peakMb = 0;
    const times = await sendPages(name.replace(' ', '-'), more);
    let waits;
    const applying = await timed(async () => (waits = await untilIdle()));
    const slowest = Math.max(...times);
    const other = waits.length ? `${(median(waits) / median(alone)).toFixed(1)} times` : '';
    row(
      name,
      ms(median(times)),
      `${(slowest / median(times)).toFixed(1)} times`,
      waits.length ? `${(applying / 1000 - 1).toFixed(0)} s` : '',
      other,
      `${peakMb.toFixed(0)} MB`,
    );
  }
  peakMb = 0;
  let status;
  const took = await timed(async () => (status = await call('huge', '/status')));
  console.log(
    `\nGET /status: ${ms(took)}, ${(JSON.stringify(status).length / 1e6).toFixed(1)} MB, ${peakMb.toFixed(0)} MB at the peak.`,
  );
  assert.equal(status.days.at(-1).openFiles, FILES);
} finally {
  clearInterval(sampler);
  serve.kill();
  await once(serve, 'exit');
  fs.rmSync(folder, { recursive: true });
}
