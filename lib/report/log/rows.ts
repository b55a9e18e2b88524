import type { Kind } from '../../protocol/failure.ts';

/** One way in which tools print a finding on a line. The first row that fits a line decides. */
export interface Row {
  /** Its groups are `file`, `line`, `severity`, `rule` and `message`. With no `severity`, it is an error. */
  pattern: RegExp;
  kind: Kind;
  /** The format's name, where that is not `gcc-style`. */
  format?: 'tsc';
  /** For a tool that gives no message. */
  says?: string;
  /** Other text looks like this too, so it counts only where the file is one of the repository's. */
  tracked?: true;
  /** Other text looks like this too, so it counts only in a log of findings. */
  weak?: true;
  /** The tool prints the same finding more than once. */
  repeats?: true;
  /** Matches the later lines of the message. They end at the next finding or empty line. */
  details?: RegExp;
  /** The finding takes two lines, and this matches the first: it gives the groups that `pattern` lacks. */
  heading?: RegExp;
}

const START = String.raw`(?:[A-Za-z]:)?[^\s:][^:]{0,500}?`;
const file = (ending = '') => `(?<file>${START}${ending})`;
const ANY_FILE = file();
const FILE = file(String.raw`\.\w{1,12}`);
const C_FILE = file(String.raw`\.(?:[ch](?:pp|xx|\+\+)?|cc|hh|mm?|tcc|inl)`);
const LINE = String.raw`(?<line>\d+)`;
/** `:1`, `:1:2` or `(1,2)`. */
const POSITION = String.raw`[:(]${LINE}(?:[:,]\d+){0,3}\)?`;
const SEVERITY = String.raw` ?: (?<severity>fatal error|error|warning|note|remark)(?: (?<rule>[A-Z]+\d+))?: `;
const RULE = String.raw`(?:(?<rule>[A-Z]+\d+):? )?`;
const MESSAGE = '(?<message>.*)';
const JAVAC_DETAILS = /^(?:\[ERROR\])? +(?:symbol|location|required|found|reason) *:/;
const NOT_FORMATTED = { kind: 'lint', says: 'The file is not formatted', tracked: true } as const;

const r = (parts: TemplateStringsArray, ...values: string[]) => new RegExp(`^${String.raw(parts, ...values)}`, 's');

export const ROWS: Row[] = [
  // tsc: "a.ts(1,2): error TS2322: text", "a.ts:1:2 - error TS2322: text".
  {
    pattern: r` {0,40}(?:(?<file>\S.{0,500}?)(?:${POSITION})?(?:: | - ))??(?<severity>error) (?<rule>TS\d+): ${MESSAGE}`,
    kind: 'type',
    format: 'tsc',
    details: /^ +\S/,
  },
  // GitHub's annotations, which test runners print beside their reports: "::error file=a.py,line=1::text"
  {
    pattern: r`::(?<severity>error|warning|notice) (?=(?:[^:]{0,500},)?line=${LINE}|)(?:[^:]{0,500},)?file=(?<file>[^:,]{1,500})[^:]{0,500}::${MESSAGE}`,
    kind: 'lint',
    tracked: true,
    weak: true,
  },
  // Maven: "[ERROR] A.java:[1,2] text"
  {
    pattern: r`\[(?<severity>ERROR|WARNING)\] ${FILE}:\[${LINE}(?:,\d+)?\] ${MESSAGE}`,
    kind: 'build',
    repeats: true,
    details: JAVAC_DETAILS,
  },
  // Kotlin, sbt, and Maven's plug-ins: "e: file:///A.kt:1:2 text", "[error] A.scala:1:2: text", "e: A.kt: (1, 2): text"
  {
    pattern: r`\[?(?<severity>[ew](?=:)|error|warn|ERROR|WARN|WARNING)[:\]] (?:file://)?${FILE}(?::|: \()${LINE}(?:(?::|, )\d+)?\)?:? ${MESSAGE}`,
    kind: 'build',
    repeats: true,
  },
  // MSBuild: "A.cs(1,2): error CS0103: text [A.csproj]"
  {
    pattern: r` {0,40}${ANY_FILE}(?:${POSITION})? ?: (?<severity>(?:fatal )?error|warning) (?<rule>[A-Z]+\d+): ${MESSAGE}`,
    kind: 'build',
    repeats: true,
  },
  // gcc and clang, which print a header's error for each file that includes it: "a.c:1:2: error: text"
  { pattern: r`${C_FILE}${POSITION}${SEVERITY}${MESSAGE}`, kind: 'build', repeats: true },
  // mypy: "a.py:1: error: text  [rule]"
  { pattern: r`${file('\\.pyi?')}(?:${POSITION})?${SEVERITY}${MESSAGE}`, kind: 'type' },
  // Pyright: "  a.py:1:2 - error: text"
  { pattern: r` {0,4}${FILE}${POSITION} - (?<severity>error|warning|information): ${MESSAGE}`, kind: 'type' },
  // javac and many others: "A.java:1: error: text"
  { pattern: r`${ANY_FILE}${POSITION}${SEVERITY}${MESSAGE}`, kind: 'build', details: JAVAC_DETAILS },
  // Linkers: "collect2: error: text"
  { pattern: r`${ANY_FILE}${SEVERITY}${MESSAGE}`, kind: 'build', weak: true },
  // What C++ compilers print on the way to an error: "a.cc:1:2:   required from here"
  {
    pattern: r`(?:In file included from )?${C_FILE}${POSITION}(?<severity>):(?:   |$| (?:In|in|note) )`,
    kind: 'build',
  },
  // Warnings of stylelint, yamllint, ESLint and Python: "a.css:1:2: text [warning]", "a.py:1: UserWarning: text"
  {
    pattern: r`${ANY_FILE}${POSITION}:? (?<severity>\[?[Ww]arning\b|\w{1,60}Warning:|.*\[[Ww]arning(?:/[^\]]{1,100})?\]$)`,
    kind: 'lint',
  },
  // The compact style of ESLint and stylelint: "a.js: line 1, col 2, Error - text"
  { pattern: r`${ANY_FILE}: line ${LINE}, col \d+, (?<severity>\w+) - ${MESSAGE}`, kind: 'lint' },
  // Pylint's parseable style: "a.py:1: [E0602(undefined-variable), total] text"
  { pattern: r`${ANY_FILE}:${LINE}: \[(?<rule>[A-Z]\d+)[^\]]{0,300}\] ${MESSAGE}`, kind: 'lint' },
  // Flake8, Ruff, Pylint, RuboCop, golangci-lint and go vet: "a.py:1:2: E501 text", "a.go:1: text"
  { pattern: r`(?:vet: )?${FILE}:${LINE}:\d+: ${RULE}(?=\S)${MESSAGE}`, kind: 'lint' },
  { pattern: r`${FILE}:${LINE}: (?=[A-Z]+\d+:? |.* \([a-z]\w{1,30}\)$)${RULE}${MESSAGE}`, kind: 'lint' },
  { pattern: r`${file('\\.go')}:${LINE}: (?=\S)${MESSAGE}`, kind: 'lint' },
  // The same on a file with no extension, and markdownlint: "Gemfile:1:2: text", "a.md:1:2 MD013/line-length text"
  { pattern: r`${ANY_FILE}:${LINE}(?::\d+:?|:? (?=[A-Z]+\d)) ?${RULE}(?=\S)${MESSAGE}`, kind: 'lint', tracked: true },
  { pattern: r`${ANY_FILE}${POSITION}:? {1,2}(?=\S)${MESSAGE}`, kind: 'lint', tracked: true, weak: true },
  // ESLint's and stylelint's default style, under the name of the file: "  1:2  error  text  rule"
  {
    heading: r`(?<file>\S.{0,500})$`,
    pattern: r` {1,8}${LINE}:\d+ {1,8}(?<severity>error|warning|✖|⚠) {2,8}(?<message>\S.{0,2000}?)(?: {2,500}(?<rule>[\w@/-]+))?$`,
    kind: 'lint',
  },
  // The default styles of Ruff and rustc, under the message: " --> a.py:1:2"
  {
    heading: r`${RULE}(?:\[\*\] )?${MESSAGE}`,
    pattern: r` {1,8}--> ${file('\\.(?:pyi?|ipynb)')}${POSITION}$`,
    kind: 'lint',
  },
  {
    heading: r`(?:(?<severity>error|warning)(?:\[(?<rule>[\w:-]+)\])?: )?${MESSAGE}`,
    pattern: r` {1,8}--> ${ANY_FILE}${POSITION}$`,
    kind: 'build',
    repeats: true,
  },
  // Formatters: Prettier, Black, Ruff, Oxfmt and rustfmt
  { pattern: r`\[(?<severity>error)\] ${ANY_FILE}: (?<message>\w*Error: .*)`, kind: 'lint', tracked: true },
  { pattern: r`(?:\[warn\]|[Ww]ould reformat:?) ${ANY_FILE}$`, ...NOT_FORMATTED },
  { pattern: r`${ANY_FILE} \(\d+ms\)$`, ...NOT_FORMATTED },
  { pattern: r`Diff in ${ANY_FILE}(?::| at line )\d+:$`, ...NOT_FORMATTED },
];

/** `prettier --list-different` and `gofmt -l` print names and nothing else. */
export const LISTED_FILE: Row = { pattern: r`${ANY_FILE}$`, ...NOT_FORMATTED };

/** Lines that blame a file in a way that no row knows. */
export const UNKNOWN_FINDINGS = [
  // "FAIL a.test.js", "ERROR in ./a.ts 1:2"
  /^\W{0,8}(?:ERROR|FAIL|FAILED|[Ee]rror)\W{1,4}(?:in |at )?(?<file>[^\s:(]{1,500})/,
  // ShellCheck, Terraform and PHP: "In a.sh line 3:", "on a.tf line 3", "Parse error: text in a.php on line 3"
  /^(?:\W{0,8}|.{0,40}\berror: .{0,500} )(?:[Ii]n|on) (?<file>\S{1,500}) (?:on )?line \d/,
];
