// One period of 400 projects with 3,000 files each, through the queue of `serve`. One project hangs and one fails.
import { once } from 'node:events';
import { background } from '../../functions/local/background.ts';
import { localQueue } from '../../functions/local/messaging.ts';
import { reconcile } from '../../lib/service/reconcile/reconcile.ts';
import { consume } from '../support/consume.ts';
import { memoryStore } from '../support/memory-store.ts';
import { copyFile } from '../support/outage.ts';
import { story } from '../support/story.ts';
import { failing, row, timed } from './measure.ts';

const PROJECTS = Number(process.argv[2] ?? 400);
const FILES = 3000;

const store = memoryStore();
const others = Object.fromEntries(Array.from({ length: PROJECTS - 1 }, (_, index) => [`p${index}`, {}]));
// The projects share one set of files, which a pass only reads.
function query(pk, range) {
  if (pk.endsWith('#p0')) return new Promise(() => {});
  if (pk.endsWith('#p1')) throw new Error('This project is broken.');
  return store.query(pk.replace(/^file#.*/, 'file#model'), range);
}
const s = story({ ...store, query }, { name: 'model', mode: 'watch' });
const [model] = failing(1, 'model');
await s.report([model]);
await copyFile(s, model.file, FILES - 1);
s.configure({ projects: { model: {}, ...others } });
s.service.trackers.save = async () => {};

async function period() {
  const allDone = new EventTarget();
  let done = 0;
  const upkeep = async ({ Records }) => {
    await consume(s.service, JSON.parse(Records[0].body));
    if (++done === PROJECTS - 1) allDone.dispatchEvent(new Event('done'));
  };
  s.service.queue = localQueue(background(console), { work: upkeep, upkeep });
  await reconcile(s.service);
  await once(allDone, 'done');
}

row('Period', 'Time for all but the one that hangs', 'Peak memory');
row('-', '-:', '-:');
for (const name of ['Every project sweeps', 'Nothing is due']) {
  await s.service.ledger.agenda.update('model', (agenda) => agenda && { sweep: agenda.sweep });
  const seconds = (await timed(period)) / 1000;
  row(name, `${seconds.toFixed(1)} s`, `${(process.resourceUsage().maxRSS / 1024).toFixed(0)} MB`);
}
