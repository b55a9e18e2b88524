import { settingsSchema } from '../../lib/protocol/settings.ts';

const PROJECT = { runner: { type: 'command', argv: ['fix'] }, slack: { channel: 'C', approvers: ['U'] } };

/** The others get fewer moves than the first, so they need fewer runs to get as far as spending. */
const NEIGHBOUR = { ...PROJECT, mode: 'auto', confirmCount: 1 };

/** One name begins with another, which a careless key would confuse. */
const LINE_UPS = [
  { shop: PROJECT },
  { shop: PROJECT },
  { shop: PROJECT, 'shop-eu': NEIGHBOUR },
  { shop: PROJECT, 'shop-eu': NEIGHBOUR },
  { shop: PROJECT, 'shop-eu': NEIGHBOUR, blog: NEIGHBOUR },
];

export function settingsFrom(random) {
  const projects = random.pick(LINE_UPS);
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
    totalPerDayUsd: 'shop-eu' in projects ? random.pick([undefined, 3, 6]) : undefined,
    timing: { stallAfter: '1h', reofferAfter: '30m', pruneAfter: random.pick(['20m', '7d', '7d']) },
    projects,
  });
}

/** The limits that the ledger's rows guard, each lifted behind the referee's back. */
export const LIMITS_LIFTED = {
  'the cap': () => ({ maxInFlight: 99 }),
  'the daily budget': ({ budget }) => ({ budget: { ...budget, perDayUsd: 999 } }),
  'the file budget': ({ budget }) => ({ budget: { ...budget, perFileUsd: 999 } }),
  'the budget of all projects': () => ({ totalPerDayUsd: undefined }),
  'the three runs': () => ({ confirmCount: 1 }),
  'the approval': () => ({ mode: 'auto' }),
};
