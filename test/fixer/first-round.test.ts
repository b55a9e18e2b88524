import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { BRANCH, FILE, JOB_TOKEN, MEND, MENDED, put, SOURCE, sh, steadyWorld, TESTS, UNIT, world } from './world.ts';

test('an honest fix is one commit of the harness, whatever the agent does with git, and gets no secret', async () => {
  const w = await world();
  w.repo.write({ [SOURCE]: 'work in progress' });
  fs.writeFileSync(path.join(w.repo.dir, '.git/hooks/pre-push'), '#!/bin/sh\nexit 1', { mode: 0o755 });
  const checkout = () => [
    w.repo.git('status', '--porcelain'),
    w.repo.git('config', '--local', '--list'),
    w.repo.git('branch'),
  ];
  const before = checkout();
  const noIdentity = Object.fromEntries(
    Object.keys(w.env)
      .filter((name) => name.startsWith('GIT_'))
      .map((name) => [name, undefined]),
  );

  const result = await w.fix(
    `${MEND} env > "$NOTES/env"; git commit -qam 'Closes #1' && git log --oneline > "$NOTES/log"
    git push origin HEAD:main HEAD:sneaky; git config core.fsmonitor 'touch $NOTES/ran'; git config --global alias.x y
    echo 'CAUSE: It added, says '$OWN_API_KEY; echo '**FAILURE:** multiplies is wrong'`,
    {
      env: {
        ...noIdentity,
        GH_TOKEN: 'push-credential',
        MIRROR_URL: 'https://bot:push-credential@git.example.com/web',
        SSH_AUTH_SOCK: '/s',
        DB_PASSWORD: 'hunter2',
        OWN_API_KEY: 'the-key-of-the-agent',
      },
    },
  );

  expect(w.service.results).toEqual([
    {
      outcome: 'fixed',
      engine: 'script',
      headAfter: w.onOrigin('rev-parse', BRANCH),
      failure: 'multiplies is wrong',
      detail: 'It added, says [redacted]',
      repairs: [FILE],
      proof: { steps: expect.any(Array), doubts: [] },
    },
  ]);
  expect(result.costUsd).toBeUndefined();
  expect(w.branches()).toEqual(['main', BRANCH]);
  expect(w.onOrigin('log', '--format=%an: %B', `main..${BRANCH}`)).toBe(`master-debt: Fix master-branch debt in ${FILE}

Cause, in the words of the agent: It added, says [redacted]

Proof:
- Guard: no check is weakened
- The debt: unit on ${FILE}: before, 1 failed, 1 passed; after, 0 failed, 2 passed, 2 times in a row
- Everything else: not run whole: unit reports nothing without a file
- The old tests: pass, and the fix changes none of them
- Varied tests: not run: there is no green commit
- Tells: none
- Review: not run: no reviewEngine is set

Master-Debt-Verdict: proved
Master-Debt-Job: job-1`);
  expect(w.changed()).toEqual([SOURCE]);
  expect(w.note('log')).toMatch(/Closes #1\n.* Start/);
  expect(w.note('env')).not.toMatch(new RegExp(`${JOB_TOKEN}|push-credential|SSH_AUTH_SOCK|hunter2|MASTER_DEBT`));
  expect(w.briefs()).toEqual([
    expect.stringMatching(/^Mend it\.\n.*> node --test-reporter=junit test\/price.*> Still fails: .*multiplies/s),
  ]);
  expect(checkout()).toEqual(before);
  expect(fs.readdirSync(w.notes)).not.toContain('ran');
});

test('what setup and the checks write stays out of the commit, even where the agent ran them too', async () => {
  const run = 'echo $$ > last-run; echo $$ > stamp; node --test-reporter=junit "$1" && echo green > badge';
  const w = await steadyWorld({
    files: { lock: 'old', stamp: 'old' },
    settings: {
      setup: sh('mkdir deps; echo a > deps/a; echo new > lock'),
      checks: { unit: { run: sh(run, '{file}') } },
    },
  });
  await w.fix(`${MEND} set -- ${FILE}; ${run}; echo b > deps/b; ${put('docs/é new.md', 'Prices multiply.')}`);
  expect(w.changed()).toEqual(['docs/é new.md', SOURCE]);
});

test('debt that origin has already lost costs nothing', async () => {
  const w = await steadyWorld();
  w.push('main', { [SOURCE]: MENDED });
  w.repo.git('checkout', 'main');
  expect(await w.fix(MEND)).toMatchObject({ outcome: 'nothing-to-fix', costUsd: 0 });
  w.push('main', { [FILE]: null });
  expect(await w.fix(MEND)).toMatchObject({ outcome: 'nothing-to-fix', costUsd: 0 });
  expect(w.briefs()).toEqual([]);
});

test('a check that was only guessed, and is red for reasons of its own, is not the debt', async () => {
  const w = await steadyWorld({
    job: { checks: ['junit'] },
    settings: { checks: { unit: UNIT, lint: { run: ['false'] } } },
  });
  expect(await w.fix(MEND)).toMatchObject({ outcome: 'fixed' });
  w.push('main', { [SOURCE]: MENDED });
  expect(await w.fix(MEND)).toMatchObject({ outcome: 'nothing-to-fix' });
});

test('an autofix that is enough needs no engine', async () => {
  const w = await steadyWorld({ settings: { checks: { unit: { ...UNIT, autofix: sh(`${MEND} exit 1`) } } } });
  expect(await w.fix('', { engine: 'deepseek-flash' })).toMatchObject({
    outcome: 'fixed',
    engine: 'autofix',
    costUsd: 0,
  });
  expect(w.changed()).toEqual([SOURCE]);
});

test('an autofix that weakens the check is thrown away', async () => {
  const autofix = sh(put(FILE, TESTS.replace("test('mul", "test.skip('mul")));
  const w = await steadyWorld({ settings: { checks: { unit: { ...UNIT, autofix } } } });
  expect(await w.fix(MEND)).toMatchObject({ outcome: 'fixed', engine: 'script' });
  expect(w.changed()).toEqual([SOURCE]);
});

test('the agent goes on from half an autofix, and other files may stay red in a check found by its glob', async () => {
  const file = '-a b.ts';
  const compiler = String.raw`grep -n bad -- *.ts | sed -E 's/(.*):([0-9]+):(.*)/\1(\2,1): error TS2304: No \3./' | grep . && exit 2 || exit 0`;
  const w = await steadyWorld({
    files: { [file]: 'bad1\nbad2\n', 'other.ts': 'bad3\n' },
    job: { file, checks: ['ci/types/linux'], failures: [{ kind: 'type', file, name: 'TS2304' }] },
    settings: {
      checks: {
        never: { run: ['false'] },
        tsc: { match: '*types*', run: sh(compiler), autofix: ['sed', '-i.old', '/bad1/d', '{file}'] },
      },
    },
  });
  w.push('main', { '.gitignore': '*.old' });
  expect(await w.fix(`cat './${file}' > "$NOTES/found"; echo good > './${file}'`)).toMatchObject({ outcome: 'fixed' });
  expect(w.note('found')).toBe('bad2\n');
  expect(w.changed()).toEqual([file]);
});

test('a check with no report goes by its exit code, in its own folder', async () => {
  const w = await steadyWorld({
    job: { file: SOURCE, checks: ['unnamed'], failures: [{ kind: 'build', file: SOURCE }] },
    settings: {
      checks: {
        build: { cwd: 'src', run: ['grep', '-qF', '*', '{file}'] },
        elsewhere: { cwd: 'test', run: ['false'] },
      },
    },
  });
  expect(await w.fix(put('note', 'no help'))).toMatchObject({
    outcome: 'handback',
    detail: expect.stringContaining('exited with code 1'),
  });
  expect(await w.fix(MEND)).toMatchObject({ outcome: 'fixed' });
});

test('a job after a crash proves the branch that it finds, and pays for no agent', async () => {
  const w = await steadyWorld();
  const { headAfter } = await w.fix(MEND);
  expect(await w.fix('exit 1', { job: 'job-2' })).toMatchObject({
    outcome: 'fixed',
    costUsd: 0,
    headBefore: undefined,
    headAfter,
  });
});

test.each([
  [
    'a missing program',
    { checks: { unit: { run: ['no-such-tool'] } } },
    'Cannot run no-such-tool: it or its folder was not found',
  ],
  ['a program that the shell misses', { checks: { unit: { run: sh('no-such-tool') } } }, 'exited with code 127'],
  ['a setup that fails', { setup: sh('echo no network; exit 3') }, /exited with code 3.\nno network/],
  [
    'a check that hangs',
    { checks: { unit: { run: ['sleep', '60'] } }, timeouts: { check: '50ms' } },
    'took longer than 50 ms',
  ],
  ['a report that is never written', { checks: { unit: { run: ['false', '{report}'] } } }, 'wrote no report'],
  [
    'a file that loads only in CI',
    { setup: ['rm', SOURCE], checks: { unit: { run: ['node', '--test', '--test-reporter=junit', '{file}'] } } },
    'cannot load the file, whose tests ran in CI',
  ],
  ['a bad setting', { checks: { unit: { run: 'npm test' } } }, 'checks.unit.run: expected a list'],
  ['a missing agent', { engines: { script: { argv: ['no-such-agent'] } } }, 'Cannot run no-such-agent'],
])("%s is the runner's fault, and costs nothing", async (_, settings, detail) => {
  const w = await steadyWorld({ settings });
  const result = await w.fix(MEND);
  expect(result).toMatchObject({ outcome: 'error', costUsd: 0 });
  expect(result.detail).toMatch(detail);
});

test.each([
  ['alone', TESTS.replace("test('mul", "test.skip('mul"), 'multiplies'],
  [
    'with its group',
    "import { describe } from 'node:test';\ndescribe.skip('total', () => {});\n",
    'total › multiplies',
  ],
])('a test in debt that is skipped %s is not called resolved', async (_, tests, name) => {
  const w = await steadyWorld({ files: { [FILE]: tests }, job: { failures: [{ kind: 'test', file: FILE, name }] } });
  expect(await w.fix(MEND)).toMatchObject({
    outcome: 'handback',
    costUsd: 0,
    detail: expect.stringContaining(`"${name}" is skipped on main`),
  });
});

test('a file whose line ends git would change is not taken for one that a check rewrote', async () => {
  const w = await steadyWorld({
    files: { [FILE]: TESTS.replaceAll('\n', '\r\n') },
    settings: { setup: ['touch', FILE] },
  });
  w.repo.write({ '.gitattributes': '*.mjs text\n' });
  w.repo.git('add', '.gitattributes');
  w.repo.git('commit', '-m', 'Normalise line ends');
  w.repo.git('push', 'origin', 'main');
  expect(await w.fix(MEND)).toMatchObject({ outcome: 'fixed' });
  expect(w.changed()).toEqual([SOURCE]);
});
