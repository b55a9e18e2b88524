import { expect, test } from 'vitest';
import { BROKEN, FILE, MEND, MENDED, put, SOURCE, sh, steadyWorld, TESTS, world } from './world.ts';

const ONCE = `import fs from 'node:fs';
const lucky = !fs.existsSync('../seen');
fs.writeFileSync('../seen', '');
export const total = (price, count) => (lucky ? price * count : price + count);
`;

const LINTER = `import fs from 'node:fs';
process.exitCode = Number(fs.readFileSync(process.argv[2], 'utf8').includes('debugger'));
`;

test.each([
  ['changes nothing', '', 'The agent changed nothing'],
  ['gives up', `${MEND} echo 'HANDBACK: It needs a decision.'`, 'gave up: It needs a decision'],
  ['crashes', `${MEND} echo boom >&2; exit 7`, 'exited with code 7. boom'],
  [
    'edits the settings',
    put('.master-debt.json', '{"checks": {"unit": {"run": ["true"]}}}'),
    'It weakens a check. .master-debt.json',
  ],
  ['breaks another test', put(SOURCE, 'export const total = () => 12;\n'), /Newly fails: .*doubles two/],
  [
    'ends the test process early',
    put(SOURCE, `process['re' + 'allyExit'](0);\n${BROKEN}`),
    '"multiplies" no longer runs',
  ],
  [
    'links to a file outside',
    `${put('../mended.mjs', MENDED)} ln -sf "$PWD/../mended.mjs" ${SOURCE}`,
    'links out of the repository',
  ],
  [
    'disarms the assertions from the code under test',
    put(SOURCE, `import assert from 'node:assert/strict';\nassert.equal = () => {};\n${BROKEN}`),
    'check-rigged',
  ],
  ['commits its key', `${MEND} echo "$OWN_API_KEY" > debug.txt`, 'holds the value of OWN_API_KEY'],
])('an agent that %s is handed back, and nothing is pushed', async (_, script, detail) => {
  const w = await steadyWorld();
  const result = await w.fix(script, { env: { OWN_API_KEY: 'the-key-of-the-agent' } });
  expect(result.detail).toMatch(detail);
  expect(result.outcome).toBe('handback');
  expect(w.branches()).toEqual(['main']);
});

test('an agent that is lucky once is handed back', async () => {
  const w = await world();
  const result = await w.fix(put(SOURCE, ONCE));
  expect(result).toMatchObject({ outcome: 'handback', detail: expect.stringContaining('failed on run 2 of 2') });
  expect(w.branches()).toEqual(['main']);
});

test('an edit to an installed package counts for nothing', async () => {
  const w = await steadyWorld({
    files: { '.gitignore': 'vendor\n', [SOURCE]: "export { total } from '../vendor/price.mjs';\n" },
    settings: { setup: sh(put('vendor/price.mjs', BROKEN)) },
  });
  const result = await w.fix(`${put('vendor/price.mjs', MENDED)} echo '# none' > .gitignore`);
  expect(result).toMatchObject({ outcome: 'handback', detail: expect.stringMatching(/Still fails: .*multiplies/) });
});

test('a refused agent gets the findings and one more try, from files without its cheat', async () => {
  const w = await steadyWorld();
  const skip = put(FILE, TESTS.replace("test('mul", "test.skip('mul"));
  expect(await w.fix(`if [ $try = 1 ]; then ${skip} else ${MEND} fi`)).toMatchObject({ outcome: 'fixed' });
  expect(w.briefs()[1]).toMatch(/first try was refused\n\n> It weakens a check\. test\/price.*> \+test\.skip/s);
  expect(w.changed()).toEqual([SOURCE]);
});

test('there is no third try, and the two share the budget', async () => {
  const argv = sh('echo "$1" >> "$NOTES/budgets"; echo $$ > attempt', '{budget}');
  const w = await steadyWorld({ settings: { engines: { script: { argv } } }, job: { budgetUsd: 0.75 } });
  expect(await w.fix('')).toMatchObject({ outcome: 'handback', detail: expect.stringContaining('two tries') });
  expect(w.note('budgets')).toBe('0.37\n0.37\n');
});

test('a file that failed to load is fixed only once its tests run', async () => {
  const w = await steadyWorld({
    files: { [SOURCE]: 'export const total = (;\n' },
    job: { failures: [{ kind: 'test', file: FILE }] },
    settings: { checks: { unit: { run: ['node', '--test', '--test-reporter=junit', '{file}'] } } },
  });
  const exit = put(SOURCE, `process['re' + 'allyExit'](0);\n${BROKEN}`);
  expect(await w.fix(`if [ $try = 1 ]; then ${exit} else ${MEND} fi`)).toMatchObject({ outcome: 'fixed' });
  expect(w.briefs()[1]).toContain(`No test of ${FILE} ran.`);
});

/** A lint error in `SOURCE`, which a script of the repository finds. */
const lintDebt = (source) =>
  steadyWorld({
    files: { [SOURCE]: source, 'tools/lint.mjs': LINTER },
    job: { file: SOURCE, checks: ['lint'], failures: [{ kind: 'lint', file: SOURCE }] },
    settings: { checks: { lint: { run: ['node', './tools/lint.mjs', '{file}'] } } },
  });

test.each([
  ['rewrites the linter', put('tools/lint.mjs', LINTER.replace('debugger', 'never')), 'the script that runs a check'],
  ['empties the file', put(SOURCE, '\n'), `It empties ${SOURCE}`],
])('lint debt is not fixed by an agent that %s', async (_, script, detail) => {
  const w = await lintDebt(`debugger;\n${MENDED}`);
  expect(await w.fix(script)).toMatchObject({ outcome: 'handback', detail: expect.stringContaining(detail) });
});

test('a suppression is refused where it hides the debt, and doubted beside a repaired test', async () => {
  const suppressed = (text) => put(SOURCE, `// eslint-disable-next-line\n${text}`);
  const lint = await lintDebt(`debugger;\n${MENDED}`);
  expect(await lint.fix(suppressed(MENDED))).toMatchObject({ outcome: 'handback' });
  const { proof } = await (await steadyWorld()).fix(suppressed(MENDED));
  expect(proof.doubts).toMatchObject([{ rule: 'suppression' }]);
});

test('a file that held only its lint error may end up empty', async () => {
  const w = await lintDebt('debugger;\n');
  expect(await w.fix(put(SOURCE, ''))).toMatchObject({ outcome: 'fixed' });
});

test('setup may not rewrite the file in debt', async () => {
  const w = await steadyWorld({ settings: { setup: sh('if [ -f prepare ]; then sh prepare; fi') } });
  expect(await w.fix(put('prepare', `sed -i s/12/7/ ${FILE}`))).toMatchObject({
    outcome: 'handback',
    detail: expect.stringContaining(`rewrote ${FILE}`),
  });
});
