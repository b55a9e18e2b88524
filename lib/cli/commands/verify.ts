import type { Command } from 'commander';

const EXAMPLE = `
It runs the checks of .master-debt.json, as the base has it, in a folder of its own.
Exits 0 when the change is proved, 1 when it is doubted or refused, and 2 on trouble.

Example:
  $ master-debt verify test/label.test.js --base origin/main
  Culprit: a1b2c3d by Sam: Shorten the label
  ...
  doubt: The fix depends on changing the tests. It changes nothing but test/label.test.js.
  Doubted. This changes what the test expects. Did a1b2c3d mean to change that?`;

export function addVerifyCommand(program: Command): void {
  program
    .command('verify')
    .description('prove that the work tree really fixes the debt that files have at a base')
    .argument('<file...>', 'the files that fail at the base')
    .requiredOption('--base <ref>', 'the branch or commit that has the debt')
    .option('--review <engine>', 'also have this engine review the change, for at most $0.20')
    .option('--print-prompt', "print the review's prompt in place of the verdict")
    .option('--json', 'print {"verdict", "culprit", "doubts", "findings", "steps", "runs"}')
    .addHelpText('after', EXAMPLE)
    .action(async (files: string[], options) => (await import('../verify.ts')).runVerify(files, options));
}
