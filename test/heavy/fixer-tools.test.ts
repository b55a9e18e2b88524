import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { MEND, put, SOURCE, TESTS, world } from '../fixer/world.ts';
import { ROOT } from '../support/sandbox.ts';

const tool = (name) => path.join(ROOT, 'node_modules/.bin', name);
const inTurn = (first, second) => `if [ $try = 1 ]; then ${first} else ${second} fi`;
const debt = (kind, file) => ({ file, failures: [{ kind, file }] });

test('the shipped workflow passes actionlint', async () => {
  const { all, exitCode } = await execa('actionlint', ['examples/workflows/master-debt-fix.yml'], {
    cwd: ROOT,
    all: true,
  });
  expect([all, exitCode]).toEqual(['', 0]);
});

test('vitest: a failing hook hid the tests, and a fix that breaks one of them is refused', async () => {
  const file = 'test/a price.test.mjs';
  const tests = TESTS.replace("import { test } from 'node:test';\n", '').replace(
    /test\('mul.*/s,
    (all) =>
      `describe('total', () => {\nbeforeAll(() => { if (total(1, 1) === 2) throw new Error('no'); });\n${all}});\n`,
  );
  const run = [tool('vitest'), 'run', '--globals', '{file}', '--reporter=junit', '--outputFile={report}'];
  const w = await world({
    files: { [file]: tests, '.gitignore': 'node_modules' },
    job: debt('test', file),
    settings: { checks: { unit: { run } } },
  });
  expect(await w.fix(inTurn(put(SOURCE, 'export const total = () => 12;'), MEND))).toMatchObject({ outcome: 'fixed' });
  expect(w.briefs()[1]).toMatch(/refused\n\n> Still fails: .*doubles two/);
  expect(w.changed()).toEqual([SOURCE]);
});

test('ESLint: its autofix does half, and the agent the rest', async () => {
  const file = '-odd name.js';
  const w = await world({
    files: {
      [file]: 'var a = 1;\nexport const b = a == 2;\n',
      'eslint.config.mjs': "export default [{ rules: { 'no-var': 2, eqeqeq: 2 } }];",
    },
    job: debt('lint', file),
    settings: {
      checks: { unit: { run: [tool('eslint'), '-f', 'json', '{file}'], autofix: [tool('eslint'), '--fix', '{file}'] } },
    },
  });
  const { headAfter } = await w.fix(`sed -i 's/==/===/' './${file}'`);
  expect(w.onOrigin('show', `${headAfter}:${file}`)).toBe('let a = 1;\nexport const b = a === 2;');
});

test('tsc: other debt may stay, and an error may not move to another file', async () => {
  const w = await world({
    files: {
      'tsconfig.json': '{"compilerOptions": {"noEmit": true, "types": []}}',
      'a.ts': "export const a: number = '1';\n",
      'b.ts': "import { a } from './a';\nexport const b: number = a;\n",
      'c.ts': 'export const c: string = 1;\n',
    },
    job: debt('type', 'a.ts'),
    settings: { checks: { unit: { run: [tool('tsc')] } } },
  });
  const script = inTurn(put('a.ts', "export const a: string = '1';\n"), put('a.ts', 'export const a: number = 1;\n'));
  expect(await w.fix(script)).toMatchObject({ outcome: 'fixed' });
  expect(w.briefs()[1]).toMatch(/refused\n\n> Newly fails: b\.ts/);
});

test('pytest: a file that could not be collected is fixed, and its caches stay out', async () => {
  const file = 'test_price.py';
  const w = await world({
    files: { [file]: 'from price import total\n\ndef test_total():\n    assert total(3, 4) == 12\n' },
    job: debt('test', file),
    settings: { checks: { unit: { run: ['pytest', '{file}', '--junitxml={report}'] } } },
  });
  const script = `${put('price.py', 'def total(price, count):\n    return price * count\n')} pytest ${file}`;
  expect(await w.fix(script)).toMatchObject({ outcome: 'fixed' });
  expect(w.changed()).toEqual(['price.py']);
});
