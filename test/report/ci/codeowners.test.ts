import { expect, test } from 'vitest';
import { parseCodeowners } from '../../../lib/report/ci/codeowners.ts';
import { withOwners } from '../../../lib/report/ci/owners.ts';
import { sandbox } from '../../support/sandbox.ts';

test.each([
  ['*', ['a.ts', '.config/x/a.ts'], []],
  ['*.js', ['a.js', 'x/y/a.js'], ['a.jsx', 'a.JS']],
  ['/build/logs/', ['build/logs/a', 'build/logs/x/a'], ['x/build/logs/a', 'build/logs']],
  ['docs/*', ['docs/a.md'], ['docs/x/a.md', 'x/docs/a.md']],
  ['apps/', ['apps/a', 'x/apps/y/a'], ['apps', 'myapps/a']],
  ['**/logs', ['logs/a', 'x/y/logs/a', 'x/logs'], ['catalogs/a']],
  ['/src/a?.ts', ['src/ab.ts'], ['src/a.ts', 'x/src/ab.ts']],
  ['src/**/test/**', ['src/test/a', 'src/x/y/test/z/a'], ['test/a']],
  ['/app/[id]/(shop)/', ['app/[id]/(shop)/page.tsx'], ['app/i/(shop)/page.tsx', 'app/[id]/shop/page.tsx']],
  ['/packages/@acme/c++/', ['packages/@acme/c++/a.cc'], ['packages/@acme/c/a.cc']],
  ['/my\\ docs/', ['my docs/a.md'], ['my/a.md']],
])('the pattern %s covers %j, and not %j', (pattern, covered, others) => {
  const ownersOf = parseCodeowners(`${pattern} @owner`);
  expect([...covered, ...others].filter((file) => ownersOf(file).length)).toEqual(covered);
});

test('the last match decides, a line with no owner clears, and a bad line is skipped', () => {
  const ownersOf = parseCodeowners(
    ['# All', '* @all', '/a/\t@acme/a dev@example.com # and why', '/a/free', '/b/ not-an-owner', '!/c/ @no'].join('\n'),
  );
  expect(['a/x', 'a/free/x', 'b/x', 'c/x'].map(ownersOf)).toEqual([
    ['@acme/a', 'dev@example.com'],
    [],
    ['@all'],
    ['@all'],
  ]);
});

test('the file in .github wins, and reads the same as Windows saves it', async () => {
  const reports = [{ failures: [{ kind: 'test', file: 'a.ts' }] }];
  const repo = sandbox().repo({ 'a.ts': '' });
  expect(await withOwners(repo.dir, reports)).toEqual(reports);
  repo.write({ CODEOWNERS: '* @root\n', '.github/CODEOWNERS': '\uFEFF*.ts @first\r\n*.md @second\r\n' });
  expect(await withOwners(repo.dir, reports)).toMatchObject([{ failures: [{ owners: ['@first'] }] }]);
});
