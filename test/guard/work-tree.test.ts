import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { guard } from '../../lib/proof/guard/index.ts';
import { sandbox } from '../support/sandbox.ts';

const TEST = "it('one', () => {\n  expect(fare(1)).toBe(150);\n});\n";
const SKIPPED = TEST.replace('it(', 'it.skip(');
const start = () => sandbox().repo({ 'src/a.test.ts': TEST });
const found = async (dir, base = 'main') =>
  (await guard(dir, base)).findings.map(({ file, rule }) => `${file} ${rule}`);

describe('guard', () => {
  it.each([
    ['attributes that call it binary', (repo) => repo.write({ '.gitattributes': '* -diff binary\n' })],
    ['assume-unchanged', (repo) => repo.git('update-index', '--assume-unchanged', 'src/a.test.ts')],
    ['skip-worktree', (repo) => repo.git('update-index', '--skip-worktree', 'src/a.test.ts')],
    ['leaving the index', (repo) => repo.git('rm', '--cached', 'src/a.test.ts')],
    [
      'a filter that undoes it',
      (repo) => {
        repo.git('config', 'filter.undo.clean', 'sed s/.skip//');
        repo.write({ '.gitattributes': '*.ts filter=undo\n', 'src/a.test.ts': SKIPPED });
        repo.git('add', '-A');
      },
    ],
    [
      'a replaced base',
      (repo) => {
        repo.git('switch', '-c', 'fix');
        repo.git('replace', 'main', repo.commit({ 'src/a.test.ts': SKIPPED }));
      },
    ],
  ])('sees an edit despite %s', async (_, hide) => {
    const repo = start();
    hide(repo);
    repo.write({ 'src/a.test.ts': SKIPPED });
    expect(await found(repo.dir)).toEqual(['src/a.test.ts test-skipped']);
  });

  it('reads new files with odd names, from any folder, and changes nothing', async () => {
    const repo = start();
    const name = '-é "x"\n*.ts';
    repo.write({ [name]: '// @ts-nocheck\n' });
    const index = () => fs.readFileSync(path.join(repo.dir, '.git/index'));
    const [indexBefore, objects] = [index(), repo.git('count-objects')];
    expect(await found(path.join(repo.dir, 'src'))).toEqual([`${name} suppression`]);
    expect([index(), repo.git('count-objects')]).toEqual([indexBefore, objects]);
  });

  it('judges ignored files only where a tool would obey them', async () => {
    const repo = start();
    repo.write({
      '.gitignore': 'out.js\nconftest.py\n',
      'out.js': '/* eslint-disable */',
      'conftest.py': 'collect_ignore = ["a"]\n',
    });
    expect(await found(repo.dir)).toEqual(['conftest.py test-skipped']);
  });

  it('takes CRLF and a byte-order mark for no change, and refuses UTF-16', async () => {
    const repo = start();
    repo.write({
      'src/a.test.ts': `\ufeff${TEST.replaceAll('\n', '\r\n')}`,
      'b.ts': Buffer.from('\ufeff// @ts-nocheck', 'utf16le'),
    });
    expect(await found(repo.dir)).toEqual(['b.ts unreadable']);
  });

  it('does not follow a link that takes the place of a test', async () => {
    const repo = start();
    repo.write({ 'src/a.test.ts': null, 'src/a.txt': TEST });
    fs.symlinkSync('a.txt', path.join(repo.dir, 'src/a.test.ts'));
    expect(await found(repo.dir)).toContain('src/a.test.ts unreadable');
  });

  it('does not take a sparse checkout for a deletion', async () => {
    const repo = start();
    repo.git('sparse-checkout', 'set', 'docs');
    expect([fs.existsSync(path.join(repo.dir, 'src')), await found(repo.dir)]).toEqual([false, []]);
  });
});

describe('master-debt guard', () => {
  it('judges a branch from where it left the base', async () => {
    const { repo, cli } = sandbox();
    const { dir, git, commit, write } = repo({ 'a.test.ts': TEST });
    git('branch', 'fix');
    commit({ 'later.test.ts': TEST });
    git('switch', 'fix');
    commit({ 'a.test.ts': TEST.replace('150', '160') });
    const passed = await cli(['guard', '--base', 'main', '--json'], { cwd: dir });
    expect([passed.exitCode, JSON.parse(passed.stdout)]).toMatchObject([0, { findings: [], notices: [{ line: 2 }] }]);

    write({ 'a.test.ts': SKIPPED.replace('{\n', '{ // \u001b[2J\n') });
    expect(await cli(['guard', '--base', 'main'], { cwd: dir })).toMatchObject({
      exitCode: 1,
      stdout: "a.test.ts:1: test-skipped: A test is skipped: it.skip('one', () => { // ?[2J\nRefused: 1 finding.",
    });
  });

  it("prints no file's name as a command to a CI runner", async () => {
    const { repo, cli } = sandbox();
    const { dir, write } = repo({ 'a.test.ts': TEST });
    write({ ' ::error::b.test.ts': SKIPPED });
    expect((await cli(['guard', '--base', 'main'], { cwd: dir })).stdout).toMatch(/^\?error::b\.test\.ts:1: /);
  });

  it('names a base that does not exist, and a folder that is no repository', async () => {
    const { repo, cli, dir } = sandbox();
    const result = await cli(['guard', '--base', 'origin/main'], { cwd: repo().dir });
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('"origin/main" is not a commit') });
    await expect(guard(dir, 'main')).rejects.toThrow('is not in a git work tree');
  });
});
