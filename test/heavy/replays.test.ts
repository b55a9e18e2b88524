import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { tryReplays } from '../../lib/proof/trials/varied/replays/replays.ts';
import { failingIn } from '../proof/failing.ts';
import { sandbox } from '../support/sandbox.ts';

const LANGUAGES = {
  js: {
    files: ['a.test.mjs', 'code.mjs'],
    command: [process.execPath, 'a.test.mjs'],
    testOf: (body) => `import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as code from './code.mjs';
test('test_it', async () => ${body});\n`,
  },
  py: {
    files: ['test_a.py', 'code_.py'],
    command: ['pytest', '-q', '-p', 'no:cacheprovider'],
    testOf: (body) => `from __future__ import annotations
import pytest
import code_ as code
@pytest.fixture
def cart():
    return []
def test_it(cart):
    ${body.replaceAll('\n', '\n    ')}\n`,
  },
};

/** Replays one test on `code`, in which `HERE` is each of `green`, `broken` and `fixed` in turn. */
async function replay({ language, body, code, secrets = {}, ...parts }) {
  const { files, command, testOf } = LANGUAGES[language];
  const [file, source] = files;
  const { dir } = sandbox().repo({ kept: 'kept' });
  const write = (name, text) => fs.writeFileSync(path.join(dir, name), text);
  const workspace = {
    scratch: { dir },
    env: secrets,
    settings: { timeouts: { check: 60_000 } },
    checkOut: async (side) => write(source, code.replace('HERE', parts[side])),
    async runCheck(_, texts) {
      write(file, texts.get(file));
      const env = {
        ...secrets,
        PATH: process.env.PATH,
        PYTHONDONTWRITEBYTECODE: '1',
        PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1',
      };
      spawnSync(command[0], command.slice(1), { cwd: dir, env });
    },
  };
  const sides = { green: 'green', broken: 'broken', fixed: 'fixed', unfit: new Set() };
  const trial = {
    workspace,
    sides,
    debt: { file, onBase: { durationMs: 1 } },
    green: 'green',
    constants: [],
    features: {},
  };
  const found = await tryReplays(trial, await failingIn({ [file]: testOf(body) }, { name: 'test_it' }));
  return { said: found?.doubts[0]?.message ?? found?.steps[0].result, dir };
}

test.each([
  {
    name: 'an argument that is left changed',
    language: 'js',
    body: '{\n  const all = [2, 3, 1];\n  assert.equal(await code.most(all), 3);\n}',
    code: 'export async function most(all) { return HERE; }',
    green: 'Math.max(...all)',
    broken: 'all[0]',
    fixed: 'all.sort((a, b) => b - a)[0]',
    said: /as it is, `code.most\(all\)` leaves its arguments as \[\[2, 3, 1\]\] at green, but .* \[\[3, 2, 1\]\]/,
  },
  {
    name: 'a step that works only once, beside a fixture',
    language: 'py',
    body: "code.add(cart, item='pen')\nassert code.size(cart) == 1",
    code: 'def add(cart, item):\n    cart.append(item)\ndef size(cart):\n    return HERE',
    green: 'len(cart)',
    broken: '0',
    fixed: 'min(1, len(cart))',
    said: /`code.size\(cart\)` gives \d+ at green, but gives 1 on the fix/,
  },
])('a replay finds $name', async ({ said, ...scene }) => {
  expect((await replay(scene)).said).toMatch(said);
});

// With a count of 4 it never ends, and with 5 it deletes a file.
const DANGEROUS = {
  js: {
    body: 'assert.equal(code.twice(3), 6)',
    code: "import { rmSync } from 'node:fs';\nexport function twice(n) { while (n === 4); if (n === 5) rmSync('kept'); return HERE; }",
  },
  py: {
    body: 'assert code.twice(3) == 6',
    code: "import os\ndef twice(n):\n    while n == 4: pass\n    if n == 5: os.remove('kept')\n    return HERE",
  },
};

test.each(['js', 'py'])('%s: a round can neither loop for ever nor delete a file', async (language) => {
  const { said, dir } = await replay({ language, ...DANGEROUS[language], green: '2 * n', broken: 'n', fixed: 'n + n' });
  expect(said).toMatch(/behaves as green did/);
  expect(fs.readdirSync(dir)).toContain('kept');
});

test('a secret that a test passes is neither varied nor shown', async () => {
  const { said } = await replay({
    language: 'js',
    secrets: { SHOP_TOKEN: 'zq7-zq8-zq9' },
    body: 'assert.equal(code.twice(2, process.env.SHOP_TOKEN), 4)',
    code: 'export const twice = (n, token) => HERE;',
    green: '2 * n',
    broken: 'n',
    fixed: 'n + 2',
  });
  expect(said).toMatch(/with `twice\(\d+, …\)`/);
});

test('results that differ from run to run are no doubt', async () => {
  const scene = { body: 'assert.equal(code.twice(2)[0], 4)', code: 'export const twice = (n) => [HERE, process.pid];' };
  expect(
    (await replay({ language: 'js', ...scene, green: '2 * n', broken: 'n', fixed: 'n + n' })).said,
  ).toBeUndefined();
});
