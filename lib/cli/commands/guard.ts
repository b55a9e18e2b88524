import type { Command } from 'commander';
import type { Evaluation, Finding } from '../../proof/guard/index.ts';
import { plural } from '../../util/text.ts';
import { VERDICT } from '../exit-codes.ts';
import { inert, printJson } from '../terminal.ts';

const EXAMPLE = `
Exits 0 when no check is weakened, 1 when one is, and 2 on trouble.

Example:
  $ master-debt guard --base origin/main
  src/cart.test.ts:4: test-skipped: A test is skipped: it.skip('totals', () => {
  Refused: 1 finding.`;

const row = ({ file, line, rule, message }: Finding) =>
  inert(`${file}:${line}: ${rule}: ${message}`.replace(/[\n\t]/g, '?'));

function describe({ findings, notices }: Evaluation): string {
  const verdict = findings.length ? `Refused: ${plural(findings.length, 'finding')}.` : 'No check is weakened.';
  return [...findings.map(row), ...notices.map((notice) => `note: ${row(notice)}`), verdict].join('\n');
}

export function addGuardCommand(program: Command): void {
  program
    .command('guard')
    .description('refuse a change that weakens a test, lint, type or build check')
    .requiredOption('--base <ref>', 'the branch or commit that the change started from')
    .option('--json', 'print {"findings": […], "notices": […]}')
    .addHelpText('after', EXAMPLE)
    .action(async ({ base, json }: { base: string; json?: boolean }) => {
      const [{ guard }, { gitMaybe }] = await Promise.all([
        import('../../proof/guard/index.ts'),
        import('../../util/git.ts'),
      ]);
      // Tests that the base gained after the branch left it were not deleted by the branch.
      const fork = await gitMaybe('.', ['merge-base', '--end-of-options', base, 'HEAD']);
      const verdict = await guard(process.cwd(), fork ?? base);
      const { findings, notices } = verdict;
      if (json) printJson({ findings, notices });
      else console.log(describe(verdict));
      if (findings.length) process.exitCode = VERDICT;
    });
}
