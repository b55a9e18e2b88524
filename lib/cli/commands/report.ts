import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Shard } from '../../report/ci/job.ts';
import type { ReportOptions } from '../../report/ci/report.ts';
import type { RunOptions } from '../../report/ci/run.ts';
import { VERDICT } from '../exit-codes.ts';

const HELP = `
Formats, told from the content: JUnit XML, TRX, Jest, Vitest and Playwright JSON,
CTRF, TAP, go test -json, SARIF, Checkstyle, ESLint and stylelint JSON, cargo JSON,
and the logs of compilers, linters and formatters, also through a task runner.

It sends to MASTER_DEBT_URL, with MASTER_DEBT_TOKEN or GitHub's ID token.

Examples:
  master-debt report junit.xml --dry-run
  master-debt report '**/surefire-reports/TEST-*.xml' --fail-on new
  npx tsc > tsc.log; master-debt report tsc.log --check types --exit-code $?`;

const CHECK_HELP = `
It fails for any failure on the default branch, and for new ones elsewhere.

Examples:
  master-debt check
  master-debt check types unit --dry-run`;

function matching(pattern: RegExp, expected: string, value: string): string {
  if (!pattern.test(value)) throw new InvalidArgumentError(`Expected ${expected}.`);
  return value;
}

const name = (value: string): string => matching(/\S/, 'a name', value);
const exitCode = (value: string): number => Number(matching(/^-?\d{1,10}$/, 'a whole number', value));
const attempt = (value: string): number => Number(matching(/^[1-9]\d{0,3}$/, 'a number from 1 to 9999', value));

function shard(value: string): Shard {
  const [, index = 0, total = 0] = /^(\d+)\/(\d+)$/.exec(value)?.map(Number) ?? [];
  if (index < 1 || index > total || total > 1000)
    throw new InvalidArgumentError('Expected such as 1/4, counted from 1.');
  return { index, total };
}

function withRunOptions(command: Command): Command {
  const failOn = new Option('--fail-on <which>', 'exit 1 for failures that are not pre-existing, or for any');
  return command
    .addOption(failOn.choices(['new', 'any']))
    .option('--allow-flaky', 'with --fail-on new, let a flaky test fail as it is known to')
    .option('--partial', 'only some files ran, so clear only those that passed')
    .option('--shard <i/n>', 'this is one of n shards (default: from CI)', shard)
    .option('--baseline <file>', 'judge by this file where the service cannot be asked')
    .option('--save-baseline <file>', 'on the default branch, write that file')
    .option('--run <id>', 'the CI run (default: from CI)', name)
    .option('--attempt <n>', 'which attempt of that run (default: from CI)', attempt)
    .option('--branch <name>', 'the branch that was tested (default: from CI or git)', name)
    .option('--default-branch <name>', "(default: CI's, origin/HEAD, main or master)", name)
    .option('--target <name>', 'the branch that it is to be merged into (default: from CI)', name)
    .option('--dry-run', 'send nothing')
    .option('--json', 'print JSON');
}

export function addReportCommand(program: Command): void {
  const command = program
    .command('report')
    .description("send a CI job's reports, and tell its own failures from the default branch's")
    .argument('<reports...>', 'files, globs, or - for standard input')
    .option('--exit-code <n>', "the tool's own exit code, so that a crash is never read as a pass", exitCode)
    .option('--check <name>', 'what was checked (default: the CI job, the format and the root)', name)
    .option('--root <dir>', 'where the tool ran (default: here)');
  withRunOptions(command)
    .addHelpText('after', HELP)
    .action(async (patterns: string[], options: ReportOptions) => {
      const { report } = await import('../../report/ci/report.ts');
      if (!(await report(patterns, options))) process.exitCode = VERDICT;
    });
}

export function addCheckCommand(program: Command): void {
  const command = program
    .command('check')
    .description('run the checks of .master-debt.json, and report each')
    .argument('[names...]', 'the checks to run (default: all)');
  withRunOptions(command)
    .addHelpText('after', CHECK_HELP)
    .action(async (names: string[], options: RunOptions) => {
      const { check } = await import('../../report/check/index.ts');
      if (!(await check(names, options))) process.exitCode = VERDICT;
    });
}
