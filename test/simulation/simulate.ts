import assert from 'node:assert/strict';
import { actors } from './actors.ts';
import { pullRequests } from './pull-requests.ts';
import { world } from './world.ts';

const MOVES = 70;
const MINUTE = 60_000;

/** Plays one seed: a storm of work and faults, then calm. Throws at the first broken promise. */
export async function simulate(seed, options) {
  const w = world(seed, options);
  const { random, clock } = w;
  const cast = actors(w);
  if (seed % 3 === 0) w.pullRequests = pullRequests(w);
  const { ciRun, sendReport, work, person, mergeGate, deliverMessage, deliverEvent, tick, outage } = cast;
  const steps = async (most) => {
    for (let count = 0; count < most && (await clock.step()); count++);
  };

  clock.faultOdds = random.pick([0, 0.005, 0.02, 0.05]);
  w.faulty = clock.faultOdds > 0;
  const burst = random.pick([4, 15, 60]);
  const wait = () => {
    clock.now += random.pick([1, 1, 6, 12, 25, 70]) * MINUTE;
    w.sleptUntil = clock.now;
    return tick();
  };
  const weights = [
    [ciRun, 4],
    [sendReport, 14],
    [deliverMessage, 12],
    [work, 9],
    [deliverEvent, 4],
    [person, 2],
    [mergeGate, 6],
    [tick, 0.4],
    [wait, 0.8],
    [outage, w.faulty ? 0.5 : 0],
    [w.pullRequests?.author, w.pullRequests ? 8 : 0],
  ];
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  const anyMove = () => {
    let left = random.next() * total;
    return weights.find(([, weight]) => {
      left -= weight;
      return left < 0;
    })?.[0]();
  };
  for (let move = 0; move < MOVES; move++) {
    while (!anyMove());
    await steps(random.below(2 * burst));
  }

  clock.faultOdds = 0;
  w.down.clear();
  await steps(Number.POSITIVE_INFINITY);
  w.troubles.length = 0;
  const sendAll = async () => {
    for (; cast.unsent.length > 0; clock.now += MINUTE) while (sendReport()) await steps(Number.POSITIVE_INFINITY);
  };
  await sendAll();

  // Reports that race may be put in the wrong order. One run of the head must mend that, whatever comes late after it.
  const { hasAncestry, head } = cast.repo;
  const closing = hasAncestry && head ? cast.queueRun(head, 'whole') : undefined;
  await sendAll();
  for (const base of cast.repo.lastFew()) cast.askAboutOldFailures(base, closing?.check);
  await steps(Number.POSITIVE_INFINITY);
  if (closing && head.parent) cast.queueRun(head.parent, 'whole', closing.check);

  const isBusy = () => cast.unsent.length + w.messages.length > 0 || w.runs.some((run) => run.alive);
  for (let quiet = 0, passes = 0; quiet < 2; passes++) {
    assert(passes < 60, 'the service never comes to rest');
    while (sendReport() || deliverMessage() || work()) await steps(Number.POSITIVE_INFINITY);
    clock.now += 11 * MINUTE;
    tick();
    await steps(Number.POSITIVE_INFINITY);
    quiet = isBusy() ? 0 : quiet + 1;
  }
  assert.deepEqual(w.troubles, [], 'the service logged errors with no fault to cause them');
  await w.referee.atRest(closing);
  await w.pullRequests?.atRest();
  return w.referee.coverage;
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
