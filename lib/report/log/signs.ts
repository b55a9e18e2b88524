/** Lines by which a tool says that it failed for a reason that is not among its findings or in its report. */
const UNLISTED: [reason: string, sign: RegExp][] = [
  [
    'an error was thrown outside any test',
    /^Vitest caught \d+ unhandled error|\d errors? occurred outside of examples/,
  ],
  [
    'there are too many warnings',
    /^ESLint found too many warnings|^Max warnings exceeded|^error: warnings found and -Werror/,
  ],
  ['coverage is too low', /^(?:ERROR: Coverage for |Jest: .{0,300}threshold|FAIL Required test coverage)/],
  ['the tool crashed', /^(?:INTERNALERROR>|Oops! Something went wrong!|FATAL ERROR: .{0,100}heap)|: INTERNAL ERROR/],
  ['the run was interrupted', /^!+ (?:KeyboardInterrupt|_pytest\.outcomes\.Exit)|^level=error msg="Timeout exceeded/],
  ['a test process crashed', /The forked VM terminated without|^> Process 'Gradle Test Executor/],
];

/** The same, where the findings come from a report of tests, which knows nothing of the build. */
const UNBUILT = /^\[ERROR\] COMPILATION ERROR|^> Task \S*:compile\w+ FAILED/;

const STOPPED =
  /errors prevented further checking|^compilation terminated|^g?make(?:\[\d+\])?: \*\*\*|^ninja: build stopped|^\[INFO\] BUILD FAILURE|^BUILD FAILED|ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL/;
const TSC_TOTAL = /(?:^|- |\] )Found (\d+) errors?\b/;
const MYPY_TOTAL = /^Found \d+ errors? in \d+ files? \(/;
const CLEAN = /^(?:Success: no issues found|All checks passed!|All matched files use Prettier)/;

/** How task runners say that one task failed. */
export const TASK_FAILED =
  /^(?:Failed$|ERROR: command finished with error|npm error Lifecycle script)| exited with code [1-9]/;

export const unlistedFailureIn = (line: string): string | undefined =>
  UNLISTED.find(([, sign]) => sign.test(line))?.[0];

export const failureBesideReportIn = (line: string, ranTests: boolean): string | undefined =>
  unlistedFailureIn(line) ?? (ranTests && UNBUILT.test(line) ? 'some of the code did not compile' : undefined);

/** The format that a line with no finding shows a log to be in. */
export function formatShownBy(line: string): 'tsc' | 'gcc-style' | undefined {
  if (CLEAN.test(line) || MYPY_TOTAL.test(line)) return 'gcc-style';
  return TSC_TOTAL.exec(line)?.[1] === '0' ? 'tsc' : undefined;
}

export const saysStopped = (line: string): boolean => STOPPED.test(line);

export const countsErrors = (line: string): boolean => Number(TSC_TOTAL.exec(line)?.[1]) > 0;

/** The totals of go test, cargo test, pytest, Jest, Vitest, Mocha, RSpec and unittest. */
const TEST_FAILED =
  /^(?:--- FAIL: |FAILED \((?:failures|errors)=|test result: FAILED|=* ?[1-9]\d* failed\b| *Tests:? +[1-9]\d* failed| +\d+ failing$|\d+ examples?, [1-9]\d* failure)/;

export const saysTestFailed = (line: string): boolean => TEST_FAILED.test(line);

/** What a runtime or a shell prints when a program dies or cannot start. A test may print these and pass. */
const DIED = [
  /^(?:Traceback \(most recent call last\):|Exception in thread "|panic: |Node\.js v\d+\.\d+\.\d+$)/,
  /^\S+: (?:(?:line )?\d+: )?\S+: (?:command not found|not found|Permission denied)$/,
  /^(?:\S+: line \d+: +\d+ )?(?:Segmentation fault|Aborted|Killed|Bus error)(?:$| +\(core dumped\)| {2})/,
];

export const saysDied = (line: string): boolean => DIED.some((sign) => sign.test(line));
