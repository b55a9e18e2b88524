// What it takes to show an outage. Each call runs in a new process, bundled as a function is, so that its peak memory is its own.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { levelStore } from '../../functions/local/level-store.ts';
import { folderTrackers } from '../../functions/local/trackers.ts';
import { reconcileProject } from '../../lib/service/reconcile/reconcile.ts';
import { copyFile, hugeFailures, outageFile } from '../support/outage.ts';
import { failure, story } from '../support/story.ts';

/** With no limit, V8 lets garbage grow to four times what is in use before it collects any. */
const HEAP_MB = 160;

const SCENES = {
  '50,000 files': { files: 50_000, failures: [failure('model.ts')] },
  '2,000 files with 90 kB of failures': { files: 2000, failures: hugeFailures('model.ts') },
  '400 projects of 100 files': { files: 100, failures: [failure('model.ts')], projects: 400 },
};

const CALLS = {
  'GET /status': (s) => s.call('/status', { query: { project: s.name } }),
  'GET /files': (s) => s.call('/files', { query: { project: s.name } }),
  'GET /tracker': (s) => s.call('/tracker'),
  'GET /doctor': (s) => s.call('/doctor', { query: { project: s.name } }),
  approve: (s) =>
    s.call('/actions', {
      body: { action: 'approve', file: outageFile(99) },
      token: 'admin',
      query: { project: s.name },
    }),
  'A sweep, which stores the tracker and the export': (s, folder) =>
    reconcileProject({ ...s.service, trackers: folderTrackers(folder) }, s.service.projects[0]),
};

async function open(folder, projects = 1) {
  const names = Array.from({ length: projects }, (_, index) => `acme/p${index}`);
  const others = Object.fromEntries(names.slice(1).map((name) => [name, {}]));
  const store = await levelStore(path.join(folder, 'ledger'), console);
  const s = story(store, { name: names[0], others, mode: 'ask', maxOpenCards: 0, maxInFlight: 0 });
  return { s, store, names };
}

/** Linux only. `maxRSS` would start from the size of the process that started this one. */
const peakMegabytes = () => Math.round(/VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1] / 1024);

async function measure(folder, scene, call) {
  const { s, store } = await open(folder, SCENES[scene].projects);
  s.holdMessages = true;
  const before = process.cpuUsage();
  const { code = 200, json: _, ...answer } = (await CALLS[call](s, folder)) ?? {};
  const { user, system } = process.cpuUsage(before);
  if (code !== 200) throw new Error(`${call} answered ${code}: ${answer.body}`);
  const megabytes = answer.body ? (Buffer.byteLength(JSON.stringify(answer)) / 1e6).toFixed(1) : '';
  const cells = [scene, call, ((user + system) / 1e6).toFixed(1), peakMegabytes(), megabytes];
  console.log(`| ${cells.join(' | ')} |`);
  await store.close();
}

async function main() {
  const bundle = fileURLToPath(new URL('../../dist/outage.bench.mjs', import.meta.url));
  const { build } = await import('esbuild');
  const entryPoints = [fileURLToPath(import.meta.url)];
  await build({
    entryPoints,
    outfile: bundle,
    bundle: true,
    platform: 'node',
    format: 'esm',
    external: ['level', 'esbuild'],
  });

  console.log('| Ledger | Call | CPU (s) | Peak memory (MB) | Answer (MB) |\n|-|-|-:|-:|-:|');
  for (const [scene, { files, failures, projects }] of Object.entries(SCENES)) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'master-debt-bench-'));
    const { s, store, names } = await open(folder, projects);
    await s.confirm(failures, { headers: { 'x-master-debt-project': s.name } });
    for (const name of names) await copyFile(s, 'model.ts', files, name);
    await store.close();
    // Opening a ledger after so many writes compacts it, which is no part of any call.
    await (await open(folder)).store.close();
    for (const call of projects ? ['GET /tracker'] : Object.keys(CALLS))
      execFileSync(process.execPath, [`--max-old-space-size=${HEAP_MB}`, bundle, folder, scene, call], {
        stdio: 'inherit',
      });
    fs.rmSync(folder, { recursive: true });
  }
  fs.rmSync(bundle);
}

await (process.argv.length > 2 ? measure(...process.argv.slice(2)) : main());
