import type { FileView, Overview } from '../../lib/protocol/answers.ts';
import { checkPath } from '../../lib/protocol/failure.ts';

export const NOW = Date.parse('2026-03-17T14:30:00Z');
export const ago = (minutes) => new Date(NOW - minutes * 60_000).toISOString();
const DAY = 24 * 60;

const ACTIONS = {
  'awaiting-approval': ['approve', 'reject', 'dismiss', 'mute'],
  'needs-decision': ['accept', 'retry', 'mute'],
  'handed-back': ['mute', 'retry'],
  'gave-up': ['mute', 'retry'],
  stalled: ['mute', 'retry'],
  dismissed: ['mute', 'retry'],
  muted: ['unmute'],
  resolved: [],
};

/** A file with one failing test, unless `changes` says otherwise. Its failures need no `file`. */
export function fileView(file, status, changes = {}): FileView {
  const failures = (changes.failures ?? [{ name: 'adds', message: 'expected 3 to be 4' }]).map((failure) => ({
    kind: 'test',
    file,
    ...failure,
  }));
  return {
    file,
    status,
    seen: 3,
    failureCount: failures.length,
    checks: [{ check: 'unit', seen: changes.seen ?? 3, runs: ['4811', '4815', '4822'], reportedAt: ago(12) }],
    reason: `It is ${status}.`,
    actions: ACTIONS[status] ?? ['mute'],
    since: ago(30),
    firstSeen: ago(DAY),
    spentUsd: 0,
    rounds: [],
    history: [{ at: ago(DAY), what: 'Confirmed by 3 runs' }],
    ...changes,
    failures,
  };
}

export const overview = (changes = {}): Overview => ({
  project: 'sample/shop',
  builtAt: ago(0),
  reconciledAt: ago(1),
  reconcileEveryMs: 300_000,
  reportedAt: ago(12),
  enabled: true,
  mode: 'ask',
  paused: false,
  confirmCount: 3,
  slots: { used: 0, limit: 3 },
  budget: { spentTodayUsd: 0, reservedTodayUsd: 0, perJobUsd: 2, perFileUsd: 10, perDayUsd: 30 },
  days: Array.from({ length: 30 }, (_, index) => ({ day: ago((29 - index) * DAY).slice(0, 10), spentUsd: 0 })),
  landed: [],
  files: [],
  flaky: [],
  redChecks: [],
  pulls: [],
  ...changes,
});

const OPEN_BY_DAY = '26 27 27 29 28 25 23 23 24 21 19 19 18 20 22 19 16 15 15 14 12 13 13 11 10 10 12 11 9 9'.split(
  ' ',
);

const round = (outcome, headBefore, headAfter, changes) => ({
  job: `job-${headAfter}`,
  outcome,
  headBefore,
  headAfter,
  failure: 'rounds half a cent up: expected 10.04 to be 10.05',
  engine: 'deepseek-flash',
  costUsd: 0.42,
  ...changes,
});

/** An invented project on a busy day, with a file in every section. */
export const busyProject = (): Overview =>
  overview({
    slots: { used: 2, limit: 2 },
    budget: { spentTodayUsd: 3.18, reservedTodayUsd: 4, perJobUsd: 2, perFileUsd: 10, perDayUsd: 30 },
    days: overview().days.map(({ day }, index) => ({
      day,
      openFiles: Number(OPEN_BY_DAY[index]),
      spentUsd: index === 29 ? 3.18 : ((index * 37) % 11) * (index % 7 > 4 ? 0.05 : 0.37),
    })),
    landed: Array.from({ length: 41 }, (_, index) => ({
      file: `src/landed-${index}.ts`,
      at: ago(index * 900),
      costUsd: 0.8,
      tookMs: (27 + index) * 60_000,
      held: index % 20 !== 7,
    })),
    files: [
      fileView('src/checkout/tax.test.ts', 'handed-back', {
        reason: 'The fix was dropped twice for the same failure, so the rule “repeated” stopped it.',
        failures: [
          { name: 'tax > rounds half a cent up', message: 'AssertionError: expected 10.04 to be 10.05', line: 48 },
          { name: 'tax > exempts gift cards', message: 'AssertionError: expected 1.9 to be 0', line: 73 },
        ],
        since: ago(190),
        spentUsd: 0.84,
        branch: 'master-debt/tax-test-5d1c',
        pullRequest: 'https://example.com/sample/shop/pull/412',
        rounds: [round('fixed', '9f2c41d', 'b70e3a2'), round('fixed', 'b70e3a2', '41aa9c0', { rule: 'repeated' })],
        history: [
          { at: ago(420), what: 'Confirmed by 3 runs' },
          { at: ago(395), what: 'Approved', by: 'on-call' },
          { at: ago(190), what: 'Handed back' },
        ],
      }),
      fileView('services/search/test_ranking.py', 'awaiting-approval', {
        reason: 'Confirmed by 3 runs. A fixer starts once someone approves.',
        since: ago(25),
      }),
      fileView('src/cart/coupon.ts', 'fixing', {
        reason: 'A fixer is working on it.',
        failures: [{ kind: 'type', name: 'TS2345', message: "Argument of type 'string' is not a 'number'.", line: 31 }],
        owner: 'nightly',
        since: ago(6),
      }),
      fileView('src/orders/refund.test.ts', 'fixing', {
        reason: 'Round 2: the fix conflicts with main.',
        since: ago(2),
        spentUsd: 0.37,
      }),
      fileView('src/account/address-form.tsx', 'queued', {
        reason: 'All 2 fixer slots are in use.',
        failures: [17, 52, 90].map((line) => ({ kind: 'lint', name: 'no-unused-vars', message: 'Never used.', line })),
        since: ago(14),
      }),
      fileView('src/catalog/price.test.ts', 'ready', {
        reason: 'The fix passes its checks and waits to be merged.',
        pullRequest: 'https://example.com/sample/shop/pull/418',
        since: ago(52),
        spentUsd: 0.29,
      }),
      fileView('src/shipping/rates.test.ts', 'watching', { seen: 2, reason: 'One more run must report it.' }),
      fileView('src/shipping/labels.test.ts', 'watching', { seen: 1, reason: 'Two more runs must report it.' }),
      fileView('src/legacy/export.test.ts', 'muted', { reason: 'A person muted it.', since: ago(4 * DAY) }),
      fileView('src/cart/totals.test.ts', 'resolved', {
        reason: 'Its fix landed.',
        failures: [],
        pastFailures: [{ kind: 'test', file: 'src/cart/totals.test.ts', name: 'totals > sums the lines' }],
        since: ago(DAY),
        spentUsd: 0.51,
      }),
    ],
  });

/** The busy project with `size` files, each one of its own under another name. */
export function largeProject(size): Overview {
  const { files, ...rest } = busyProject();
  const copyOf = (index) => {
    const model = files[index % files.length];
    return fileView(`packages/p${index}/${model.file}`, model.status, {
      ...model,
      file: `packages/p${index}/${model.file}`,
      failures: model.failures.map((failure) => ({ ...failure, name: `${failure.name} #${index}` })),
    });
  };
  return { ...rest, files: Array.from({ length: size }, (_, index) => copyOf(index)) };
}

const CULPRIT = { sha: '9f2c41d7be', subject: 'Round prices once, at checkout', author: 'a teammate' };

const PROOF = {
  steps: [
    { step: 'The debt', result: 'Gone, with every test still running' },
    { step: 'Everything else', result: 'unit and lint pass as on main' },
    { step: 'The old tests', result: 'They pass on the fixed code' },
    { step: 'Varied tests', result: '6 of 6 behave as they did before the culprit' },
  ],
  doubts: [],
};

/** An invented project with one of each thing that is more than a lone file. */
export function variedProject(): Overview {
  const task = (file) =>
    fileView(file, 'ready', {
      task: 'rounding',
      reason: 'The fix is waiting to be merged.',
      owners: ['@sample/checkout'],
      culprit: CULPRIT,
      proof: PROOF,
      pullRequest: 'https://example.com/sample/shop/pull/421',
      spentUsd: 0.31,
    });
  const pull = (branch, status, reason) => ({
    branch,
    status,
    reason,
    since: ago(8),
    spentUsd: 0,
    rounds: [],
    history: [],
  });
  const { files, ...busy } = busyProject();
  return {
    ...busy,
    files: [
      ...['invoice', 'receipt', 'summary'].map((name) => task(`src/checkout/${name}.test.ts`)),
      fileView('src/shipping/free.test.ts', 'needs-decision', {
        reason: 'Was free shipping meant to start at $60? The fix changes the test to say so.',
        owners: ['@sample/shipping'],
        culprit: { ...CULPRIT, sha: '41aa9c0e55', subject: 'Update the shipping table' },
        proof: {
          steps: [],
          doubts: [{ rule: 'old-tests', message: 'The test as it was still fails on the fixed code.' }],
        },
        pullRequest: 'https://example.com/sample/shop/pull/423',
        since: ago(41),
        spentUsd: 0.22,
      }),
      fileView(checkPath('e2e browser'), 'awaiting-approval', {
        reason: 'Waiting for a person to approve a fixer, which reserves $2.00.',
        failures: [{ kind: 'build', name: 'exit code 124', message: 'Timed out waiting for port 3000' }],
      }),
      ...files.filter(({ status }) => ['fixing', 'watching'].includes(status)),
    ],
    pulls: [
      pull('vouchers', 'ready', 'It is waiting to be merged. If it is dropped, a fixer goes to it.'),
      pull('new-search', 'handed-back', 'The same failure came back.'),
    ],
    flaky: [
      { file: 'src/search/index.test.ts', name: 'finds a product as it is added', failed: 2, runs: 40 },
      { file: 'src/session/expiry.test.ts', name: 'logs out after an hour', failed: 6, runs: 40 },
    ],
  };
}
