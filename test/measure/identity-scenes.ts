// Small projects for real tools. Each failure that they can have is known by a name that shows up in the tool's report.

const importsOf = {
  vitest: "import { expect, test } from 'vitest';",
  node: "import { test } from 'node:test';",
};
const JS_PRELUDE = `import assert from 'node:assert/strict';
import { randomBytes, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
const scratch = () => fs.mkdtempSync(os.tmpdir() + '/shop-');
const refused = () => new Promise((_, reject) => {
  const server = net.createServer().listen(0, '127.0.0.1', () => {
    const { port } = server.address();
    server.close(() => net.connect(port, '127.0.0.1').on('error', reject));
  });
});`;

/** For each test: how it fails on the default branch, and a different way for it to fail. */
const JS_FAULTS = {
  port: ['await refused()', 'throw new Error("no server was started")'],
  folder: ['fs.readFileSync(scratch() + "/prices.json")', 'fs.readFileSync(scratch() + "/stock.json")'],
  order: ['throw new Error("no order " + randomUUID())', 'throw new TypeError("no order " + randomUUID())'],
  session: ['throw new Error("stale session " + randomBytes(8).toString("hex"))', 'null.session'],
  clock: [
    'throw new Error("late by " + Math.random() * 2000 + "ms at " + new Date().toISOString())',
    'throw new Error("early")',
  ],
  checkout: ['fs.readFileSync(process.cwd() + "/a/missing.txt")', 'fs.readFileSync(process.cwd() + "/b/missing.txt")'],
  words: ['assert.equal("euro", "pound")', 'assert.equal("dollar", "pound")'],
  shape: [
    'assert.deepEqual({ id: randomUUID(), paid: false }, { paid: true })',
    'assert.deepEqual({ id: randomUUID(), sent: false }, { paid: true })',
  ],
  route: ['throw new Error("GET /api/users/list gave 500")', 'throw new Error("GET /api/orders/list gave 500")'],
  total: ['assert.equal(41, 42)', 'assert.ok(undefined)'],
};
const VITEST_FAULTS = {
  ...JS_FAULTS,
  words: ['expect("euro").toBe("pound")', 'expect("dollar").toBe("pound")'],
  total: ['expect(41).toBe(42)', 'expect(undefined).toBe(42)'],
};
const PYTHON_FAULTS = {
  port: [
    's = socket.socket(); s.bind(("127.0.0.1", 0)); raise OSError(f"busy: {s.getsockname()}")',
    'raise OSError("no server")',
  ],
  folder: ['open(tmp_path / "prices.json")', 'open(tmp_path / "stock.json")'],
  scratch: ['open(tempfile.mkdtemp() + "/prices.json")', 'open(tempfile.mkdtemp())'],
  order: ['raise KeyError(uuid.uuid4())', 'raise ValueError(uuid.uuid4())'],
  address: ['assert object() is None', 'assert [object()] == []'],
  clock: ['raise TimeoutError(f"late at {datetime.datetime.now()}")', 'raise TimeoutError("early")'],
  checkout: ['open(os.getcwd() + "/a/missing.txt")', 'open(os.getcwd() + "/b/missing.txt")'],
  words: ['assert "euro" == "pound"', 'assert "dollar" == "pound"'],
  total: ['assert 41 == 42', 'assert None == 42'],
};
const TYPE_FAULTS = {
  price: ['{ const price: number = "a"; }', '{ const price: number = true; }'],
  field: ['({ sku: 1 }).size;', '({ sku: 1 }).weight;'],
  width: ['utf8;', 'utf16;'],
  module: ['import("./a/lost.js");', 'import("./b/lost.js");'],
  call: ['Math.abs();', 'Math.abs("a");'],
};
const LINT_FAULTS = {
  loose: ['if (globalThis.a == 1) globalThis.b();', 'if (globalThis.a != 1) globalThis.b();'],
  unused: ['{ const total1 = 1; }', '{ const total2 = 1; }'],
  unknown: ['missing();', 'absent();'],
  shadow: [
    '{ let x = 1; { let x = 2; globalThis.b(x); } globalThis.b(x); }',
    '{ let y = 1; { let y = 2; globalThis.b(y); } globalThis.b(y); }',
  ],
  pause: ['debugger;', 'var old; globalThis.b(old);'],
};

const jsTests = (runner, faults, args) => ({
  faults,
  file: 'cart.test.mjs',
  prelude: `${importsOf[runner]}\n${JS_PRELUDE}`,
  render: (name, body) => `test('${name}', async () => { ${body}; });`,
  args,
});
const findings = { byLine: true, render: (_, body) => body };

/** `args` print the report. `bin` is the path of an installed package's program. */
export const scenesFor = (bin) => ({
  'Vitest, JUnit': jsTests('vitest', VITEST_FAULTS, [bin('vitest/vitest.mjs'), 'run', '--reporter=junit']),
  'Vitest, JSON': jsTests('vitest', VITEST_FAULTS, [bin('vitest/vitest.mjs'), 'run', '--reporter=json']),
  'node:test, JUnit': jsTests('node', JS_FAULTS, ['--test', '--test-reporter=junit']),
  'node:test, TAP': jsTests('node', JS_FAULTS, ['--test', '--test-reporter=tap']),
  pytest: {
    faults: PYTHON_FAULTS,
    file: 'test_cart.py',
    prelude: 'import datetime, os, socket, tempfile, uuid',
    render: (name, body) => `def test_${name}(tmp_path): ${body}`,
    program: 'pytest',
    args: ['--junitxml=report.xml'],
    report: 'report.xml',
  },
  tsc: {
    ...findings,
    faults: TYPE_FAULTS,
    file: 'cart.ts',
    prelude: 'export {};',
    settings: { 'tsconfig.json': '{"compilerOptions":{"noEmit":true,"types":[]}}' },
    args: [bin('typescript/bin/tsc')],
  },
  ESLint: {
    ...findings,
    faults: LINT_FAULTS,
    file: 'cart.mjs',
    prelude: '',
    settings: {
      'eslint.config.mjs':
        "export default [{ rules: { eqeqeq: 2, 'no-unused-vars': 2, 'no-undef': 2, 'no-shadow': 2, 'no-debugger': 2, 'no-var': 2 } }];",
    },
    args: [bin('eslint/bin/eslint.js'), '-f', 'json', 'cart.mjs'],
  },
});
