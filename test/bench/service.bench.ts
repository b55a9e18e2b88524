import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { consoleLog } from '../../functions/local/console-log.ts';
import { startHost } from '../../functions/local/index.ts';
import { settingsSchema } from '../../lib/protocol/settings.ts';
import { callApi } from '../../lib/util/api-client.ts';
import { chunksOf } from '../../lib/util/lists.ts';
import { countedStore } from '../support/counted-store.ts';
import { meteredStore } from '../support/metered-store.ts';
import { copyFile } from '../support/outage.ts';
import { commit, story } from '../support/story.ts';
import { failing, median, row, timed, word } from './measure.ts';

const LOAD_SECONDS = Number(process.argv[2] ?? 20);
const REPORTERS = 50;

async function medianMs(times, work) {
  const all = [];
  for (let index = 0; index < times; index++) all.push(await timed(() => work(index)));
  return median(all);
}

/** `serve` on disk, called over HTTP. */
async function served(more) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'master-debt-bench-'));
  const projects = { bench: { runner: { type: 'command', argv: ['false'] } } };
  const settings = settingsSchema.parse({ enabled: true, runsPerMinute: 30_000, projects, ...more });
  const host = await startHost({ settings, folder, port: 0, env: {}, log: { ...consoleLog, info() {} } });
  const connection = { url: host.url, token: host.secrets.reportToken };
  let runs = 0;
  return {
    host,
    get: (route) =>
      fetch(`${host.url}/master-debt${route}`, { headers: { authorization: `Bearer ${connection.token}` } }).then(
        (answer) => answer.text(),
      ),
    async report(failures, body) {
      const pages = chunksOf(failures, 200);
      const headers = { 'x-master-debt-run': `run-${++runs}` };
      for (const [index, page] of pages.entries()) {
        await callApi(connection, '/triage', {
          headers,
          body: { v: 1, failures: page, page: { index: index + 1, total: pages.length }, ...body },
        });
      }
    },
    async close() {
      await host.close();
      fs.rmSync(folder, { recursive: true });
    },
  };
}

async function counts() {
  const { store, metered, close } = await meteredStore();
  const s = story(store, { mode: 'ask' });
  const known = failing(200, 'known');
  row('What', 'Requests', 'Writes', 'Scans', 'Read units', 'Write units');
  row('-', '-:', '-:', '-:', '-:', '-:');
  const show = async (what, work) => row(what, ...Object.values(await metered(work)));
  await show('Triage of 200 new files', () => s.report(known));
  await s.confirm(known);
  await show('Triage of 200 known, unchanged files', () => s.report(known));
  for (const files of [50, 5000]) {
    const project = story(store, { mode: 'ask' });
    const [model] = failing(1, 'model');
    await project.confirm([model]);
    await copyFile(
      project,
      (await project.report([failing(2, 'model')[1]], { check: 'other' })).files[0].file,
      files - 2,
    );
    await show(`A sweep of ${files} files`, () => project.pass('2h'));
    await show(`A pass with nothing due, ${files} files`, () => project.pass());
  }
  await close();
}

/** Items in a store in memory, for runs that are too large for dynalite. */
async function growth() {
  const inPages = async (s, failures, more) => {
    const pages = chunksOf(failures, 200);
    for (const [index, page] of pages.entries())
      await s.report(page, { ...more, page: { index: index + 1, total: pages.length } });
  };
  row('What', 'Items read', 'Items written');
  row('-', '-:', '-:');
  const show = async (s, what, work) => row(what, ...Object.values(await s.store.during(work)));
  for (const total of [50, 100, 200]) {
    const s = story(countedStore(), { mode: 'watch' });
    await show(s, `A run of ${total} shards`, async () => {
      for (const [index, failure] of failing(total, 'shard').entries())
        await s.report([failure], { run: 'main', shard: { index: index + 1, total } });
    });
  }
  for (const files of [5000, 20_000]) {
    const s = story(countedStore(), { mode: 'watch' });
    const known = failing(files, 'known');
    await inPages(s, known, { run: 'main', commit: commit(1) });
    const branch = { branch: 'topic', commit: commit(1) };
    await show(s, `A branch that meets ${files} known files`, () => inPages(s, known, { run: 'same', ...branch }));
    const changed = known.map((failure) => ({ ...failure, name: 'is new' }));
    await show(s, `A branch with ${files} new failures in them`, () => inPages(s, changed, { run: 'new', ...branch }));
  }
}

async function times() {
  const [empty, full] = [await served(), await served()];
  const ms = (number) => `${number.toFixed(number < 100 ? 1 : 0)} ms`;
  const ratio = (a, b) => `${ms(a)}, ${(a / b).toFixed(2)} times`;
  row('What', 'Time');
  row('-', '-:');

  const busy = await served();
  const fresh = await medianMs(7, (index) => busy.report(failing(200, word(index)), { check: word(index) }));
  for (let run = 0; run < 3; run++) await busy.report(failing(200, 'known'));
  const known = await medianMs(15, () => busy.report(failing(200, 'known')));
  await busy.close();
  row('Triage of 200 new files', ms(fresh));
  row('Triage of 200 known, unchanged files', ratio(known, fresh));

  const others = failing(5000, 'other');
  for (const [index, page] of chunksOf(others, 1000).entries()) await full.report(page, { check: `other ${index}` });
  const small = { empty: [], full: [] };
  for (let run = 0; run < 200; run++) {
    for (const [name, service] of Object.entries({ empty, full }))
      small[name].push(await timed(() => service.report(failing(3, 'small'))));
  }
  row('Triage of 3 files, in an empty ledger', ms(median(small.empty)));
  row('Triage of 3 files, beside 5,000 others', ratio(median(small.full), median(small.empty)));
  for (const [files, service] of [
    ['3', empty],
    ['5,000', full],
  ]) {
    for (const route of ['/status', '/tracker'])
      row(`GET ${route}, ${files} files`, ms(await medianMs(3, () => service.get(route))));
  }
  await Promise.all([empty.close(), full.close()]);
}

/** Reporters in teams of five share a check, and move to a new one before its count could stop at confirmCount. */
async function load() {
  const service = await served({ mode: 'watch', confirmCount: 200 });
  const latencies = [];
  let failed = 0;
  const end = Date.now() + LOAD_SECONDS * 1000;
  const reporter = async (_, index) => {
    for (let turn = 0; Date.now() < end; turn++) {
      const check = `${word(index % 10)}-${Math.floor(turn / 10)}`;
      latencies.push(await timed(() => service.report(failing(2, check), { check }).catch(() => failed++)));
    }
  };
  await Promise.all(Array.from({ length: REPORTERS }, reporter));
  const { files } = JSON.parse(await service.get('/status'));
  const lost = 2 * latencies.length - files.reduce((votes, file) => votes + file.seen, 0);
  await service.close();
  row('Reporters', 'Seconds', 'Reports', 'Errors', 'Lost votes', 'Median', 'Slowest');
  row('-:', '-:', '-:', '-:', '-:', '-:', '-:');
  row(
    REPORTERS,
    LOAD_SECONDS,
    latencies.length,
    failed,
    lost,
    `${median(latencies).toFixed(0)} ms`,
    `${Math.max(...latencies).toFixed(0)} ms`,
  );
}

for (const part of [counts, growth, times, load]) {
  await part();
  console.log();
}
