import { ledgerOn } from '../../lib/adapters/ledger/index.ts';
import { projectsOf, settingsSchema } from '../../lib/protocol/settings.ts';
import { memoryStore } from '../support/memory-store.ts';
import { referee } from './referee.ts';
import { Fault, scheduler, seeded } from './scheduler.ts';

function settingsFrom(random) {
  return settingsSchema.parse({
    enabled: true,
    mode: random.pick(['auto', 'auto', 'ask']),
    maxInFlight: random.pick([1, 2, 3]),
    maxOpenCards: random.pick([1, 3]),
    maxOpenFixes: random.pick([1, 10]),
    runsPerMinute: random.pick([3, 100, 100]),
    budget: {
      perJobUsd: 2,
      perPullRequestUsd: 4,
      perFileUsd: random.pick([4, 10]),
      perDayUsd: random.pick([4, 7, 30]),
    },
    timing: { stallAfter: '1h', reofferAfter: '30m', pruneAfter: random.pick(['20m', '7d', '7d']) },
    projects: { shop: { runner: { type: 'command', argv: ['fix'] }, slack: { channel: 'C', approvers: ['U'] } } },
  });
}

/** The limits that the ledger's rows guard, each lifted behind the referee's back. */
export const LIMITS_LIFTED = {
  'the cap': () => ({ maxInFlight: 99 }),
  'the daily budget': ({ budget }) => ({ budget: { ...budget, perDayUsd: 999 } }),
  'the file budget': ({ budget }) => ({ budget: { ...budget, perFileUsd: 999 } }),
  'the three runs': () => ({ confirmCount: 1 }),
  'the approval': () => ({ mode: 'auto' }),
};

/** Everything outside the service. `without` names a limit, a write whose condition the store then ignores, or a fact that reports then get wrong. */
export function world(seed, { without, trace } = {}) {
  const random = seeded(seed);
  const clock = scheduler(random, trace);
  const settings = settingsFrom(random);
  const [agreed] = projectsOf(settings);
  const projects = [{ ...agreed, ...LIMITS_LIFTED[without]?.(agreed) }];
  const store = memoryStore();
  let ids = 0;
  const newId = () => (++ids).toString(16).padStart(8, '0');

  const w = {
    random,
    clock,
    store,
    without,
    project: projects[0],
    /** Dispatched runs: `{job, alive, worker…}`. */
    runs: [],
    messages: [],
    events: [],
    cards: new Map(),
    /** What the forge says of each branch. */
    pulls: new Map(),
    down: new Set(),
    troubles: [],
    /** When the clock last leapt ahead, stalling every process that was under way. */
    sleptUntil: 0,
  };
  w.referee = referee(w, agreed);

  const kindOf = ({ pk }) => pk.split('#')[0];
  const expectation = (operation, key, expected) =>
    without === `${operation} ${kindOf(key)}` ? store.peek(key)?.version : expected;
  const watched = async (key, write) => {
    const before = store.peek(key);
    const held = await write();
    if (held) w.referee.onWrite(kindOf(key), before, store.peek(key));
    return held;
  };

  /** Lost, doubled or late, while faults are on. */
  const post = (list, item, delayMs = 0) => {
    const faulty = clock.faultOdds > 0 && random.chance(0.15);
    for (let copies = faulty ? random.below(3) : 1; copies > 0; copies--) {
      list.push({ item, dueAt: clock.now + delayMs + (faulty ? random.below(900_000) : 0) });
    }
  };

  /** The ports of one process. */
  w.serviceFor = (call) => {
    const outside = (system, what, effect) =>
      call(`${system} ${what}`, () => {
        if (w.down.has(system)) throw new Fault(`${system} is down`);
        return effect();
      });
    const now = () => clock.now;
    const log = {
      info() {},
      warn() {},
      count() {},
      error(message, fields) {
        if (message === 'Fixers cannot start') w.referee.coverage.add('runner down');
        else w.troubles.push(`${message}: ${fields?.cause}`);
      },
    };
    const slowStore = {
      get: (key) => call(`get ${key.pk}`, () => store.get(key)),
      getMany: async (keys) => (keys.length === 0 ? [] : call(`get ${keys[0].pk}`, () => store.getMany(keys))),
      query: (pk, range) => call(`query ${pk}`, () => store.query(pk, range)),
      put: (item, expected) =>
        call(`put ${item.pk} ${item.sk}`, () =>
          watched(item, () => store.put(item, expectation('put', item, expected))),
        ),
      delete: (key, expected) =>
        call(`delete ${key.pk} ${key.sk}`, () =>
          watched(key, () => store.delete(key, expectation('delete', key, expected))),
        ),
      addToSet: (key, member, limit, expiresAt) =>
        call('admit', () =>
          watched(key, () => store.addToSet(key, member, without === 'add rate' ? 1e9 : limit, expiresAt)),
        ),
    };
    const runner = {
      start: ({ id }) =>
        outside('github', 'dispatch', () => {
          w.referee.onDispatch(id);
          const copies = clock.faultOdds > 0 && random.chance(0.2) ? 2 : 1;
          for (let copy = 0; copy < copies; copy++) w.runs.push({ job: id, worker: newId(), alive: true });
          return { handle: id };
        }),
      isAlive: ({ job }) => outside('github', 'is alive', () => w.runs.some((run) => run.job === job && run.alive)),
      cancel: ({ job }) =>
        outside('github', 'cancel', () => {
          for (const run of w.runs) if (run.job === job) run.alive = false;
        }),
    };
    const forge = {
      inspect: ({ branch }) => outside('github', 'inspect', () => w.pulls.get(branch) ?? { state: 'closed' }),
      putBack: () => outside('github', 'put back', () => true),
      comment: () => outside('github', 'comment', () => {}),
      setDraft: () => outside('github', 'set draft', () => {}),
      retire: ({ branch }) => outside('github', 'retire', () => void w.pulls.delete(branch)),
    };
    const show = (card, { task, view }) =>
      w.cards.set(card, { task, status: view?.status, files: view?.files.map(({ file }) => file) });
    const chat = {
      post: (notice) =>
        outside('slack', 'post', () => {
          const card = newId();
          w.referee.onCard(notice);
          show(card, notice);
          return card;
        }),
      edit: (card, notice) => outside('slack', 'edit', () => void show(card, notice)),
      alert: () => outside('slack', 'alert', () => {}),
      say: () => outside('slack', 'say', () => {}),
    };
    return {
      settings,
      projects,
      ledger: ledgerOn({ store: slowStore, log, now, newId, jitter: async () => {} }),
      queue: { send: (message, delayMs) => call(`send ${message.type}`, () => post(w.messages, message, delayMs)) },
      bus: {
        publish: (events) =>
          call('publish', () => {
            w.referee.onEvents(events);
            for (const event of events) if (event.type === 'task-changed') post(w.events, event);
          }),
      },
      log,
      now,
      newId,
      secrets: async () => ({ signingKey: 'key' }),
      publicUrl: 'http://127.0.0.1',
      chat,
      trackers: { save: async (overview) => void Object.assign(w, { overview }) },
      runnerFor: () => runner,
      forgeFor: async () => w.pullRequests?.forge(forge, outside) ?? forge,
    };
  };

  w.start = (name, work, onEnd) => clock.start(name, (call) => work(w.serviceFor(call)), onEnd);
  return w;
}
