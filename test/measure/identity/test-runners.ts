// For each test: how it fails on the default branch, and a different way for it to fail. A third item ends its name.

const JS_PRELUDE = `const assert = require('node:assert/strict');
const { randomBytes, randomInt, randomUUID } = require('node:crypto');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const scratch = () => fs.mkdtempSync(os.tmpdir() + '/ledger-');
const answer = (status) => new Promise((_, reject) => {
  const server = http.createServer().listen(0, '127.0.0.1', () => {
    const { port } = server.address();
    server.close(() => reject(new Error('GET http://127.0.0.1:' + port + '/invoices answered ' + status)));
  });
});`;

const THROWN = {
  status: ['await answer(404)', 'await answer(500)'],
  config: ['fs.readFileSync(scratch() + "/rates.toml")', 'fs.readFileSync(scratch() + "/users.toml")'],
  lease: [
    'throw new Error(`lease ${randomUUID()} ended at ${new Date().toISOString()}`)',
    'throw new Error(`lease ${randomUUID()} never began`)',
  ],
  queue: [
    'throw new Error(`job ${randomInt(1e4)} was tried 3 times`)',
    'throw new Error(`job ${randomInt(1e4)} was tried 9 times`)',
  ],
  schema: [
    'throw new Error("The invoice is not valid\\n  total: required")',
    'throw new Error("The invoice is not valid\\n  currency: unknown")',
  ],
  child: [
    'execFileSync("sh", ["-c", "echo no disk $$ >&2; exit 1"])',
    'execFileSync("sh", ["-c", "echo no disk $$ >&2; echo no net >&2; exit 1"])',
  ],
  stamp: ['throw new Error("not yet due")', 'throw new Error("already paid")', '" + new Date().toISOString() + "'],
  nonce: [
    'throw new Error("replayed " + randomBytes(12).toString("hex") + " after " + Math.random() * 900 + " ms")',
    'throw new Error("forged " + randomBytes(12).toString("hex"))',
  ],
};
const compared = (same, alike) => ({
  count: [same('3', '4'), same('5', '4')],
  label: [same('"draft"', '"sent"'), same('null', '"sent"')],
  owner: [same('randomUUID()', '"nobody"'), same('undefined', '"nobody"')],
  lines: [
    alike('{ net: 10, tax: 1, to: "Ann" }', '{ net: 10, tax: 2, to: "Ann" }'),
    alike('{ net: 10, tax: 7, to: "Ann" }', '{ net: 10, tax: 2, to: "Ann" }'),
  ],
  saved: [
    alike('{ at: Date.now(), paid: false }', '{ at: 0, paid: true }'),
    alike('{ at: Date.now(), paid: null }', '{ at: 0, paid: true }'),
  ],
});
const BY_EXPECT = {
  ...THROWN,
  ...compared(
    (a, b) => `expect(${a}).toBe(${b})`,
    (a, b) => `expect(${a}).toEqual(${b})`,
  ),
};
const BY_ASSERT = {
  ...THROWN,
  ...compared(
    (a, b) => `assert.equal(${a}, ${b})`,
    (a, b) => `assert.deepEqual(${a}, ${b})`,
  ),
};

const javascript = (start, faults, command, file = 'invoice.test.js') => ({
  faults,
  file,
  prelude: `${start}\n${JS_PRELUDE}`,
  render: (name, body, ending) => `test("${name} ${ending}", async () => {\n  ${body};\n});`,
  command,
});

const googleTest = (command) => ({
  file: 'invoice_test.cpp',
  prelude:
    '#include <gtest/gtest.h>\n#include <unistd.h>\nstruct Row { void* at; bool operator==(const Row&) const { return false; } };',
  render: (name, body) => `TEST(Invoice, ${name}) {\n  ${body};\n}`,
  faults: {
    count: ['int n = 3; EXPECT_EQ(n, 4)', 'int n = 5; EXPECT_EQ(n, 4)'],
    label: ['std::string s = "draft"; EXPECT_EQ(s, "sent")', 'std::string s = "void"; EXPECT_EQ(s, "sent")'],
    opened: ['bool open = false; EXPECT_TRUE(open)', 'bool paid = false; EXPECT_TRUE(paid)'],
    pointer: ['int* p = new int; EXPECT_EQ(p, nullptr)', 'int* p = nullptr; EXPECT_NE(p, nullptr)'],
    bytes: ['Row a{new int}, b{new int}; EXPECT_EQ(a, b)', 'FAIL() << "no row"'],
    thrown: ['throw std::runtime_error("no rate")', 'throw std::runtime_error("no country")'],
    worker: ['FAIL() << "child " << getpid() << " left with 2"', 'FAIL() << "child " << getpid() << " left with 7"'],
    second: ['EXPECT_LT(2, 1)', 'EXPECT_LT(2, 1); EXPECT_STREQ("a", "b")'],
  },
  command: `g++ -O0 invoice_test.cpp -lgtest -lgtest_main -o tests && ${command}`,
});

/** A command writes its report to the file `report`. */
export const TEST_RUNNERS = {
  Vitest: javascript(
    "import { expect, test } from 'vitest';\nimport { createRequire } from 'node:module';\nconst require = createRequire(import.meta.url);",
    BY_EXPECT,
    'vitest run --reporter=junit --outputFile=report',
    'invoice.test.mjs',
  ),
  Jest: javascript('', BY_EXPECT, 'jest --json --outputFile=report'),
  Mocha: javascript('const test = it;', BY_ASSERT, 'mocha invoice.test.js -R xunit -O output=report'),
  'node:test': javascript(
    "const { test } = require('node:test');",
    BY_ASSERT,
    'node --test --test-reporter=tap > report',
  ),
  tape: {
    ...javascript(
      "const test = require('tape');",
      compared(
        (a, b) => `t.equal(${a}, ${b})`,
        (a, b) => `t.deepEqual(${a}, ${b})`,
      ),
      'node invoice.test.js > report',
    ),
    render: (name, body) => `test("${name}", async (t) => {\n  ${body};\n});`,
  },
  Playwright: javascript(
    "const { expect, test } = require('@playwright/test');",
    // It starts a new worker after each failure, so it gets only a few.
    { count: BY_EXPECT.count, owner: BY_EXPECT.owner, lines: BY_EXPECT.lines },
    'PLAYWRIGHT_JUNIT_OUTPUT_FILE=report playwright test --reporter=junit --workers=1',
  ),
  pytest: {
    file: 'test_invoice.py',
    prelude: 'import datetime, os, random, subprocess, uuid, pytest',
    render: (name, body, ending) =>
      `${ending ? `@pytest.mark.parametrize("value", [${ending}])\n` : ''}def test_${name}(tmp_path${ending ? ', value' : ''}):\n    ${body}`,
    faults: {
      status: ['code = 404; assert code == 200', 'code = 500; assert code == 200'],
      config: ['(tmp_path / "rates.toml").read_text()', '(tmp_path / "users.toml").read_text()'],
      owner: ['assert str(uuid.uuid4()) == "nobody"', 'assert None == "nobody"'],
      lines: [
        'assert {"net": 10, "tax": 1} == {"net": 10, "tax": 2}',
        'assert {"net": 10, "tax": 7} == {"net": 10, "tax": 2}',
      ],
      roles: ['assert {"read", "write", "pay"} == {"read"}', 'assert {"read", "void", "pay"} == {"read"}'],
      queue: [
        'raise RuntimeError(f"job {random.randrange(9999)} was tried 3 times")',
        'raise RuntimeError(f"job {random.randrange(9999)} was tried 9 times")',
      ],
      schema: [
        'raise ValueError("1 error for Invoice\\ntotal\\n  required")',
        'raise ValueError("1 error for Invoice\\ncurrency\\n  unknown")',
      ],
      child: [
        'subprocess.run(["sh", "-c", "exit $0", "3"], check=True)',
        'subprocess.run(["sh", "-c", "exit $0", "4"], check=True)',
      ],
      stamp: [
        'raise ValueError("not yet due")',
        'raise ValueError("already paid")',
        'datetime.datetime.now().isoformat()',
      ],
      clock: [
        'assert datetime.datetime.now() < datetime.datetime(2001, 1, 1)',
        'assert datetime.datetime.now() is None',
      ],
    },
    command: 'pytest --junitxml=report',
  },
  RSpec: {
    file: 'invoice_spec.rb',
    prelude: "require 'securerandom'\nrequire 'tmpdir'\nclass Invoice; end",
    render: (name, body, ending) => `RSpec.describe('Invoice') { it("${name} ${ending}") {\n  ${body}\n} }`,
    faults: {
      status: ['expect(404).to eq 200', 'expect(500).to eq 200'],
      label: ["expect('draft').to eq 'sent'", "expect(nil).to eq 'sent'"],
      owner: ["expect(SecureRandom.uuid).to eq 'nobody'", "expect(7).to eq 'nobody'"],
      object: ['expect(Invoice.new).to be_nil', 'expect(Object.new).to be_nil', '#{Invoice.new.inspect}'],
      clock: ['expect(Time.now).to be < Time.at(0)', 'expect(Time.now).to be_nil'],
      lines: [
        'expect({ net: 10, tax: 1 }).to eq({ net: 10, tax: 2 })',
        'expect({ net: 10, tax: 7 }).to eq({ net: 10, tax: 2 })',
      ],
      config: ["File.read(Dir.mktmpdir + '/rates.toml')", "File.read(Dir.mktmpdir + '/users.toml')"],
      method: ['Invoice.new.total', 'Invoice.new.currency'],
    },
    command: 'rspec invoice_spec.rb -f RspecJunitFormatter -o report',
  },
  'go test': {
    file: 'invoice_test.go',
    prelude:
      'package invoice\nimport ("math/rand"; "os"; "testing"; "time")\nvar _, _, _ = rand.Int, os.Open, time.Now',
    render: (name, body) => `func Test_${name}(t *testing.T) {\n  ${body}\n}`,
    faults: {
      status: ['t.Errorf("got %d, want 200", 404)', 't.Errorf("got %d, want 200", 500)'],
      config: [
        '_, err := os.Open(t.TempDir() + "/rates.toml"); t.Fatal(err)',
        '_, err := os.Open(t.TempDir() + "/users.toml"); t.Fatal(err)',
      ],
      clock: ['t.Errorf("ended at %v", time.Now())', 't.Errorf("began at %v", time.Now())'],
      pointer: ['t.Errorf("got %p, want nil", new(int))', 't.Errorf("got nil, want a row")'],
      queue: [
        't.Errorf("job %d was tried 3 times", rand.Intn(9999))',
        't.Errorf("job %d was tried 9 times", rand.Intn(9999))',
      ],
      differ: ['t.Errorf("rows differ\\n- tax: 2\\n+ tax: 1")', 't.Errorf("rows differ\\n- to: Ann\\n+ to: Bo")'],
      logged: [
        't.Log("seed", rand.Int()); t.Error("no rate"); t.Log("done")',
        't.Log("seed", rand.Int()); t.Error("no country"); t.Log("done")',
      ],
    },
    settings: { 'go.mod': 'module example.com/invoice\ngo 1.22\n' },
    command: 'go test -json -vet=off > report',
  },
  GoogleTest: googleTest('./tests --gtest_output=xml:report.xml; mv report.xml report'),
  CTest: googleTest(
    `./tests --gtest_list_tests | sed -n 's/^  \\(.*\\)/add_test(Invoice.\\1 tests --gtest_filter=Invoice.\\1)/p' > CTestTestfile.cmake && ctest --output-junit report`,
  ),
};
