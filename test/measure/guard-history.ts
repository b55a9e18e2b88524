// How often the guard refuses real bug fixes: npx tsx test/measure/guard-history.ts [--list] REPOSITORY…
import path from 'node:path';
import { evaluateChange, isJudged } from '../../lib/proof/guard/evaluate-change.ts';
import { languageOf } from '../../lib/proof/guard/languages/index.ts';
import { blobsOf, textsOf } from '../../lib/proof/guard/work-tree.ts';
import { git } from '../../lib/util/git.ts';

const COMMITS_EACH = Number(process.env.COMMITS_EACH ?? 40);
const MAX_FILES = 10;

/** The newest commits with one parent and "fix" in the subject that change code, and at most ten files. */
async function bugFixes(repository) {
  const log = await git(repository, [
    'log',
    '--min-parents=1',
    '--max-parents=1',
    '--max-count=4000',
    '--no-renames',
    '--name-only',
    '--format=%x00%h %s',
  ]);
  return log
    .split('\0')
    .map((entry) => entry.split('\n').filter(Boolean))
    .filter(
      ([title = '', ...files]) =>
        /\bfix(?:e[sd])?\b/i.test(title) && files.length <= MAX_FILES && files.some(languageOf),
    )
    .slice(0, COMMITS_EACH)
    .map(([title, ...files]) => ({ title, sha: title.split(' ')[0], files }));
}

async function verdictOn(repository, { sha, files }) {
  const [before, after] = await Promise.all([blobsOf(repository, `${sha}^`), blobsOf(repository, sha)]);
  const texts = await textsOf(
    repository,
    files.filter(isJudged).flatMap((file) => [before.get(file), after.get(file)].filter(Boolean)),
  );
  const changes = files
    .filter(isJudged)
    .map((file) => ({ file, before: texts.get(before.get(file)), after: texts.get(after.get(file)) }));
  return evaluateChange(changes, { before: [...before.keys()], after: [...after.keys()] });
}

const rows = [];
for (const repository of process.argv.slice(2).filter((argument) => argument !== '--list')) {
  const row = {
    name: `${path.basename(repository)} at ${await git(repository, ['rev-parse', '--short', 'HEAD'])}`,
    commits: 0,
    refused: 0,
  };
  for (const commit of await bugFixes(repository)) {
    const { findings } = await verdictOn(repository, commit);
    row.commits++;
    if (findings.length === 0) continue;
    row.refused++;
    if (!process.argv.includes('--list')) continue;
    console.log(`${path.basename(repository)} ${commit.title}`);
    const oneOfEach = new Map(findings.map((found) => [found.rule, found]));
    for (const { file, line, rule, message } of oneOfEach.values())
      console.log(`    ${file}:${line} ${rule}${message.replace(/^[^:]*/, '')}`);
  }
  rows.push(row);
}

const sum = (field) => rows.reduce((total, row) => total + row[field], 0);
console.log('| Repository | Commits | Refused |\n|-|-|-|');
for (const { name, commits, refused } of [...rows, { name: 'All', commits: sum('commits'), refused: sum('refused') }]) {
  console.log(`| ${name} | ${commits} | ${refused} |`);
}
