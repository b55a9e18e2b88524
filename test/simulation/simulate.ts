import assert from 'node:assert/strict';
import { PAGE } from '../../lib/adapters/ledger/store.ts';
import { PIECE } from '../../lib/service/ingest/pieces.ts';
import { overview } from '../../lib/service/view/overview.ts';
import { actors } from './actors.ts';
import { host } from './host.ts';
import { pullRequests } from './pull-requests.ts';
import { world } from './world.ts';

const MOVES = 70;
/** How busy each project after the first is, beside the first. */
const NEIGHBOURS_SHARE = 0.25;
const MINUTE = 60_000;

async function steps({ clock }, most = Number.POSITIVE_INFINITY) {
  for (let count = 0; count < most && (await clock.step()); count++);
}

async function nextPass(w, tick) {
  w.clock.now += 11 * MINUTE;
  tick();
  await steps(w);
}

async function storm(w, casts, { deliverMessage, deliverEvent, tick, outage }) {
  const { random, clock } = w;
  clock.faultOdds = random.pick([0, 0.005, 0.02, 0.05]);
  w.faulty = clock.faultOdds > 0;
  const burst = random.pick([4, 15, 60]);
  const wait = () => {
    clock.now += random.pick([1, 1, 6, 12, 25, 70]) * MINUTE;
    return tick();
  };
  const weights = [
    [deliverMessage, 12],
    [deliverEvent, 4],
    [tick, 0.4],
    [wait, 0.8],
    [outage, w.faulty ? 0.5 : 0],
    ...casts.flatMap(({ ciRun, sendReport, work, person, mergeGate, team }, index) => {
      const share = index === 0 ? 1 : NEIGHBOURS_SHARE;
      return [
        [ciRun, 4 * share],
        [sendReport, 14],
        [work, 9],
        [person, 2 * share],
        [mergeGate, 6 * share],
        [team.pullRequests?.author, team.pullRequests ? 8 : 0],
      ];
    }),
  ];
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  const anyMove = () => {
    let left = random.next() * total;
    return weights.find(([, weight]) => {
      left -= weight;
      return left < 0;
    })?.[0]();
  };
  for (let move = 0; move < MOVES * (1 + NEIGHBOURS_SHARE * (casts.length - 1)); move++) {
    while (!anyMove());
    await steps(w, random.below(2 * burst));
  }

  clock.faultOdds = 0;
  w.down.clear();
  await steps(w);
  w.troubles.length = 0;
}

/** Reports that race may be put in the wrong order. One run of the head must mend that, whatever comes late after it. */
async function closingRun(w, cast, { deliverMessage, tick }) {
  const { team, repo, unsent, sendReport, queueRun, askAboutOldFailures } = cast;
  const sendAll = async () => {
    for (; unsent.length > 0; w.clock.now += MINUTE) while (sendReport()) await steps(w);
    for (let passes = 0; team.referee.queuedRuns.size > 0; passes++) {
      assert(passes < 60, 'a run never leaves the queue');
      if (passes > 0) await nextPass(w, tick);
      while (deliverMessage()) await steps(w);
    }
  };
  await sendAll();
  const { hasAncestry, head } = repo;
  const closing = hasAncestry && head ? queueRun(head, 'whole') : undefined;
  await sendAll();
  for (const base of repo.lastFew()) askAboutOldFailures(base, closing?.check);
  await steps(w);
  if (closing && head.parent) queueRun(head.parent, 'whole', closing.check);
  return closing;
}

async function comeToRest(w, casts, { deliverMessage, tick }) {
  const isBusy = ({ unsent, team }) => unsent.length > 0 || team.runs.some((run) => run.alive);
  const owesSweep = ({ team }) => {
    const { workUntil, sweep } = JSON.parse(w.store.peek({ pk: 'agenda', sk: team.project.name })?.data ?? '{}');
    return workUntil > sweep?.at;
  };
  const anyMove = () =>
    casts.some((cast) => cast.sendReport()) || deliverMessage() || casts.some((cast) => cast.work());
  for (let quiet = 0, passes = 0; quiet < 2; passes++) {
    assert(passes < 60, 'the service never comes to rest');
    while (anyMove()) await steps(w);
    await nextPass(w, tick);
    quiet = w.messages.length > 0 || casts.some(isBusy) || casts.some(owesSweep) ? 0 : quiet + 1;
  }
  assert.deepEqual(w.troubles, [], 'the service logged errors with no fault to cause them');
}

async function play(w, seed) {
  const casts = w.teams.map((team) => actors(w, team));
  if (seed % 3 === 0) w.teams[0].pullRequests = pullRequests(w, w.teams[0]);

  const shared = host(w);
  await storm(w, casts, shared);
  const closingRuns = new Map();
  for (const cast of casts) closingRuns.set(cast.team, await closingRun(w, cast, shared));
  await comeToRest(w, casts, shared);
  for (const [team, closing] of closingRuns) {
    // The stored tracker does not follow what other projects spend, so its reasons may be behind.
    if (w.settings.totalPerDayUsd !== undefined) {
      team.start('status', async (service) => Object.assign(team, { overview: await overview(service, team.project) }));
      await steps(w);
    }
    await team.referee.atRest(closing);
    await team.pullRequests?.atRest();
  }
  return w.coverage;
}

/** Plays one seed: a storm of work and faults, then calm. Throws at the first broken promise. */
export async function simulate(seed, options) {
  const [{ files }, { limit }] = [PIECE, PAGE];
  // With limits this low, a run of four files goes through the queue, and four rows are read in pages.
  if (seed % 10 === 0) PIECE.files = 2;
  if (seed % 5 === 0) PAGE.limit = 1 + (Math.floor(seed / 25) % 3);
  try {
    return await play(world(seed, options), seed);
  } finally {
    [PIECE.files, PAGE.limit] = [files, limit];
  }
}

/** Plays the seeds from 1, and returns every state that any of them reached. */
export async function simulateUpTo(last) {
  const reached = new Set();
  for (let seed = 1; seed <= last; seed++) {
    const coverage = await simulate(seed).catch((cause) => {
      throw new Error(`Replay it with: npm run simulate -- ${seed}`, { cause });
    });
    for (const state of coverage) reached.add(state);
  }
  return reached;
}
