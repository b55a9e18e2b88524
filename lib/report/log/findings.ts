import { posix } from 'node:path';
import { clip } from '../../util/text.ts';
import { lineNumber, type Result, type Sink } from '../format.ts';
import { copyOf, SCRIPT_BANNER } from '../syntax/text.ts';
import { LISTED_FILE, ROWS, type Row, UNKNOWN_FINDINGS } from './rows.ts';
import { countsErrors, formatShownBy, saysDied, saysStopped, saysTestFailed, unlistedFailureIn } from './signs.ts';

type Groups = Record<string, string | undefined>;

const ERROR = /^(?:(?:fatal )?error|e|✖)$/i;
/** tsc, gcc and others show the code at fault, each line after its number. */
const QUOTED_SOURCE = /^(?:\d+ |>? {0,10}\d+ +\|)/;
/** Warnings, conventions and advice, in the codes of Pylint and Flake8 and the letters of RuboCop. */
const LOW_GRADE = /^[WCRI](?:\d+$|: )/;
const TRAILING_RULE = / \[([\w=+.,-]{1,100})\]$/;
const MSBUILD_PROJECT = / \[([^[\]]{1,500}\.\w{2,3}proj)(?:::[^[\]]{1,100})?\]$/;
/** While any file does not parse, tsc reports no type errors at all. */
const SYNTAX_ERROR =
  /^TS(?:100[2-59]|101[0-2]|1068|1109|1110|112[4-8]|113[0-9]|114[0-6]|116[01]|1185|138[12]|143[4-9]|1700[28])$/;
/** The start of a line shows whether it is a finding, and no more than this of a message is ever sent. */
const MAX_LINE_LENGTH = 6000;

/** Reads the lines of compilers and linters, of any number of tools at once. */
export class Findings {
  /** The formats that its lines are in. With none, this is some other text. */
  readonly formats = new Set<string>();
  readonly #sink: Sink;
  readonly #found: { result: Result; row: Row }[] = [];
  readonly #printed = new Set<string>();
  #open: { result: Result; row: Row } | undefined;
  /** The last line that was not indented. */
  #heading = '';
  /** Files that are named on a line of their own. */
  readonly #listed: Result[] = [];
  #otherLines = 0;
  #unknown: string | undefined;
  #stopped: string | undefined;
  #saysFailed = false;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  get count(): number {
    return this.#found.length;
  }

  /** Returns whether the line is a finding. */
  line(whole: string, folder: string | undefined): boolean {
    const text = whole.slice(0, MAX_LINE_LENGTH);
    const isFinding = text !== '' && this.#readFinding(text, folder);
    if (!text) this.#open = undefined;
    else if (!isFinding) this.#readOther(text, folder);
    if (/^\S/.test(text)) this.#heading = text;
    return isFinding;
  }

  /** In a log that also holds a report, only lines that are surely findings count: others may be what a test printed. */
  end(log: 'alone' | 'beside a report'): void {
    const sink = this.#sink;
    if (log === 'beside a report') {
      for (const { result, row } of sink.succeeded ? [] : this.#found)
        if (!row.weak && sink.isTracked(result.clues.paths?.[0] ?? '', result.clues.folder))
          sink.add({ ...result, besideReport: true });
      return;
    }
    for (const result of [...this.#found.map((found) => found.result), ...(this.formats.size ? [] : this.#listed)])
      sink.add(result);
    if (this.#stopped) sink.stoppedEarly(this.#stopped);
    if (sink.succeeded) return;
    if (this.#saysFailed) sink.saysFailed();
    if (this.#unknown) sink.failedUnlisted(this.#unknown);
  }

  /** A bare file name may stand in any text. Such lines are taken for findings only if they make up most of the log. */
  get isMostlyFindings(): boolean {
    const count = this.#listed.length + this.#found.filter(({ row }) => row.tracked).length;
    return count > 0 && count >= this.#otherLines;
  }

  #readFinding(text: string, folder: string | undefined): boolean {
    if (QUOTED_SOURCE.test(text)) return false;
    for (const row of ROWS) {
      const own = row.pattern.exec(text)?.groups;
      if (!own) continue;
      const groups = row.heading ? { ...row.heading.exec(this.#heading)?.groups, ...own } : own;
      if (row.tracked && !this.#sink.isTracked(groups.file ?? '', folder)) continue;
      // rustc points at further places under a note, which is no heading.
      if (row.heading && /^(?:note|help):|^\d+ +\|/.test(this.#heading)) return true;
      if (!row.weak) this.formats.add(row.format ?? 'gcc-style');
      this.#open = undefined;
      if (isWarning(row, groups, this.#sink.succeeded)) this.#sink.warned();
      else if (!(row.repeats && this.#isRepeat(`${folder} ${groups.file} ${groups.line} ${text.trim()}`)))
        this.#add(row, groups, folder);
      return true;
    }
    return false;
  }

  #isRepeat(finding: string): boolean {
    if (this.#printed.has(finding)) return true;
    this.#printed.add(finding);
    return false;
  }

  #add(row: Row, groups: Groups, folder: string | undefined): void {
    const { file, line, rule = '' } = groups;
    if (row.format === 'tsc' && (SYNTAX_ERROR.test(rule) || !line || file?.endsWith('.json')))
      this.#stopped ??= `tsc checks no types after ${rule}`;
    this.#open = { result: resultOf(row, groups, folder), row };
    this.#found.push(this.#open);
  }

  #readOther(text: string, folder: string | undefined): void {
    const open = this.#open;
    if (open?.row.details?.test(text)) {
      open.result.message = clip(`${open.result.message}\n${text.replace('[ERROR]', '')}`, MAX_LINE_LENGTH);
      return;
    }
    if (open?.row.format === 'tsc') this.#open = undefined;
    const format = formatShownBy(text);
    if (format) this.formats.add(format);
    if (saysStopped(text)) this.#stopped ??= 'the build stopped at an error';
    this.#saysFailed ||= saysStopped(text) || countsErrors(text);
    const unlisted = !this.#sink.succeeded && unlistedFailureIn(text);
    if (unlisted) this.#sink.failedUnlisted(unlisted);
    for (const pattern of UNKNOWN_FINDINGS) {
      const blamed = pattern.exec(text)?.groups?.file;
      if (blamed && this.#sink.isTracked(blamed, folder))
        this.#unknown ??= `a line in no known format blames ${blamed}`;
    }
    if (saysDied(text)) this.#unknown ??= 'a program crashed or could not start';
    if (saysTestFailed(text)) this.#unknown ??= 'a test failed, and the log is no report of tests';
    if (SCRIPT_BANNER.test(text)) return;
    const listed = this.#sink.succeeded ? undefined : LISTED_FILE.pattern.exec(text)?.groups;
    if (listed && this.#sink.isTracked(text, folder)) this.#listed.push(resultOf(LISTED_FILE, listed, folder));
    else this.#otherLines++;
  }
}

/** An exit code of 0 may be forced, as by `--exit-zero`. So it makes warnings only of low grades and of vague lines. */
function isWarning(row: Row, { severity, rule, message = '' }: Groups, succeeded: boolean): boolean {
  if (severity !== undefined) return !ERROR.test(severity);
  return succeeded && (row.tracked === true || LOW_GRADE.test(rule ?? message));
}

function resultOf(
  { kind, says = '' }: Row,
  { file = '', line, rule, message = says }: Groups,
  folder?: string,
): Result {
  const project = MSBUILD_PROJECT.exec(message)?.[1]?.replaceAll('\\', '/');
  const paths = [file];
  if (project && !/^(?:[A-Za-z]:)?[\\/]/.test(file)) paths.push(posix.join(project, '..', file));
  // A task's prefix, such as "web: ", is still on the line where it names no known package.
  const bare = file.slice(file.lastIndexOf(': ') + 1).trim();
  if (bare !== file) paths.push(bare);
  return {
    kind,
    status: 'failed',
    clues: { paths: paths.map(copyOf), folder },
    name: rule ?? TRAILING_RULE.exec(message)?.[1],
    message: copyOf(message),
    line: lineNumber(line),
  };
}
