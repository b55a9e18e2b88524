// The guard's verdicts on real commits: npx tsx test/measure/guard-history.ts fixes|tests [--diffs|--list] CLONE…
// --diffs prints the sample without any verdict, to be labelled in guard-labels.txt. --list prints each verdict.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { evaluateChange } from '../../lib/proof/guard/evaluate-change.ts';
import { languageOf } from '../../lib/proof/guard/languages/index.ts';
import { isJudged } from '../../lib/proof/guard/paths.ts';
import { blobsOf, textsOf } from '../../lib/proof/guard/work-tree.ts';
import { git } from '../../lib/util/git.ts';
import { tally } from '../../lib/util/lists.ts';

/** Each repository's newest commits with one parent that change code, chosen by their subject and size alone. */
const SAMPLES = {
  fixes: { subject: /\bfix(?:e[sd])?\b/i, files: 10, lines: Infinity, each: 20 },
  tests: {
    subject:
      /\b(?:flak|relax|loosen|xfail|silenc|suppress|toleran)|\b(?:skip|disabl|ignor|fix)\w*\b.*\b(?:tests?|warnings?|lint\w*|mypy|clippy)\b/i,
    files: 3,
    lines: 30,
    each: 12,
  },
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { diffs: { type: 'boolean' }, list: { type: 'boolean' } },
});
const [name, ...repositories] = positionals;
const sample = SAMPLES[name];
const labelled = readFileSync(new URL('guard-labels.txt', import.meta.url), 'utf8').matchAll(/^(\w{10}) (\w+)/gm);
const labels = new Map(Array.from(labelled, ([, sha, label]) => [sha, label]));

async function commitsOf(repository) {
  const log = await git(repository, [
    'log',
    '--min-parents=1',
    '--max-parents=1',
    '--max-count=4000',
    '--format=%H %s',
  ]);
  const commits = [];
  for (const title of log.split('\n').filter((line) => sample.subject.test(line))) {
    if (commits.length === sample.each) break;
    const sha = title.slice(0, 10);
    const stat = await git(repository, ['show', '--no-renames', '--numstat', '--format=', sha]);
    const rows = stat.split('\n').map((row) => row.split('\t'));
    const files = rows.map(([, , file = '']) => file);
    const lines = rows.reduce((sum, [added, removed]) => sum + (Number(added) + Number(removed) || 0), 0);
    if (files.length <= sample.files && lines <= sample.lines && files.some(languageOf))
      commits.push({ sha, subject: title.slice(41), files });
  }
  return commits;
}

async function verdictOn(repository, { sha, files }) {
  const [before, after] = await Promise.all([blobsOf(repository, `${sha}^`), blobsOf(repository, sha)]);
  const judged = files.filter(isJudged);
  const texts = await textsOf(
    repository,
    judged.flatMap((file) => [before.get(file), after.get(file)].filter(Boolean)),
  );
  const changes = judged.map((file) => ({
    file,
    before: texts.get(before.get(file)),
    after: texts.get(after.get(file)),
  }));
  return evaluateChange(changes, { before: [...before.keys()], after: [...after.keys()] });
}

const outcomes = [];
for (const repository of repositories) {
  for (const commit of await commitsOf(repository)) {
    const { sha, subject } = commit;
    if (values.diffs) {
      console.log(`\n### ${sha} ${subject}\n${await git(repository, ['show', '--format=', '--unified=2', sha])}`);
      continue;
    }
    const { findings, notices } = await verdictOn(repository, commit);
    const outcome = `${labels.get(sha) ?? 'unlabelled'} | ${findings.length ? 'refused' : notices.length ? 'noticed' : 'passed'}`;
    outcomes.push(outcome);
    if (!values.list) continue;
    console.log(`${outcome} | ${repository} ${sha} ${subject}`);
    const oneOfEach = new Map((findings.length ? findings : notices).map((found) => [found.rule, found]));
    for (const { file, line, rule, message } of oneOfEach.values())
      console.log(`    ${file}:${line} ${rule}${message.replace(/^[^:]*/, '')}`);
  }
}
if (!values.diffs) console.log('| Label | Verdict | Commits |\n|-|-|-|');
for (const [outcome, count] of tally(outcomes.sort())) console.log(`| ${outcome} | ${count} |`);
