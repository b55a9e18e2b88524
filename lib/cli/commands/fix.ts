import { type Command, Option } from 'commander';
import type { FixOptions } from '../../fixer/stages/fix.ts';
import { TROUBLE, VERDICT } from '../exit-codes.ts';

const HELP = `
The service starts this command in a checkout, with MASTER_DEBT_URL, MASTER_DEBT_JOB
and MASTER_DEBT_JOB_TOKEN set. What it runs comes from .master-debt.json on the
default branch. It exits 1 where it hands the work back, and 2 on a fault.

Examples:
  As a project's runner, in master-debt.config.json:
    "runner": { "type": "command", "argv": ["master-debt", "fix"], "cwd": "/srv/web" }
  As a step of the GitHub workflow:
    $ master-debt fix --stage take --dir job`;

export function addFixCommands(program: Command): void {
  program
    .command('fix')
    .description('run one job: reproduce the debt, repair it, verify the repair and push it')
    .addOption(
      new Option('--stage <stage>', 'run one stage, as the GitHub workflow does').choices(['take', 'work', 'publish']),
    )
    .option('--dir <folder>', 'where the stages leave their files for each other', '.master-debt-job')
    .addHelpText('after', HELP)
    .action(async (options: FixOptions) => {
      const { fix } = await import('../../fixer/stages/fix.ts');
      const result = await fix(options);
      if (result?.outcome === 'handback') process.exitCode = VERDICT;
      if (result?.outcome === 'error') process.exitCode = TROUBLE;
    });
}
