import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { fileText, trackerText } from '../../lib/cli/operate/status-text.ts';
import { STATUSES } from '../../lib/protocol/answers.ts';
import { renderTracker } from '../../lib/tracker/index.ts';
import { commandLine } from '../../lib/tracker/words.ts';
import { ago, busyProject, fileView, overview, variedProject } from '../support/sample-overview.ts';

const DAY = 24 * 60;
const viewOf = (input) => JSON.parse(renderTracker(input, 'json'));
const filesOf = (...files) => viewOf(overview({ files })).sections.flatMap(({ rows }) => rows.map(({ file }) => file));

describe('the order', () => {
  test('puts what needs a person first, and has a place for every status', () => {
    const { sections } = viewOf(overview({ files: STATUSES.map((status) => fileView(status, status)) }));
    expect(sections.map(({ id, rows }) => [id, rows.map(({ file }) => file).join(' ')])).toEqual([
      ['attention', 'gave-up handed-back needs-decision stalled awaiting-approval'],
      ['ready', 'ready'],
      ['fixing', 'fixing'],
      ['queued', 'queued'],
      ['watching', 'watching'],
      ['aside', 'dismissed muted'],
      ['resolved', 'resolved'],
    ]);
  });

  test('lists the longest wait first, and the nearest to being confirmed', () => {
    expect(
      filesOf(
        fileView('a', 'queued', { since: ago(1) }),
        fileView('b', 'queued', { since: ago(9) }),
        fileView('c', 'watching', { seen: 1 }),
        fileView('d', 'watching', { seen: 2 }),
      ),
    ).toEqual(['b', 'a', 'd', 'c']);
  });

  test('keeps resolved files for a week, newest first', () => {
    const resolved = (days) => fileView(`${days} days`, 'resolved', { since: ago(days * DAY) });
    expect(filesOf(resolved(8), resolved(6), resolved(1))).toEqual(['1 days', '6 days']);
  });
});

describe('what is more than a lone file', () => {
  const view = viewOf(variedProject());
  const rowsIn = (id) => view.sections.find((section) => section.id === id).rows;

  test('a task is one row, and its cost is counted once', () => {
    expect(rowsIn('ready')).toMatchObject([{ size: 3, spentUsd: 0.31, owners: ['@sample/checkout'], failureCount: 3 }]);
    expect(view.headline).toBe('1 file, 1 check and 1 pull request need a person, and 1 fix waits to be merged');
  });

  test('each comes with the commands that fit it', () => {
    const commands = ({ title, actions }) => [
      title,
      ...actions.slice(0, 2).map(({ command }) => command.replace(' --project sample/shop', '')),
    ];
    expect([...rowsIn('attention'), ...rowsIn('pulls')].map(commands)).toEqual([
      [
        'src/shipping/free.test.ts',
        'master-debt accept src/shipping/free.test.ts',
        "master-debt retry src/shipping/free.test.ts --note 'your answer'",
      ],
      ['new-search', 'master-debt land new-search', 'master-debt unland new-search'],
      ['e2e browser', "master-debt approve '(check)/e2e%20browser'", "master-debt reject '(check)/e2e%20browser'"],
      ['vouchers', 'master-debt unland vouchers'],
    ]);
  });

  test('the flakiest test comes first', () => {
    expect(view.flaky.tests.map(({ failed }) => failed)).toEqual([6, 2]);
  });

  test.each([
    ['the page', () => renderTracker(variedProject(), 'html')],
    ['Markdown', () => renderTracker(variedProject(), 'md')],
    ['the terminal', () => trackerText(view) + fileText(rowsIn('ready')[0], false)],
  ])('%s shows it all', (_, render) => {
    const parts = [
      'receipt.test.ts',
      'Round prices once',
      '6 of 6',
      'still fails',
      'e2e browser',
      'vouchers',
      '6 of 40',
    ];
    expect(parts.filter((part) => !render().includes(part))).toEqual([]);
  });
});

describe('the figures', () => {
  const fix = (tookMs, held) => ({ file: 'a', at: ago(5), costUsd: 1, tookMs, held });

  test('charge failed attempts to the fixes that landed', () => {
    const days = [
      { day: '2026-03-16', spentUsd: 7 },
      { day: '2026-03-17', spentUsd: 3 },
    ];
    const landed = [fix(900, true), fix(100, false), fix(200, true), fix(300, true)];
    expect(viewOf(overview({ days, landed })).landed).toEqual({ count: 4, held: 3, costPerFixUsd: 2.5, medianMs: 250 });
  });

  test('claim no cost or time before a fix has landed', () => {
    expect(viewOf(overview()).landed).toEqual({ count: 0, held: 0 });
    expect(renderTracker(overview(), 'html')).not.toMatch(/NaN|undefined|Infinity/);
  });

  test('say so where the limit is one that other projects draw on', () => {
    const under = (totalPerDayUsd) => overview({ budget: { ...overview().budget, spentTodayUsd: 3, totalPerDayUsd } });
    for (const format of ['html', 'md'] as const) {
      expect(renderTracker(under(7), format)).toMatch(/7\.00 that all projects share/);
      expect(renderTracker(under(40), format)).not.toContain('all projects share');
    }
  });

  test('of each project agree with the sections, and one that never reported is not at work', () => {
    const files = [
      ...['a', 'b', 'c'].map((file) => fileView(file, 'stalled', { task: 'one' })),
      fileView('d', 'ready'),
    ];
    const both = [overview({ files }), overview({ project: 'sample/new', reportedAt: undefined })];
    const { headline, projects } = viewOf(both);
    expect(headline).toBe('3 files need a person, and 1 fix waits to be merged');
    expect(projects).toMatchObject([{ needAPerson: 3, fixesToMerge: 1 }, { halt: 'no report yet' }]);
    expect(renderTracker(both, 'html')).toContain('1 of 2 at work');
  });

  test('add up over several projects, and go stale with the oldest', () => {
    const view = viewOf([busyProject(), { ...busyProject(), project: 'sample/api', builtAt: ago(1), paused: true }]);
    expect(view).toMatchObject({ openFiles: 18, slots: { used: 4, limit: 4 }, staleAt: ago(-14) });
    expect(view.days.at(-1)).toEqual({ day: '2026-03-17', openFiles: 18, spentUsd: 6.36 });
    expect(view.notices).toMatchObject([{ command: 'master-debt resume --project sample/api' }]);
  });
});

test.each([
  [{ enabled: false }, '"enabled": true'],
  [{ paused: true }, 'Paused'],
  [{ trouble: 'The project row cannot be read.' }, 'cannot be read'],
  [{ reconciledAt: ago(16) }, 'No upkeep pass has run for 16 min'],
  [{ reportedAt: undefined }, 'has not reported'],
])('%o is said at the top', (changes, words) => {
  expect(viewOf(overview(changes)).notices).toMatchObject([{ text: expect.stringContaining(words) }]);
});

test('a project whose fixers cannot start is not said to need nobody', () => {
  const down = overview({ trouble: 'The runner is down.', files: [fileView('a.ts', 'queued')] });
  expect(viewOf(down).headline).toBe('The service has a fault');
  expect(viewOf([down, overview({ project: 'other', files: [fileView('b.ts', 'stalled')] })]).headline).toBe(
    '1 project has a fault, and 1 file needs a person',
  );
});

test('a doubted fix that was handed back shows its doubts and both answers', () => {
  const proof = { steps: [], doubts: [{ rule: 'old-tests', message: 'It changes the test.' }] };
  const files = [fileView('a.ts', 'handed-back', { proof, actions: ['accept', 'retry', 'mute'] })];
  expect(trackerText(viewOf(overview({ files })))).toMatch(/Doubt: It changes the test.*accept a\.ts.*retry a\.ts/s);
});

test('a project with no report is not called free of debt', () => {
  expect(viewOf(overview())).toMatchObject({ headline: 'No open debt', notices: [] });
  expect(viewOf(overview({ reportedAt: undefined })).headline).toBe('Waiting for the first report');
});

test('the command that unblocks a file comes first, and each says what it will do', () => {
  const [row] = viewOf(overview({ files: [fileView('a.ts', 'stalled')] })).sections[0].rows;
  expect(row.actions).toEqual([
    {
      command: 'master-debt retry a.ts --project sample/shop',
      effect: 'Gives it to a fixer again, which may spend $2.00.',
    },
    { command: 'master-debt mute a.ts --project sample/shop', effect: expect.stringContaining('never offers') },
  ]);
});

test('fixes that wait to be merged call for a person, and merged ones do not', () => {
  const ready = (name, more) => fileView(name, 'ready', more);
  expect(viewOf(overview({ files: [ready('a'), ready('b')] })).headline).toBe('2 fixes wait to be merged');
  const { headline, sections } = viewOf(overview({ files: [ready('a', { merged: true })] }));
  expect(headline).toBe('1 file in debt, and nothing needs a person');
  expect(sections).toMatchObject([{ id: 'merged', rows: [{ label: 'Merged' }] }]);
});

test('a muted file that passes is no debt', () => {
  const files = [fileView('passes', 'muted', { failures: [] }), fileView('fails', 'muted')];
  expect(viewOf(overview({ files })).openFiles).toBe(1);
});

test('a row speaks plainly of its failures, its cost and its history', () => {
  const file = fileView('a.ts', 'handed-back', {
    failures: Array.from({ length: 70 }, (_, line) => ({ kind: 'lint', name: 'semi', line })),
    spentUsd: 0.004,
    rounds: [{ job: 'j', outcome: 'handback', failure: 'semi' }],
    history: ['Became awaiting-approval', 'The fixer reported handback'].map((what) => ({ at: ago(1), what })),
  });
  const text = renderTracker(overview({ files: [file] }), 'html')
    .split('<main>')[1]
    .replace(/<[^>]*>/g, ' ');
  for (const words of ['70 lint errors', '$0.004', 'handed the work back']) expect(text).toContain(words);
  expect(text).not.toMatch(/handback|awaiting-approval/);
});

test.each(["it's a b.ts", '$(echo x)`echo y`;z', 'app/[id]/*.tsx', '~/é!.py', 'a\u202eb', '--help'])(
  'a shell reads the file name %s as one plain word',
  (file) => {
    const script = commandLine('a/b', 'mute', file).replace('master-debt', "printf '%s\\n'");
    const words = execFileSync('sh', ['-c', script], { encoding: 'utf8' }).trimEnd().split('\n');
    expect(words).toEqual(['mute', file === '--help' ? './--help' : file, '--project', 'a/b']);
  },
);
