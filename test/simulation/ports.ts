import assert from 'node:assert/strict';
import { ledgerOn } from '../../lib/adapters/ledger/index.ts';
import { Fault } from './scheduler.ts';

/** The store as one process sees it. Each write that holds is shown to the referee of the row's project. */
function storeOf(w, call, servedTeam) {
  const { store, without } = w;
  const expectation = (operation, key, expected) =>
    without === `${operation} ${key.pk.split('#')[0]}` ? store.peek(key)?.version : expected;

  async function watched(key, write) {
    const before = store.peek(key);
    if (!(await write())) return false;
    const [kind, ...names] = [...key.pk.split('#'), key.sk];
    const team = w.teams.find(({ project }) => names.includes(project.name));
    assert(team && team === (servedTeam ?? team), `${key.pk} ${key.sk} was written for another project`);
    team.referee.onWrite(kind, before, store.peek(key));
    return true;
  }

  return {
    get: (key) => call(`get ${key.pk}`, () => store.get(key)),
    getMany: async (keys) => (keys.length === 0 ? [] : call(`get ${keys[0].pk}`, () => store.getMany(keys))),
    query: (pk, range) => call(`query ${pk}`, () => store.query(pk, range)),
    put: (item, expected) =>
      call(`put ${item.pk} ${item.sk}`, () => watched(item, () => store.put(item, expectation('put', item, expected)))),
    delete: (key, expected) =>
      call(`delete ${key.pk} ${key.sk}`, () =>
        watched(key, () => store.delete(key, expectation('delete', key, expected))),
      ),
    addToSet: (key, member, limit, expiresAt) =>
      call(`add ${key.pk}`, () =>
        watched(key, () => store.addToSet(key, member, without === 'add rate' ? 1e9 : limit, expiresAt)),
      ),
  };
}

function runnerOf({ random, clock, newId }, { referee, runs }, outside) {
  return {
    start: ({ id }) =>
      outside('github', 'dispatch', () => {
        referee.onDispatch(id);
        const copies = clock.faultOdds > 0 && random.chance(0.2) ? 2 : 1;
        for (let copy = 0; copy < copies; copy++) runs.push({ job: id, worker: newId(), alive: true });
        return { handle: id };
      }),
    isAlive: ({ job }) => outside('github', 'is alive', () => runs.some((run) => run.job === job && run.alive)),
    cancel: ({ job }) =>
      outside('github', 'cancel', () => {
        for (const run of runs) if (run.job === job) run.alive = false;
      }),
  };
}

function forgeOf({ pulls, pullRequests }, outside) {
  const fixes = {
    inspect: ({ branch }) => outside('github', 'inspect', () => pulls.get(branch) ?? { state: 'closed' }),
    putBack: () => outside('github', 'put back', () => true),
    comment: () => outside('github', 'comment', () => {}),
    setDraft: () => outside('github', 'set draft', () => {}),
    retire: ({ branch }) => outside('github', 'retire', () => void pulls.delete(branch)),
  };
  return pullRequests?.forge(fixes, outside) ?? fixes;
}

function chatOf(w, outside) {
  const show = (card, { project, task, view }) =>
    w.teamOf(project.name).cards.set(card, { task, status: view?.status, files: view?.files.map(({ file }) => file) });
  return {
    post: (notice) =>
      outside('slack', 'post', () => {
        const card = w.newId();
        w.teamOf(notice.project.name).referee.onCard(notice);
        show(card, notice);
        return card;
      }),
    edit: (card, notice) =>
      outside('slack', 'edit', () => {
        if (!notice.view || notice.view.status === 'resolved')
          w.teamOf(notice.project.name).referee.onCardClosed(notice);
        show(card, notice);
      }),
    alert: () => outside('slack', 'alert', () => {}),
    say: () => outside('slack', 'say', () => {}),
  };
}

/** The service as one process sees it. Whatever leaves the process goes through `call`, and so waits for its turn. */
export function portsOf(w, call, servedTeam) {
  const { random, clock, newId } = w;
  const outside = (system, what, effect) =>
    call(`${system} ${what}`, () => {
      if (w.down.has(system)) throw new Fault(`${system} is down`);
      return effect();
    });

  /** Lost, doubled or late, while faults are on. */
  function post(list, item, delayMs = 0) {
    const faulty = clock.faultOdds > 0 && random.chance(0.15);
    for (let copies = faulty ? random.below(3) : 1; copies > 0; copies--) {
      list.push({ item, dueAt: clock.now + delayMs + (faulty ? random.below(900_000) : 0) });
    }
  }

  function publish(events) {
    for (const event of events) {
      w.teamOf(event.project).referee.onEvent(event);
      if (event.type === 'task-changed') post(w.events, event);
    }
  }

  const now = () => clock.now;
  const log = {
    info() {},
    warn() {},
    count() {},
    error(message, fields) {
      if (message === 'Fixers cannot start') w.coverage.add('runner down');
      else w.troubles.push(`${message}: ${fields?.cause}`);
    },
  };
  const ledger = ledgerOn({ store: storeOf(w, call, servedTeam), log, now, newId, jitter: async () => {} });
  const { evidence } = ledger;
  if (w.without === 'the project of evidence') ledger.evidence = (_, check) => evidence('shop', check);

  return {
    settings: w.settings,
    projects: w.projects,
    ledger,
    queue: { send: (message, delayMs) => call(`send ${message.type}`, () => post(w.messages, message, delayMs)) },
    bus: { publish: (events) => call('publish', () => publish(events)) },
    log,
    now,
    newId,
    secrets: async () => ({ signingKey: 'key' }),
    publicUrl: 'http://127.0.0.1',
    chat: chatOf(w, outside),
    trackers: { save: async (overview) => void Object.assign(w.teamOf(overview.project), { overview }) },
    runnerFor: ({ name }) => runnerOf(w, w.teamOf(name), outside),
    forgeFor: async ({ name }) => forgeOf(w.teamOf(name), outside),
  };
}
