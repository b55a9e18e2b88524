// The proof's verdicts on real bug fixes: npm run build && npx tsx test/measure/proof-history.ts KIND COUNT GIT_DIR…
// It runs the repositories' tests, with pytest or Vitest and no other package. KIND is one of the keys of STAGINGS.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { belongsToTests } from '../../lib/proof/trials/old-tests.ts';
import { testLikeness } from '../../lib/util/test-files.ts';
import { printTotals, record, settingsFor, withRepository } from './proof-staging.ts';

const isCode = (file) => /\.(py|[jt]s)$/.test(file);

/** Each starts with the files of the fix's commit in the work tree, and leaves a history with a fix on top. */
const STAGINGS = {
  // The source part is reverted by a commit. The fix gets a comment, or it would be proved as a mere undo.
  reverted({ cwd, commit }, { sources, take }) {
    commit({}, 'Green');
    take('^', sources);
    commit({}, 'Tidy up');
    take('', sources);
    for (const file of sources.filter(isCode))
      fs.appendFileSync(path.join(cwd, file), file.endsWith('.py') ? '# Mended.\n' : '// Mended.\n');
  },
  // The new tests never passed, so no green commit vouches for the fix's code.
  'no-green'({ commit }, { sources, take }) {
    take('^', sources);
    commit({}, 'Red');
    take('', sources);
  },
  // The source part came first and broke the old tests. The fix brings them up to date.
  'stale-tests'({ commit }, { sources, tests, take, subject }) {
    take('^', [...sources, ...tests]);
    commit({}, 'Green');
    take('', sources);
    commit({}, subject);
    take('', tests);
  },
};

/** The newest commits with one parent and "fix" in the subject that change code and a test, and at most ten files. */
function bugFixes(gitDir) {
  const args = ['log', '--no-merges', '--max-count=800', '--no-renames', '--name-only', '--format=%x00%H %s'];
  return execFileSync('git', ['--git-dir', gitDir, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 })
    .split('\0')
    .map((entry) => {
      const [title = '', ...files] = entry.split('\n').filter(Boolean);
      const [sha, ...words] = title.split(' ');
      const [tests, sources] = [files.filter(belongsToTests), files.filter((file) => !belongsToTests(file))];
      const test = tests.find((file) => isCode(file) && testLikeness(file) === 2);
      return { sha, subject: words.join(' '), tests, sources, test, size: files.length };
    })
    .filter(({ subject, sources, test, size }) => /\bfix/i.test(subject) && size <= 10 && test && sources.some(isCode));
}

const [kind = '', count, ...gitDirs] = process.argv.slice(2);

for (const gitDir of gitDirs) {
  let left = Number(count);
  for (const fix of bugFixes(gitDir).slice(0, 3 * left)) {
    const answer = withRepository((repo) => {
      const objects = execFileSync('git', [
        '--git-dir',
        gitDir,
        'rev-parse',
        '--path-format=absolute',
        '--git-path',
        'objects',
      ]);
      repo.write({ '.git/objects/info/alternates': objects });
      repo.git('read-tree', '--reset', '-u', fix.sha);
      repo.write({ '.master-debt.json': settingsFor(fix.test?.endsWith('.py') ? 'pytest' : 'vitest', 1) });
      const take = (side, files) =>
        repo.git('restore', '--staged', '--worktree', `--source=${fix.sha}${side}`, '--', ...files);
      STAGINGS[kind](repo, { ...fix, take });
      return repo.verify(fix.test);
    });
    // The commit's own tests must pass here, or the case says nothing about the proof.
    const isUnfit = answer?.findings.some(({ rule }) => rule === 'debt-left');
    if (isUnfit) console.log(`Left out: ${fix.sha}: ${answer.findings[0].message.split('\n')[0]}`);
    if (!answer || isUnfit) continue;
    record(kind, `${path.basename(path.dirname(gitDir))} ${fix.sha?.slice(0, 7)} ${fix.subject}`, answer);
    if (--left === 0) break;
  }
}
printTotals();
