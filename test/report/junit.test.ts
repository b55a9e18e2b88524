import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { wordingOf } from '../../lib/core/evidence/wording.ts';
import { brief, failing, read, suite } from './read.ts';

describe('what counts as failing', () => {
  test('an error, in nested suites whose totals say none', async () => {
    const inner =
      '<testsuite failures="0"><testcase name="t" file="a.c"><error message="crashed"/></testcase></testsuite>';
    expect(brief(await read(suite(inner, 'failures="0"'), ['a.c']))).toEqual(['a.c | t | crashed']);
  });

  test('a case counts once, however many failures and reruns it holds', async () => {
    const faults = '<failure/><error message="gone"/><rerunFailure message="again"/>';
    expect(brief(await read(suite(`<testcase classname="C" name="t">${faults}</testcase>`)))).toEqual([
      'null | C › t | gone',
    ]);
  });

  test('a flaky pass is a pass, whatever the totals say', async () => {
    const reading = await read(suite('<testcase name="t"><flakyFailure message="once"/></testcase>', 'failures="1"'));
    expect(reading).toMatchObject({ failures: [], hidesFailures: false, incomplete: undefined });
  });

  test('totals that count failures which are not listed are not green', async () => {
    const reading = await read(suite('<testcase name="t" file="a.c"/>', 'tests="2" errors="1"'), ['a.c']);
    expect(reading).toMatchObject({ failures: [], hidesFailures: true, passed: [] });
  });

  test.each([
    ['an error of the suite itself', suite('<error message="no import"/>', 'name="a.test.js"'), 'no import'],
    [
      'a suite with only a count',
      suite('', 'name="a.test.js" tests="0" errors="1"'),
      'The suite failed before it ran a test',
    ],
    [
      "Jest's load failure",
      suite(
        failing('classname="Test suite failed to run" name="a.test.js"', '● Test suite failed to run\n\n  no import'),
      ),
      'no import',
    ],
  ])('%s fails the whole file', async (_, xml, message) => {
    expect(brief(await read(xml, ['a.test.js']))).toEqual([`a.test.js |  | ${message}`]);
  });

  test('a status attribute, and a failure in a test that is still to do', async () => {
    const todo = '<testcase name="c"><skipped type="todo"/><failure/></testcase>';
    const xml = suite(`<testcase name="a" status="fail"/><testcase name="b" status="notrun"/>${todo}`, '');
    const { cases } = await read(xml, [], { cases: true });
    expect(cases.map(({ name, status }) => `${name} ${status}`)).toEqual(['a failed', 'b skipped', 'c skipped']);
  });
});

describe('a run in which nothing ran proves nothing', () => {
  test.each([
    ['no cases', '<testsuites tests="0"/>'],
    ['only skips', suite('<testcase name="t"><skipped/></testcase>')],
    [
      'a collection error',
      suite('<testcase classname="" name="test_a"><error message="collection failure">E   boom</error></testcase>'),
    ],
  ])('%s', async (_, xml) => expect((await read(xml)).incomplete).toBe('no test ran'));
});

describe('a repeated name', () => {
  const [red, green] = [
    failing('classname="shop/cart" name="TestTotal"'),
    '<testcase classname="shop/cart" name="TestTotal"/>',
  ];
  const count = async (xml) => (await read(xml)).failures.length;

  test('is a retry in pytest, where the last attempt counts', async () => {
    const [fails, passes] = [failing('classname="test_a" name="t"'), '<testcase classname="test_a" name="t"/>'];
    const counts = [fails + passes, passes + fails, fails + fails].map((cases) => count(suite(cases, 'name="pytest"')));
    expect(await Promise.all(counts)).toEqual([0, 1, 1]);
  });

  test('is a retry in gotestsum, but not under go-junit-report', async () => {
    expect(await count(suite(red + green, 'name="shop/cart"'))).toBe(0);
    expect(await count(suite(red + green, 'name="shop/cart" hostname="ci"'))).toBe(1);
  });

  test('is another example in RSpec', async () => {
    const attributes = 'classname="spec.cart_spec" name="is valid"';
    expect(await count(suite(`${failing(attributes).repeat(2)}<testcase ${attributes}/>`, 'name="rspec"'))).toBe(2);
  });

  test("is another test in another browser, but a machine's name is no part of one", async () => {
    const on = (host) =>
      `<testsuite name="a.spec.ts" hostname="${host}">${failing('classname="a.spec.ts" name="t"')}</testsuite>`;
    const names = async (root) =>
      (await read(`<testsuites ${root}>${on('one')}${on('two')}</testsuites>`)).failures.map(({ name }) => name);
    expect(await names('id="" name=""')).toEqual(['[one] t', '[two] t']);
    expect(await names('name="vitest tests"')).toEqual(['t', 't']);
  });
});

test('a test has one name, whether it fails, passes or is skipped', async () => {
  const named = async (body) => {
    const xml = suite(
      `<testcase classname="tests.test_io.TestLoad" name="test_reads">${body}</testcase>`,
      'name="pytest"',
    );
    return (await read(xml, ['tests/test_io.py'], { cases: true })).cases;
  };
  for (const [body, status] of [
    ['<failure/>', 'failed'],
    ['', 'passed'],
    ['<skipped/>', 'skipped'],
  ])
    expect(await named(body)).toEqual([{ file: 'tests/test_io.py', name: 'TestLoad › test_reads', status }]);
});

test('a file has passed only if nothing in it failed', async () => {
  const cases = `<testcase name="a" file="a.c"/>${failing('name="b" file="a.c"')}<testcase name="c" file="b.c"/>`;
  expect((await read(suite(cases), ['a.c', 'b.c'])).passed).toEqual(['b.c']);
});

test.each([
  [
    'Jest',
    '<failure>Error: expect(received).toBe(expected)\n\nExpected: "a"\nReceived: "b"\n    at x.js:1:1</failure>',
    'Error: expect(received).toBe(expected) Expected: "a" Received: "b"',
  ],
  [
    'Playwright',
    '<failure message="a.spec.ts:1:1 t" type="FAILURE">[chromium] › a.spec.ts:1:1 › t\n\n  Error: hidden</failure>',
    'Error: hidden',
  ],
  [
    'PHPUnit',
    '<failure>CartTest::t\nFailed asserting that false is true.</failure>',
    'Failed asserting that false is true.',
  ],
  ['unittest', '<error type="KeyError" message="sku">Traceback (most recent call last):</error>', 'KeyError: sku'],
  [
    'node:test',
    '<failure message="ab">[Error [ERR_TEST_FAILURE]: a\nb] {\n  cause: TypeError: a\n  b</failure>',
    'TypeError: a',
  ],
  [
    'nextest',
    '<failure/><system-err>thread panicked at a.rs:1:1:\nno stock\nnote: run with x</system-err>',
    'thread panicked at a.rs:1:1: no stock',
  ],
])("%s's message starts with the error", async (_, body, headline) => {
  expect((await read(suite(`<testcase name="t">${body}</testcase>`))).failures[0].message.split('\n')[0]).toBe(
    headline,
  );
});

test('XML as tools really write it', async () => {
  const text = '&#27;[31mone \u001b[0m&lt;&amp;<![CDATA[ &amp; <b> ]]>at <anonymous> 1 < 2';
  const xml = `<!DOCTYPE x [<!ENTITY e "boom">]><!-- <failure> -->${suite(failing("name = 'a > &e; b'", text), '')}`;
  expect(brief(await read(xml))).toEqual(['null | a > &e; b | one <& &amp; <b> at <anonymous> 1 < 2']);
});

test('a namesake that passes in another suite of a merged report is no retry', async () => {
  const test = 'classname="tests.test_io" name="test_reads"';
  const suites = [failing(test), `<testcase ${test}/>`].map((inner) => `<testsuite name="pytest">${inner}</testsuite>`);
  expect((await read(`<testsuites>${suites.join('')}</testsuites>`)).failures).toHaveLength(1);
});

test('a stock summary gives way to the error, and a status alone can fail a case', async () => {
  const cases =
    '<testcase name="a"><failure message="Test failed">no cart</failure></testcase><testcase name="b" status="error"/>';
  expect(brief(await read(suite(cases, '')))).toEqual(['null | a | no cart', 'null | b | ']);
});

test('passing over cases that look alike changes nothing', async () => {
  const tracked = ['a.test.js', 'b.test.js', 'c.test.js'];
  const endings = ['/>', '/>', ' time="1"></testcase>', '><failure/></testcase>', '><skipped/></testcase>'];
  const oneCase = fc
    .tuple(fc.constantFrom(...tracked), fc.constantFrom('t()', 'u', 'a > b'), fc.constantFrom(...endings), fc.nat(3))
    .map(([file, name, ending, more]) => `<testcase classname="${file}" name="${name}"${ending}\n`.repeat(more + 1));
  const alike = fc.asyncProperty(fc.array(oneCase, { maxLength: 8 }), async (cases) => {
    const [quick, full] = await Promise.all(
      [false, true].map((all) => read(suite(cases.join('')), tracked, { cases: all })),
    );
    const gist = ({ failures, skipped, passed, passedOnRetry }) =>
      [failures, skipped, passed, passedOnRetry].map((list) => list.map((item) => JSON.stringify(item)).sort());
    expect(gist(quick)).toEqual(gist(full));
  });
  await fc.assert(alike, { seed: 1, numRuns: 200 });
});

test("the error at the end of a long traceback, or of a test program's output, is not cut off", async () => {
  const frames = '  File "lib.py", line 1, in call\n    return go()\n'.repeat(100);
  const cases = [
    failing('name="a"', `Traceback (most recent call last):\n${frames}KeyError: sku`),
    `<testcase name="b" status="fail"><failure message=""/><system-out>${'starting up\n'.repeat(500)}no stock</system-out></testcase>`,
  ];
  const { failures } = await read(suite(cases.join('')));
  expect(failures.map((failure) => wordingOf(failure).text)).toEqual([
    expect.stringContaining('KeyError: sku'),
    expect.stringContaining('no stock'),
  ]);
});
