import { execa } from 'execa';
import { expect, test } from 'vitest';
import lock from '../../package-lock.json' with { type: 'json' };
import { POLYGLOT } from '../init/repositories.ts';
import { firstFixes } from '../support/first-fix.ts';
import { npmEnv } from '../support/npm.ts';
import { sandbox } from '../support/sandbox.ts';

test('its workflows pass actionlint', async () => {
  const box = sandbox();
  const { dir } = box.repo(POLYGLOT);
  await box.cli(['init'], { cwd: dir });
  const { stderr } = await execa('actionlint', ['-verbose'], { cwd: dir });
  expect(stderr).toContain('Found 0 errors in 2 files');
});

test('what it writes for TypeScript gets a test, a lint error and a type error fixed', async () => {
  const box = sandbox();
  Object.assign(box.env, npmEnv());
  const versions = ['vitest', 'eslint', 'typescript'].map((name) => [
    name,
    lock.packages[`node_modules/${name}`].version,
  ]);
  const repo = box.repo({
    '.gitignore': 'node_modules\n',
    'package.json': JSON.stringify({ type: 'module', devDependencies: Object.fromEntries(versions) }),
    'tsconfig.json': '{ "compilerOptions": { "strict": true }, "include": ["src"] }',
    'eslint.config.js': "export default [{ rules: { 'prefer-const': 'error' } }];\n",
    'src/add.ts': 'export const add = (a: number, b: number) => a - b;\n',
    'src/price.ts': "export const price: number = '5';\n",
    'src/tax.js': 'let rate = 0.2;\nexport const tax = (net) => net * rate;\n',
    'test/add.test.ts':
      "import { expect, test } from 'vitest';\nimport { add } from '../src/add';\ntest('adds', () => expect(add(1, 2)).toBe(3));\n",
  });
  await execa('npm', ['install', '--package-lock-only'], { cwd: repo.dir, env: box.env, extendEnv: false });

  expect(
    await firstFixes(box, repo, {
      'test/add.test.ts': { 'src/add.ts': 'export const add = (a: number, b: number) => a + b;\n' },
      'src/price.ts': { 'src/price.ts': 'export const price: number = 5;\n' },
    }),
  ).toEqual({
    'src/price.ts': 'scripted changed src/price.ts',
    'src/tax.js': 'autofix changed src/tax.js',
    'test/add.test.ts': 'scripted changed src/add.ts',
  });
});

test('what it writes for Python does the same, in a folder, with nothing ignored', async () => {
  const box = sandbox();
  // pip finds the tools already there, so the test needs no package index.
  const { stdout: packages } = await execa('python3', ['-c', 'import site; print(site.getsitepackages()[0])']);
  Object.assign(box.env, { PYTHONPATH: packages, PIP_NO_INDEX: '1' });
  const repo = box.repo({
    'api/requirements-dev.txt': 'pytest\nruff\nmypy\n',
    'api/add.py': 'def add(a: int, b: int) -> int:\n    return a - b\n',
    'api/price.py': 'PRICE: int = "5"\n',
    'api/tax.py': 'import os\n\nRATE = 0.2\n',
    'api/tests/test_add.py': 'from add import add\n\n\ndef test_adds():\n    assert add(1, 2) == 3\n',
  });

  expect(
    await firstFixes(box, repo, {
      'api/tests/test_add.py': { 'api/add.py': 'def add(a: int, b: int) -> int:\n    return a + b\n' },
      'api/price.py': { 'api/price.py': 'PRICE: int = 5\n' },
    }),
  ).toEqual({
    'api/price.py': 'scripted changed api/price.py',
    'api/tax.py': 'autofix changed api/tax.py',
    'api/tests/test_add.py': 'scripted changed api/add.py',
  });
});
