/** The test runner's own lines, which say nothing about the cause. */
const FRAMING = /^(?:=== [A-Z]+ |--- [A-Z]+: |(?:FAIL|PASS|ok)(?:\s|$)|# |exit status \d|$)/;
const CRASH = /^(?:panic: |fatal error: )/m;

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
  // Logs and errors look alike, but whatever the code under test prints has no position.
  const positioned = lines.findIndex((line) => /\.go:\d+:/.test(line));
  return lines.slice([crash, assertion, positioned].find((index) => index >= 0)).join('\n');
}
