import assert from 'node:assert/strict';
import { projectsOf } from '../../lib/protocol/settings.ts';
import { memoryStore } from '../support/memory-store.ts';
import { portsOf } from './ports.ts';
import { referee } from './referee.ts';
import { scheduler, seeded } from './scheduler.ts';
import { LIMITS_LIFTED, settingsFrom } from './settings.ts';

/**
 * Everything outside the service. `without` names what is broken on purpose: a limit, a write whose condition the store
 * then ignores, or a fact that reports then get wrong.
 */
export function world(seed, { without, trace } = {}) {
  const random = seeded(seed);
  const clock = scheduler(random, trace);
  const settings = settingsFrom(random);
  let ids = 0;

  const w = {
    random,
    clock,
    settings,
    without,
    store: memoryStore(),
    newId: () => (++ids).toString(16).padStart(8, '0'),
    messages: [],
    events: [],
    down: new Set(),
    troubles: [],
    /** The states that this seed has reached. */
    coverage: new Set(),
    /** Starts a process of the service. One that has a `team` works for that team's project alone. */
    start: (name, work, onEnd, team) => clock.start(name, (call) => work(portsOf(w, call, team)), onEnd),

    teamOf(name) {
      const team = w.teams.find(({ project }) => project.name === name);
      return team ?? assert.fail(`there is no project ${name}`);
    },
  };

  /** A team is one project with its CI, fixers and people. All use the same names for files, runs and commits. */
  w.teams = projectsOf(settings).map((agreed) => {
    const team = {
      project: { ...agreed, ...LIMITS_LIFTED[without]?.(agreed) },
      /** Dispatched runs: `{job, alive, worker…}`. */
      runs: [],
      cards: new Map(),
      /** What the forge says of each branch. */
      pulls: new Map(),
      start: (name, work, onEnd) => w.start(`${agreed.name} ${name}`, work, onEnd, team),
    };
    return Object.assign(team, { referee: referee(w, team, agreed) });
  });
  w.projects = w.teams.map(({ project }) => project);
  return w;
}
