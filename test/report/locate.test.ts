import path from 'node:path';
import { expect, test } from 'vitest';
import { readReport, trackedFiles } from '../../lib/report/read.ts';
import { sandbox } from '../support/sandbox.ts';
import { failing, REPOSITORY, read, suite } from './read.ts';

const blamed = async (xml, tracked, root?) => (await read(xml, tracked, { root })).failures[0].file;

test.each([
  ['./src/a.ts', ['src/a.ts', 'web/src/a.ts'], '', 'src/a.ts'],
  ['src/a.ts', ['src/a.ts', 'web/src/a.ts'], 'web', 'web/src/a.ts'],
  ['../lib/a.ts', ['lib/a.ts', 'web/lib/a.ts'], 'web', 'lib/a.ts'],
  ['src/a.ts', ['web/src/a.ts'], '', 'web/src/a.ts'],
  ['src/a.ts', ['web/src/a.ts', 'api/src/a.ts'], '', null],
  ['dist/index.js', ['index.js'], '', null],
  [`${REPOSITORY}/src/a.ts`, ['src/a.ts', 'shop/src/a.ts'], '', 'src/a.ts'],
  [`${REPOSITORY}/build/src/a.ts`, ['src/a.ts'], '', null],
  ['D:\\a\\shop\\shop\\src\\a b.ts', ['src/a b.ts', 'a b.ts'], '', 'src/a b.ts'],
  ['file:///C:/ci/src/caf%C3%A9.ts', ['src/café.ts'], '', 'src/café.ts'],
  ['src/cafe\u0301.ts', ['src/café.ts'], '', 'src/café.ts'],
  ['/app/src/a.ts', ['src/a.ts', 'web/src/a.ts'], 'web', 'web/src/a.ts'],
  ['/app/src/a.ts', ['api/src/a.ts', 'web/src/a.ts'], '', null],
  ['/ci/packages/old/src/a.ts', ['packages/new/src/a.ts'], '', null],
  ['/ci/node_modules/left/src/a.ts', ['src/a.ts'], '', null],
  ['/opt/python/unittest/case.py', ['shop/case.py'], '', null],
])('the path %s among %j, run in "%s", is %s', async (stated, tracked, root, file) => {
  expect(await blamed(suite(failing(`name="t" file="${stated}"`)), tracked, root)).toBe(file);
});

test.each([
  ['shop.user.test_io.TestLoad', ['shop/cart/test_io.py', 'shop/user/test_io.py'], 'shop/user/test_io.py'],
  ['tests.test_io', ['tests/test_io.py', 'tools/tests/test_io.py'], 'tests/test_io.py'],
  ['shop.tests.test_gone', ['shop/tests.py', 'shop.py'], null],
  ['org.shop.TaxTest$Rounding', ['tax/src/test/java/org/shop/TaxTest.java'], 'tax/src/test/java/org/shop/TaxTest.java'],
  ['org.shop.TaxTest', ['src/test/java/com/other/TaxTest.java'], null],
  ['org.shop.TaxTest', ['a/org/shop/TaxTest.java', 'b/org/shop/TaxTest.java'], null],
  ['org.shop.TaxSpec', ['src/test/kotlin/TaxSpec.kt'], 'src/test/kotlin/TaxSpec.kt'],
  [
    'Shop.Billing.Tests.TaxTests',
    ['Shop.Billing.Tests/TaxTests.cs', 'Shop.Cart.Tests/TaxTests.cs'],
    'Shop.Billing.Tests/TaxTests.cs',
  ],
  ['Tests\\Unit\\CartTest', ['tests/Unit/CartTest.php', 'tests/Feature/CartTest.php'], 'tests/Unit/CartTest.php'],
  ['Admin::CartTest', ['test/admin/cart_test.rb', 'test/cart_test.rb'], 'test/admin/cart_test.rb'],
  ['spec.models.cart_spec', ['spec/models/cart_spec.rb'], 'spec/models/cart_spec.rb'],
  ['src/cart.test.ts', ['src/cart.test.ts'], 'src/cart.test.ts'],
])('the class %s among %j is %s', async (classname, tracked, file) => {
  expect(await blamed(suite(failing(`classname="${classname}" name="t"`)), tracked)).toBe(file);
});

test.each([
  [
    'at f (/app/src/cart.js:3:9)\nat /app/test/helpers.js:1:1\nat /app/test/cart.js:8:5\nat /app/test/setup.js:2:2',
    'test/cart.js',
  ],
  ['at run (C:\\my work\\app\\(shop)\\a b.test.js:8:5)', 'app/(shop)/a b.test.js'],
  [' ❯ run app/(shop)/a b.test.js:8:5', 'app/(shop)/a b.test.js'],
  [
    'Traceback (most recent call last):\n  File "/w/test_a.py", line 8, in t\n  File "/w/test_b.py", line 2, in u',
    'test_a.py',
  ],
  ['at org.junit.Assert.fail(Assert.java:86)', null],
  ['at x (/app/node_modules/x/test/cart.js:1:1)', null],
])('the trace %j is in %s', async (trace, file) => {
  const tracked = [
    'src/cart.js',
    'test/cart.js',
    'test/helpers.js',
    'test/setup.js',
    'app/(shop)/a b.test.js',
    'test_a.py',
    'test_b.py',
    'x/Assert.java',
  ];
  const [failure] = (await read(suite(failing('classname="a cart" name="t"', `Error\n${trace}`)), tracked)).failures;
  expect([failure.file, failure.line]).toEqual([file, file ? 8 : undefined]);
});

test('a suite named after the code under test gives way to the test in the trace', async () => {
  const xml = suite(failing('name="t"', 'at /app/cart.test.js:1:1'), 'name="cart.js"');
  expect(await blamed(xml, ['cart.js', 'cart.test.js'])).toBe('cart.test.js');
});

test("an inherited test belongs to the class that ran it, not to the base class's file", async () => {
  const xml = suite(failing('classname="tests.test_sql.TestSql" name="t" file="tests/base.py"'));
  expect(await blamed(xml, ['tests/base.py', 'tests/test_sql.py'])).toBe('tests/test_sql.py');
});

test.each([
  ["No module './a' from 'test/cart.test.js'.", 'test/cart.test.js'],
  ['at f (/app/cart.js:1:1) at g (/app/test/cart.test.js:2:2)', 'test/cart.test.js'],
  ['test/cart.test.js differs from test/user.test.js', null],
])('the text %j is about %s', async (text, file) => {
  expect(await blamed(suite(failing('name="t"', text)), ['cart.js', 'test/cart.test.js', 'test/user.test.js'])).toBe(
    file,
  );
});

test.each([
  [['services/shop/internal/cart/a_test.go', 'cart/a_test.go'], 'services/shop/internal/cart/a_test.go'],
  [['one/internal/cart/a_test.go', 'two/internal/cart/a_test.go'], null],
])('with no go.mod, a package among %j is %s', async (tracked, file) => {
  expect(
    await blamed(suite(failing('classname="example.com/shop/internal/cart" name="TestA"', 'a_test.go:1: no')), tracked),
  ).toBe(file);
});

test('a trace tells namesakes apart', async () => {
  const xml = suite(failing('classname="src/a.test.ts" name="t"', 'at /ci/api/src/a.test.ts:1:1'));
  expect(await blamed(xml, ['api/src/a.test.ts', 'web/src/a.test.ts'])).toBe('api/src/a.test.ts');
});

test('the file may be stated only on a sibling suite', async () => {
  const xml = `<testsuites><testsuite name="Root Suite" file="a.cy.js"/><testsuite name="cart">${failing('name="t"')}</testsuite></testsuites>`;
  expect(await blamed(xml, ['a.cy.js'])).toBe('a.cy.js');
});

async function blamedOnDisk(files, report) {
  const { dir } = sandbox().repo(files);
  const { failures } = await readReport(path.join(dir, report), { repository: dir, tracked: await trackedFiles(dir) });
  return failures.map(({ file }) => file);
}

test("namesakes are told apart by the report's own module, or by which has the test", async () => {
  const report = (name) => suite(failing(`classname="org.JobTest" name="${name}"`));
  const files = {
    'a/src/org/JobTest.java': 'void runs() {} void stops() {}',
    'b/src/org/JobTest.java': 'void runs() {}',
    'b/target/TEST.xml': report('runs'),
    'stops.xml': report('stops'),
  };
  expect(await blamedOnDisk(files, 'b/target/TEST.xml')).toEqual(['b/src/org/JobTest.java']);
  expect(await blamedOnDisk(files, 'stops.xml')).toEqual(['a/src/org/JobTest.java']);
});

test('a failure with no trace is found by its title, unless two files have it', async () => {
  const files = {
    'cart.test.js': "describe('cart', () => { it('is slow', f); it('works', f) }); test('shared', f)",
    'user.test.js': 'describe("user", () => { it("works", f) }); test("shared", f)',
    'r.xml': suite(
      ['cart is slow', 'user works', 'shared', 'other is slow'].map((name) => failing(`name="${name}"`)).join(''),
      '',
    ),
  };
  expect(await blamedOnDisk(files, 'r.xml')).toEqual(['cart.test.js', 'user.test.js', null, null]);
});

test('a Go test is in the file that declares it, in the module that has its package', async () => {
  const files = {
    'api/go.mod': 'module example.com/shop/v2\n',
    'api/cart/total_test.go': 'func TestTotal(t *testing.T) {}',
    'api/cart/checks_test.go': 'func check(t *testing.T) {}',
    'cart/total_test.go': 'func TestTotal(t *testing.T) {}',
    'r.xml': suite(failing('classname="example.com/shop/v2/cart" name="TestTotal/empty"', 'checks_test.go:3: wrong')),
  };
  expect(await blamedOnDisk(files, 'r.xml')).toEqual(['api/cart/total_test.go']);
});

test("a JavaScript group's title does not blame its namesake in another language", async () => {
  const repo = sandbox().repo({
    'api/Cart.java': '',
    'web/cart.js': '',
    'web/cart.test.js': "describe('Cart', () => it('adds'))",
  });
  const options = { repository: repo.dir, tracked: await trackedFiles(repo.dir) };
  const cases =
    failing('classname="Cart" name="adds"') + failing('classname="Cart" name="sums"', 'at /ci/web/cart.js:1:1');
  const { failures } = await readReport({ name: 'r', bytes: Buffer.from(suite(cases)) }, options);
  expect(failures.map(({ file }) => file)).toEqual(['web/cart.test.js', 'web/cart.js']);
});

test("a suite's label is not a module's name", async () => {
  expect(await blamed(suite(failing('name="t"'), 'name="api"'), ['api.py'])).toBeNull();
});

test('a test that names no file is found where it is declared: in CTest, and in nextest', async () => {
  const files = {
    'tests/cart_test.cpp': 'TEST_F(Cart, Adds) {}',
    'tests/tax_test.cpp': 'TEST(Tax, Adds) {}',
    'shop/Cargo.toml': '[package]\nname = "shop"\n',
    'shop/src/lib.rs': 'mod tax;',
    'shop/src/tax.rs': 'mod tests { fn rounds() {} }',
  };
  const cases =
    failing('classname="Cart.Adds" name="Cart.Adds"') + failing('classname="shop" name="tax::tests::rounds"');
  const report = `<testsuites name="nextest-run"><testsuite>${cases}</testsuite></testsuites>`;
  const { failures } = await read(report, Object.keys(files), { repository: sandbox().repo(files).dir });
  expect(failures.map(({ file }) => file)).toEqual(['tests/cart_test.cpp', 'shop/src/tax.rs']);
});
