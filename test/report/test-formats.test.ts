import { describe, expect, test } from 'vitest';
import { brief, jsonLines, read } from './read.ts';

describe('Jest and Vitest JSON', () => {
  const red = {
    ancestorTitles: ['cart'],
    title: 'adds',
    status: 'failed',
    failureMessages: ['Error: no\n at /ci/a.test.js:4:1'],
  };
  const readJest = (document) => read(JSON.stringify(document), ['a.test.js', 'b.test.js']);

  test('failures, skips, and a file that did not load', async () => {
    const reading = await readJest({
      numRuntimeErrorTestSuites: 1,
      testResults: [
        {
          name: '/ci/a.test.js',
          status: 'failed',
          message: 'cart › adds',
          assertionResults: [red, { title: 'later', status: 'todo' }],
        },
        {
          name: '/ci/b.test.js',
          status: 'failed',
          message: '● Test suite failed to run\n\n No module',
          assertionResults: [],
        },
      ],
    });
    expect(brief(reading)).toEqual(['a.test.js:4 | cart › adds | Error: no', 'b.test.js |  | No module']);
    expect(reading.skipped).toEqual([{ file: 'a.test.js', name: 'later' }]);
  });

  test('a run that bailed is incomplete', async () => {
    const testResults = [{ name: 'a.test.js', assertionResults: [red] }];
    expect((await readJest({ numRuntimeErrorTestSuites: 0, numTotalTestSuites: 2, testResults })).incomplete).toMatch(
      /stopped/,
    );
    expect((await readJest({ numTotalTestSuites: 2, testResults })).incomplete).toBeUndefined();
  });
});

test('CTRF', async () => {
  const tests = [
    { name: 'adds', status: 'failed', suite: ['a.test.js', 'cart'], browser: 'webkit', message: 'no', line: 3 },
    { name: 'flaky', status: 'passed', flaky: true, filePath: 'b.test.js' },
  ];
  const reading = await read(JSON.stringify({ results: { tool: { name: 'x' }, tests } }), ['a.test.js', 'b.test.js']);
  expect([brief(reading), reading.passed]).toEqual([['a.test.js:3 | webkit › cart › adds | no'], ['b.test.js']]);
});

describe('TRX', () => {
  const trx = (results, outcome) => `<TestRun><Results>${results}</Results><TestDefinitions><UnitTest id="1">
    <TestMethod className="Shop.CartTests, Shop"/></UnitTest></TestDefinitions><ResultSummary outcome="${outcome}"/></TestRun>`;

  test('rows of a data-driven test count, and their parent does not', async () => {
    const rows = `<UnitTestResult testName="Adds (1)" outcome="Passed"/><UnitTestResult testName="Adds (2)" outcome="Timeout">
      <Output><ErrorInfo><Message>slow</Message></ErrorInfo></Output></UnitTestResult>`;
    const parent = `<UnitTestResult testId="1" testName="Adds" outcome="Failed"><InnerResults>${rows}</InnerResults></UnitTestResult>`;
    expect(brief(await read(trx(parent, 'Failed'), ['CartTests.cs']))).toEqual([
      'CartTests.cs | CartTests.Adds (2) | slow',
    ]);
  });

  test('an aborted run is not green', async () => {
    const reading = await read(trx('<UnitTestResult testId="1" testName="Adds" outcome="Passed"/>', 'Aborted'));
    expect(reading).toMatchObject({ hidesFailures: true, incomplete: 'the test run was aborted' });
  });
});

describe('TAP', () => {
  test('subtests before their parent, as node:test writes them', async () => {
    const reading = await read(
      `TAP version 13
# Subtest: cart
    not ok 1 - adds \\# one
      ---
      location: '/ci/a.test.js:4:1'
      error: |-
        not ok 9 - quoted
      name: 'TypeError'
      ...
    not ok 2 - later # TODO
    1..2
not ok 1 - cart
1..1
`,
      ['a.test.js'],
    );
    expect(brief(reading)).toEqual(['a.test.js:4 | cart › adds # one | TypeError: not ok 9 - quoted']);
    expect(reading.skipped).toEqual([{ file: null, name: 'cart › later' }]);
  });

  test('subtests in braces, as Vitest writes them', async () => {
    const tap =
      '1..1\nnot ok 1 - a.test.js # time=1ms {\n    not ok 1 - adds\n        ---\n        message: "Differ:\nb"\n        ...\n}\n';
    expect(brief(await read(tap, ['a.test.js']))).toEqual(['a.test.js | adds | Differ: b']);
  });

  test('comments, as Bats writes them', async () => {
    const tap = '1..1\nnot ok 1 adds\n# (in test file test/a.bats, line 7)\n';
    expect((await read(tap, ['test/a.bats'])).failures).toMatchObject([{ file: 'test/a.bats', line: 7 }]);
  });

  test('bailing out is not green', async () => {
    expect(await read('1..3\nok 1\nBail out! no database\n')).toMatchObject({ hidesFailures: true });
  });
});

describe('go test -json', () => {
  const tracked = ['cart/cart.go', 'cart/cart_test.go'];
  const event = (Action, Test?, Output?) => ({ Action, Package: 'example.com/shop/cart', Test, Output });
  const attempt = (status) => [
    event('run', 'TestAdd'),
    event('output', 'TestAdd', '    cart_test.go:9: no\n'),
    event(status, 'TestAdd'),
  ];
  const readGo = (...events) => read(jsonLines(...events), tracked);

  test('a pass in a later run is a retry, and one under -count is not', async () => {
    expect(brief(await readGo(...attempt('fail'), event('fail'), ...attempt('pass'), event('pass')))).toEqual([]);
    expect(brief(await readGo(...attempt('fail'), ...attempt('pass'), event('fail')))).toEqual([
      'cart/cart_test.go:9 | TestAdd | cart_test.go:9: no',
    ]);
  });

  test('a test that never ends has failed, and hides those after it', async () => {
    const reading = await readGo(
      event('run', 'TestAdd'),
      event('output', 'TestAdd', 'panic: test timed out\n'),
      event('fail'),
    );
    expect([brief(reading), reading.incomplete]).toEqual([
      ['cart/cart_test.go | TestAdd | panic: test timed out'],
      'a package crashed or did not build',
    ]);
  });

  test('a package that panics after its tests passed is red, and none of its files has passed', async () => {
    const reading = await readGo(
      ...attempt('pass'),
      event('output', undefined, 'panic: late\n\t/ci/cart/cart.go:3 +0x1\n'),
      event('fail'),
    );
    expect([brief(reading), reading.passed]).toEqual([['cart/cart.go:3 |  | panic: late'], []]);
  });

  test.each([
    [
      'as events',
      [
        {
          Action: 'build-output',
          ImportPath: 'example.com/shop/cart [x.test]',
          Output: 'cart/cart.go:2:1: undefined: x\n',
        },
        { ...event('fail'), FailedBuild: 'example.com/shop/cart [x.test]' },
      ],
    ],
    [
      'as text',
      [
        '# example.com/shop/cart',
        'cart/cart.go:2:1: undefined: x',
        event('output', undefined, 'FAIL\tcart [build failed]\n'),
        event('fail'),
      ],
    ],
    [
      'with no event at all',
      [
        '# example.com/shop/cart',
        'cart/cart.go:2:1: undefined: x',
        'FAIL\texample.com/shop/cart [build failed]',
        { Action: 'skip', Package: 'other' },
      ],
    ],
  ])("a compiler's error %s belongs to the file that it names", async (_, events) => {
    const reading = await readGo(...events);
    expect([reading.format, ...brief(reading)]).toEqual([
      'go-test-json',
      'cart/cart.go:2 |  | cart/cart.go:2:1: undefined: x',
    ]);
  });
});

test('go tool test2json, which names no package, is not green', async () => {
  const events = jsonLines(
    { Action: 'run', Test: 'TestAdds' },
    { Action: 'fail', Test: 'TestAdds' },
    { Action: 'fail' },
  );
  expect((await read(events)).failures).toMatchObject([{ name: 'TestAdds' }]);
});

test.each([
  ['subtestsFailed', ['cart › adds']],
  ['testCodeFailure', ['cart › adds', 'cart']],
])('a node:test parent that fails with %s', async (type, names) => {
  const tap = `    not ok 1 - adds\nnot ok 1 - cart\n  ---\n  failureType: '${type}'\n  ...\n1..1\n`;
  expect((await read(tap)).failures.map(({ name }) => name)).toEqual(names);
});

test("tape's assertion is named with its test, and says what it got", async () => {
  const block =
    '  ---\n    operator: equal\n    expected: 2\n    actual:   1\n    stack: |-\n      Error: same\n          at /ci/a.test.js:4:5\n  ...';
  expect((await read(`TAP version 13\n# cart\nnot ok 1 same\n${block}\n1..1`, ['a.test.js'])).failures).toMatchObject([
    {
      file: 'a.test.js',
      name: 'cart › same',
      message: expect.stringMatching(/^Error: same\nexpected: 2\nactual: 1\n/),
    },
  ]);
});

test("stylelint's TAP has a point for each file", async () => {
  const finding = (rule, severity) => `  ${rule}:\n    - message: "no"\n      severity: ${severity}\n      line: 2\n`;
  const tap = `1..1\nnot ok 1 - a.css\n  ---\n${finding('empty', 'warning')}${finding('hex', 'error')}  ...`;
  expect(brief(await read(tap, ['a.css']))).toEqual(['a.css:2 | hex | no']);
});
