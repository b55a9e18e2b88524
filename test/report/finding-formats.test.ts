import { describe, expect, test } from 'vitest';
import { brief, jsonLines, read } from './read.ts';

test('ESLint JSON counts errors, and an ignored file has not passed', async () => {
  const results = [
    { filePath: '/ci/a.js', messages: [{ ruleId: 'eqeqeq', severity: 2, message: 'Use ===', line: 3 }] },
    { filePath: '/ci/b.js', messages: [{ ruleId: 'semi', severity: 1, message: 'Missing' }] },
    { filePath: '/ci/c.js', messages: [{ severity: 1, message: 'File ignored by default.' }] },
  ];
  for (const document of [results, { results, metadata: {} }]) {
    const reading = await read(JSON.stringify(document), ['a.js', 'b.js', 'c.js']);
    expect([brief(reading), reading.passed]).toEqual([['a.js:3 | eqeqeq | Use ==='], ['b.js']]);
  }
  expect(await read('[]')).toMatchObject({ format: 'eslint-json', failures: [], incomplete: undefined });
});

test('Checkstyle', async () => {
  const errors = '<error line="2" severity="error" message="a &lt; b" source="Rule"/><error severity="warning"/>';
  expect(brief(await read(`<checkstyle><file name="A.java">${errors}</file></checkstyle>`, ['A.java']))).toEqual([
    'A.java:2 | Rule | a < b',
  ]);
});

describe('SARIF', () => {
  const locations = [
    { physicalLocation: { artifactLocation: { uri: 'a%20b.cs', uriBaseId: 'SRC' }, region: { startLine: 5 } } },
  ];
  const readRun = (run) => read(JSON.stringify({ runs: [run], version: '2.1.0' }), ['src/a b.cs', 'a b.cs']);
  const tool = {
    driver: {
      rules: [{ id: 'R1', defaultConfiguration: { level: 'error' }, messageStrings: { m: { text: 'Drop {0}' } } }],
    },
  };

  test("a result takes its rule's level and message, unless it is suppressed or gone", async () => {
    const result = { ruleIndex: 0, message: { id: 'm', arguments: ['x'] }, locations };
    const others = [
      { level: 'warning' },
      { suppressions: [{ kind: 'inSource' }] },
      { baselineState: 'absent' },
      { kind: 'pass' },
    ];
    const results = [result, ...others.map((other) => ({ ...result, ...other }))];
    const reading = await readRun({ results, tool, originalUriBaseIds: { SRC: { uri: 'file:///ci/src/' } } });
    expect(brief(reading)).toEqual(['src/a b.cs:5 | R1 | Drop x']);
  });

  test('a tool that did not finish is not green', async () => {
    expect(await readRun({ tool, results: [], invocations: [{ executionSuccessful: false }] })).toMatchObject({
      hidesFailures: true,
    });
  });
});

describe('tsc', () => {
  test.each([
    ['after a progress bar', '50%\r100%\rapp/(shop)/a b.ts(3,7): error TS2322: Wrong type.\r  Because.\r'],
    ['plain', 'app/(shop)/a b.ts(3,7): error TS2322: Wrong type.\n  Because.\n'],
    [
      'pretty',
      '\u001b[96mapp/(shop)/a b.ts\u001b[0m:3:7 - \u001b[91merror\u001b[0m TS2322: Wrong type.\n  Because.\n\n3 f("x: error TS1: y")\n  ~\n\nFound 1 error in a.ts:3\n',
    ],
    [
      'through a task runner',
      '> shop@1 check\n\nweb:check: app/(shop)/a b.ts(3,7): error TS2322: Wrong type.\n  Because.\n',
    ],
  ])('%s', async (_, output) => {
    expect(await read(output, ['app/(shop)/a b.ts'])).toMatchObject({
      failures: [
        { kind: 'type', file: 'app/(shop)/a b.ts', line: 3, name: 'TS2322', message: 'Wrong type.\n  Because.' },
      ],
      incomplete: undefined,
    });
  });

  test.each(["a.ts(1,1): error TS1005: ';' expected.", 'error TS18003: No inputs were found.'])(
    '%s hides all type errors',
    async (output) => {
      expect((await read(output, ['a.ts'])).incomplete).toMatch(/checks no types/);
    },
  );
});

describe('gcc-style lines', () => {
  test.each([
    [
      "a.c:2:5: error: no 'x' [-Werror=undef]\na.c:1:1: note: here\na.c:2:5: error: no 'x' [-Werror=undef]",
      "build a.c:2 | -Werror=undef | no 'x' [-Werror=undef]",
    ],
    [
      'a.py:4: error: Bad type  [assignment]\na.py:5: warning: x\nFound 1 error',
      'type a.py:4 | assignment | Bad type  [assignment]',
    ],
    ['a.py:1:8: F401 unused', 'lint a.py:1 | F401 | unused'],
    ['C:\\ci\\a.cs(3,1): error CS0103: No name', 'build a.cs:3 | CS0103 | No name'],
    ['a.c:1:1: warning: x\ncollect2: error: ld failed', 'build null |  | collect2: ld failed'],
    ['a.c:1:1: warning: x\na.c:9:1:   required from here\na.c:3:1: fatal error: no b.h', 'build a.c:3 |  | no b.h'],
  ])('%j', async (output, expected) => {
    const reading = await read(output, ['a.c', 'a.py', 'a.cs']);
    expect(brief(reading).map((text, index) => `${reading.failures[index].kind} ${text}`)).toEqual([expected]);
  });

  test('a clean run is green, and a build that stopped is incomplete', async () => {
    expect(await read('Success: no issues found in 3 source files')).toMatchObject({
      failures: [],
      incomplete: undefined,
    });
    expect((await read('a.c:1:1: error: x\nmake: *** [all] Error 1')).incomplete).toMatch(/stopped/);
  });
});

test('cargo counts an error once, in its own crate, where the macro was used', async () => {
  const span = {
    is_primary: true,
    file_name: '/rustc/macros.rs',
    expansion: { span: { file_name: 'cart/src/lib.rs', line_start: 4 } },
  };
  const error = (message, spans) => ({
    reason: 'compiler-message',
    manifest_path: '/ci/rust/cart/Cargo.toml',
    message: { level: 'error', message, code: { code: 'E0308' }, spans },
  });
  const events = [
    '   Compiling cart',
    error('mismatch', [span]),
    error('mismatch', [span]),
    error('aborting due to 1 error', []),
  ];
  const reading = await read(jsonLines(...events, { reason: 'build-finished', success: false }), [
    'rust/cart/src/lib.rs',
    'cart/src/lib.rs',
  ]);
  expect([brief(reading), reading.incomplete]).toEqual([
    ['rust/cart/src/lib.rs:4 | E0308 | mismatch'],
    'a crate did not compile',
  ]);
});

test('a finding needs no column if it names its rule, and neither logs nor warnings are findings', async () => {
  const lines = [
    'a.go:3:1: unused (unused)',
    'a.go:9: line is too long (lll)',
    'a.py:2: E501 too long',
    'a.py:4: DeprecationWarning: old',
    'a.yml:1:1: [warning] no start',
  ];
  expect((await read(lines.join('\n'))).failures.map(({ line }) => line)).toEqual([3, 9, 2]);
});

test('mypy that stops at an error with no line', async () => {
  const log = 'a.py: error: Duplicate module\nFound 1 error in 1 file (errors prevented further checking)\n';
  expect(brief(await read(log, ['a.py']))).toEqual(['a.py |  | Duplicate module']);
});

test('ESLint JSON drops only what is plainly a warning', async () => {
  const messages = [{ severity: '2', line: 1 }, { severity: '1', line: 2 }, { line: 3 }];
  expect((await read(JSON.stringify([{ filePath: 'a.js', messages }]))).failures.map(({ line }) => line)).toEqual([
    1, 3,
  ]);
});
