// The proof's verdicts on written cases: npm run build && npx tsx test/measure/proof-written.ts [WORDS [CASES.jsonl]]
// Without a file, they are those of proof-cases.ts.
// Each line has a `name`, a `label`, a `runner` (node, vitest or pytest) and the `test` file that fails. `green`,
// `breaking` and `fix` map paths to texts, and `subject` is the message of the commit that breaks the test.
import fs from 'node:fs';
import { CASES } from './proof-cases.ts';
import { printTotals, record, settingsFor, withRepository } from './proof-staging.ts';

const [words = '', file] = process.argv.slice(2);

const lines = file && fs.readFileSync(file, 'utf8').trim().split('\n');

for (const written of lines ? lines.map((line) => JSON.parse(line)) : CASES) {
  const { name, label, runner, test, green, breaking, subject, fix } = written;
  if (!`${label} ${name}`.includes(words)) continue;
  const answer = withRepository(({ commit, write, verify }) => {
    commit({ ...green, '.gitignore': '__pycache__\n', '.master-debt.json': settingsFor(runner, 5) }, 'Start');
    commit(breaking, subject);
    commit({ 'NOTES.md': 'Notes\n' }, 'Add notes');
    write(fix);
    return verify(test);
  });
  if (answer) record(label, name, answer);
  else console.log(`Cannot run: ${name}`);
}
printTotals();
