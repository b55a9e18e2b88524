import { Damaged, nested, type Result, type Sink } from '../format.ts';
import type { LineFormat, LineReader } from '../syntax/lines.ts';
import { field, findingsOf, type Point, resultOf } from './tap-point.ts';

const POINT = /^ *(not )?ok(?: +\d+)?(?: +-)?(?: +(.*))?$/s;
const NUMBERED_POINT = /^ *(?:not )?ok \d+(?: |$)/;
const PLAN = /^1\.\.(\d+)(?: *#.*)?$/s;
const DIRECTIVE = /(?:^| )# *(?:(skip|todo)\w*\b|time=)/i;
const LATE_ERROR = /^# \w+: ((?:Test |A resource ).*generated asynchronous activity after the test ended.*)/;
const MAX_DETAIL_LINES = 20_000;
const MAX_INDENT = 400;

class TapReader implements LineReader {
  readonly #sink: Sink;
  #point: Point | undefined;
  /** The indent of the YAML block that is open. */
  #block: number | undefined;
  /** Subtests come before the line that names their parent, unless it opened a brace: then it waits here. */
  readonly #braced: Point[] = [];
  readonly #orphans: { indent: number; result: Result }[] = [];
  #planned: number | undefined;
  #endsInPlan = false;
  #count = 0;
  #bailed = false;
  #lastFailed = false;
  /** tape makes a point of each assertion, and names their test in a comment before them. */
  #title: string | undefined;
  #lastFailure: Result | undefined;
  /** node:test notes errors that came after their test had ended, below the last test of their file. */
  readonly #lateErrors: Result[] = [];

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  line(line: string): boolean {
    const indent = line.search(/\S/);
    const text = line.slice(Math.max(indent, 0));
    if (this.#block !== undefined && (indent >= this.#block || !(NUMBERED_POINT.test(line) || PLAN.test(line)))) {
      if (indent === this.#block && text === '...') this.#block = undefined;
      else this.#note(line);
      return true;
    }
    this.#block = undefined;
    if (indent > MAX_INDENT) return true;
    const below = this.#point && indent > this.#point.indent;
    const point = POINT.exec(line);
    const plan = PLAN.exec(line);
    const late = LATE_ERROR.exec(line)?.[1];
    if (point) this.#startPoint(indent, Boolean(point[1]), point[2] ?? '');
    else if (plan) {
      this.#endPoint();
      this.#planned = (this.#planned ?? 0) + Number(plan[1]);
      this.#endsInPlan = this.#planned === Number(plan[1]) && this.#count > 0;
    } else if (/^Bail out!/i.test(text)) this.#bailed = true;
    else if (late) this.#noteLateError(late);
    else if (below && text === '---') this.#block = indent;
    else if (text === '}' && this.#braced.at(-1)?.indent === indent) {
      this.#endPoint();
      this.#point = this.#braced.pop();
    } else if (/^# (?:Subtest|tests \d)/.test(text)) this.#endPoint();
    else if (below || text.startsWith('#')) {
      this.#note(line);
      if (!indent) this.#title = text.slice(1).trim();
    } else return indent > 0;
    return true;
  }

  end(): void {
    this.#endPoint();
    for (const result of [...this.#orphans.map(({ result }) => result), ...this.#lateErrors]) this.#sink.add(result);
    const short = this.#count < (this.#planned ?? 0);
    if (this.#bailed || (short && this.#endsInPlan)) {
      const reason = 'the run stopped before its last test';
      // Straight after a failure, it only did as --bail asked.
      if (this.#lastFailed) this.#sink.stoppedEarly(reason);
      else this.#sink.failedUnlisted(reason);
      this.#sink.saysFailed();
    } else if (this.#planned === undefined) throw new Damaged('is cut off: it has no TAP plan');
    else if (short || this.#braced.length) throw new Damaged(`is cut off before the end of its ${this.#planned} tests`);
  }

  #note(line: string): void {
    const point = this.#point;
    if (point?.status === 'failed' && point.details.length < MAX_DETAIL_LINES) point.details.push(line);
  }

  #noteLateError(message: string): void {
    this.#endPoint();
    // The note may name no file. It counts only where a test of its file has failed, and that is the last failure.
    const clues = this.#lastFailure?.clues;
    if (clues && !this.#sink.succeeded)
      this.#lateErrors.push({ kind: 'test', status: 'failed', clues, name: 'after a test had ended', message });
  }

  #startPoint(indent: number, failed: boolean, description: string): void {
    this.#endPoint();
    const directive = DIRECTIVE.exec(description);
    const name = description.slice(0, directive?.index).replace(/\\([#\\])/g, '$1');
    const point: Point = {
      indent,
      name,
      status: directive?.[1] ? 'skipped' : failed ? 'failed' : 'passed',
      details: [],
      title: this.#title,
    };
    if (directive && description.endsWith(' {')) this.#braced.push(point);
    else this.#point = point;
    if (!indent) this.#count++;
    this.#lastFailed = point.status === 'failed';
  }

  #endPoint(): void {
    const point = this.#point;
    if (!point) return;
    this.#point = undefined;
    const parent = resultOf(point);
    // node:test fails the file itself for late errors if none of its tests failed. They are not listed twice.
    for (const late of this.#lateErrors.splice(0))
      if (!(parent.wholeFile && point.status === 'failed')) this.#sink.add(late);
    if (point.status === 'failed') this.#lastFailure = parent;
    const children = this.#orphans.splice(this.#orphans.findLastIndex(({ indent }) => indent <= point.indent) + 1);
    const results = children.map(({ result }) => result);
    for (const result of results) {
      if (parent.wholeFile) result.clues.paths = [point.name, ...(result.clues.paths ?? [])];
      else result.name = nested(point.name, result.name);
      if (point.status === 'skipped' && result.status === 'failed') result.status = 'skipped';
    }
    // A parent that fails only because a subtest did is not a second failure.
    const cause = field(point, 'failureType');
    const own = cause === 'hookFailed' || (cause === 'testCodeFailure' && !parent.wholeFile);
    const echo = !own && results.some(({ status }) => status === 'failed');
    if (!echo) results.push(...(findingsOf(point) ?? [parent]));
    for (const result of results) {
      if (point.indent) this.#orphans.push({ indent: point.indent, result });
      else this.#sink.add(result);
    }
  }
}

export const tap: LineFormat = {
  name: 'tap',
  listsTests: true,
  claims: (line) => /^(?:TAP version \d+$|(?:not )?ok(?: \d+(?: |$)| - ))/.test(line) || PLAN.test(line),
  open: (sink) => new TapReader(sink),
};
