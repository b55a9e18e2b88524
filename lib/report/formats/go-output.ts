/** The test runner's own lines, which say nothing about the cause. */
const FRAMING = /^(?:=== [A-Z]+ |--- [A-Z]+: |(?:FAIL|PASS|ok)(?:\s|$)|# |exit status \d|$)/;
const CRASH = /^(?:panic: |fatal error: )/m;
const POSITION = /\.go:\d+:/;
/** A test's line has no column, unlike the compiler's. */
const TEST_POSITION = /\.go:\d+: /;

export const goBuildFailed = (output: string): boolean => /\[(?:build|setup) failed\]/.test(output);

export const goCrashed = (output: string): boolean => CRASH.test(output);

/** What a Go test or build printed, with the likeliest cause first. */
export function goMessage(output: string): string {
  const lines = output
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => !FRAMING.test(line));
  const crash = lines.findIndex((line) => CRASH.test(line));
  // testify opens with an empty line and a trace, and only then gives the error.
  const assertion = lines.findIndex((line) => /^Error: {2,}/.test(line));
  if (crash >= 0 || assertion >= 0) return lines.slice(crash >= 0 ? crash : assertion).join('\n');
  // Whatever the code under test prints has no position. t.Log and t.Error both do, and look alike, so the last such
  // line joins the first: otherwise a log line would be the failure's whole identity.
  const [first, ...later] = lines.filter((line) => POSITION.test(line));
  if (!first) return lines.join('\n');
  const last = later.at(-1);
  const rest = lines.slice(lines.indexOf(first) + 1);
  return [last && TEST_POSITION.test(last) ? `${first} … ${last}` : first, ...rest].join('\n');
}

/** Each of the compiler's errors, with the indented lines that explain it. */
export const goBuildErrors = (output: string): string[] =>
  (output.match(/^\S.{0,500}?\.go:\d+:\d+: .*(?:\n\t.*)*/gm) ?? []).filter(
    (error) => !error.endsWith(': too many errors'),
  );
