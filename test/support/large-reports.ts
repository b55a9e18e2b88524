import fs from 'node:fs';

const CASES_PER_FILE = 50;
const FRAMES = Array.from(
  { length: 12 },
  (_, i) => `    at step${i} (/ci/shop/node_modules/runner/lib/run.js:${i + 1}:9)`,
);

export const fileOf = (n) => `packages/area${n % 40}/src/module${n}/index.test.ts`;

/** Yields `count` test cases by file, of which one in `every` fails. */
function* filesOf(count, every) {
  for (let first = 0; first < count; first += CASES_PER_FILE) {
    const id = first / CASES_PER_FILE;
    const file = fileOf(id % 4000);
    const tests = Array.from({ length: Math.min(CASES_PER_FILE, count - first) }, (_, i) => ({
      name: `Module ${id} when the basket holds items from several sellers and a voucher applies rounds the total of line ${i} in the buyer's currency`,
      error:
        (first + i) % every
          ? ''
          : [`Error: expected ${i} to be 0`, `    at test (/ci/shop/${file}:${i + 1}:5)`, ...FRAMES].join('\n'),
    }));
    yield { id, file, tests, failed: tests.filter((test) => test.error) };
  }
}

const json = JSON.stringify;
const each = (items, render, glue = '\n') => items.map(render).join(glue);
const junitCase = (classname) => (test) =>
  `  <testcase classname="${classname(test)}" name="${test.name}" time="0.004">${test.error && `<failure message="wrong total">${test.error}</failure>`}</testcase>`;
const junit = (suite) => ({
  head: '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n',
  part: (part) => {
    const [name, classname] = suite(part);
    return `<testsuite name="${name}" tests="${part.tests.length}" failures="${part.failed.length}">\n${each(part.tests, junitCase(classname))}\n</testsuite>`;
  },
  tail: '</testsuites>\n',
});

/** For linters, which list no passes, every case is a finding. */
export const WRITERS = {
  junit: junit(({ file }) => [file, () => file]),
  'junit, no file stated': junit(({ id }) => [`Module ${id}`, (test) => test.name]),
  trx: {
    head: '<TestRun><Results>',
    part: ({ id, tests }) =>
      each(tests, ({ name, error }, i) => {
        const output =
          error && `<Output><ErrorInfo><Message>wrong</Message><StackTrace>${error}</StackTrace></ErrorInfo></Output>`;
        return `<UnitTestResult testId="${id}-${i}" testName="${name}" outcome="${error ? 'Failed' : 'Passed'}">${output}</UnitTestResult>`;
      }),
    tail: '</Results></TestRun>',
  },
  'jest-json': {
    head: '{"testResults":[',
    glue: ',',
    part: ({ file, tests }) =>
      json({
        name: `/ci/shop/${file}`,
        assertionResults: tests.map(({ name, error }) => ({
          title: name,
          status: error ? 'failed' : 'passed',
          failureMessages: [error],
        })),
      }),
    tail: ']}',
  },
  ctrf: {
    head: '{"results":{"tests":[',
    glue: ',',
    part: ({ file, tests }) =>
      each(
        tests,
        ({ name, error }) => json({ name, filePath: file, status: error ? 'failed' : 'passed', message: error }),
        ',',
      ),
    tail: ']}}',
  },
  tap: {
    head: 'TAP version 13\n',
    part: ({ tests }) =>
      each(
        tests,
        ({ name, error }) =>
          `${error && 'not '}ok - ${name}\n  ---\n  duration_ms: 4\n${error && `  stack: |-\n    ${error}\n`}  ...`,
      ),
    tail: (count) => `\n1..${count}\n`,
  },
  'go-test-json': {
    part: ({ id, tests }) => {
      const event = (Action, more) => json({ Action, Package: `example.com/shop/module${id}`, ...more });
      const events = ({ error }, i) => {
        const Test = `TestTotal/line_${i}`;
        return [
          event('run', { Test }),
          event('output', { Test, Output: `${error}\n` }),
          event(error ? 'fail' : 'pass', { Test }),
        ].join('\n');
      };
      return `${each(tests, events)}\n${event('pass')}`;
    },
  },
  'eslint-json': {
    findings: true,
    head: '[',
    glue: ',',
    part: ({ file, tests }) =>
      json({
        filePath: `/ci/shop/${file}`,
        messages: tests.map(({ name }, line) => ({ ruleId: 'eqeqeq', severity: 2, message: name, line })),
      }),
    tail: ']',
  },
  'stylelint-json': {
    findings: true,
    head: '[',
    glue: ',',
    part: ({ file, tests }) =>
      json({
        source: file,
        warnings: tests.map(({ name }, line) => ({ rule: 'a', severity: 'error', text: name, line })),
      }),
    tail: ']',
  },
  'playwright-json': {
    head: '{"config":{"rootDir":"/ci/shop"},"suites":[',
    glue: ',',
    part: ({ file, tests }) =>
      json({
        file,
        specs: tests.map(({ name, error }) => ({
          title: name,
          tests: [{ status: error ? 'unexpected' : 'expected', results: [error ? { error: { stack: error } } : {}] }],
        })),
      }),
    tail: ']}',
  },
  checkstyle: {
    findings: true,
    head: '<checkstyle>',
    part: ({ file, tests }) =>
      `<file name="${file}">${each(tests, ({ name }, i) => `<error line="${i}" severity="error" message="${name}" source="rule"/>`)}</file>`,
    tail: '</checkstyle>',
  },
  sarif: {
    findings: true,
    head: '{"version":"2.1.0","runs":[{"results":[',
    glue: ',',
    part: ({ file, tests }) =>
      each(
        tests,
        ({ name }) =>
          json({
            ruleId: 'rule',
            level: 'error',
            message: { text: name },
            locations: [{ physicalLocation: { artifactLocation: { uri: file } } }],
          }),
        ',',
      ),
    tail: ']}]}',
  },
  tsc: {
    findings: true,
    part: ({ file, tests }) => each(tests, ({ name }, i) => `${file}(${i + 1},1): error TS2322: ${name}`),
  },
  'gcc-style': {
    findings: true,
    part: ({ file, tests }) => each(tests, ({ name }, i) => `${file}:${i + 1}:1: error: ${name}`),
  },
  'cargo-json': {
    findings: true,
    part: ({ file, tests }) =>
      each(tests, ({ name }, i) =>
        json({
          reason: 'compiler-message',
          message: { level: 'error', message: name, spans: [{ is_primary: true, file_name: file, line_start: i + 1 }] },
        }),
      ),
    tail: '\n{"reason":"build-finished","success":false}\n',
  },
};

/** The text of a report with `count` cases, a file's worth at a time. */
export function* reportOf(format, count, every) {
  const { head = '', part, glue = '\n', tail = '\n' } = WRITERS[format];
  yield head;
  for (const file of filesOf(count, every)) yield (file.id ? glue : '') + part(file);
  yield typeof tail === 'function' ? tail(count) : tail;
}

export function writeReport(file, format, count, every) {
  const handle = fs.openSync(file, 'w');
  for (const piece of reportOf(format, count, every)) fs.writeSync(handle, piece);
  fs.closeSync(handle);
  return file;
}
