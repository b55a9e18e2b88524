import { withoutColour } from '../util/text.ts';

/** Lines that say where a test failed, or what was run, but not what is wrong. */
const SAYS_NOTHING = [
  // GoogleTest: "/ci/a_test.cpp:12", "a_test.cpp:12: Failure", "unknown file". Catch2: "FAILED:"
  /^(?:(?:at )?(?:[A-Za-z]:)?[^\s:]{1,500}\.\w{1,5}(?::\d+(?::\d+)?|\(\d+\))|unknown file):?(?: Failure)?$|^FAILED:$/,
  // The banners of a test program
  /^(?:Running main\(\) from |Note: (?:Google Test filter|Randomizing)|Randomness seeded to|\[[ =A-Z-]{10}\]( |$))/,
  // Rules
  /^[-=~_*─━⎯ ]*$/,
];

/** Playwright's title of a test, with a rule that is as long as the title leaves room for. */
const TITLE = /(?:\[[^\]]{1,100}\] › )?\S{1,300}:\d+:\d+ › [^─]{0,1000}─+ ?/;

/** More than this of a message is never looked at. */
const MAX_LENGTH = 8000;

/** A failure's message from the first line that says what is wrong. Where none does, all of it. */
export function linesFromHeadline(message = ''): string[] {
  const lines = withoutColour(message.trimStart().slice(0, MAX_LENGTH)).split(/\r\n?|\n/);
  const first = lines.findIndex((line) => !SAYS_NOTHING.some((pattern) => pattern.test(line.trim())));
  return lines.slice(Math.max(first, 0)).map((line) => (line.includes('─') ? line.replace(TITLE, '') : line).trimEnd());
}

/** The line that stands for a failure. */
export const headlineOf = (message?: string): string => linesFromHeadline(message)[0]?.trim() ?? '';
