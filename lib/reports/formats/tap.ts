import { type Check, Damaged, lineNumber, nested, type Sink, type Status } from '../format.ts';
import { testLikeness } from '../locate/paths.ts';
import type { LineFormat, LineReader } from '../syntax/lines.ts';

const POINT = /^( *)(not )?ok(?: +\d+)?(?: +-)?(?: +(.*))?$/s;
const PLAN = /^1\.\.(\d+)(?: *#.*)?$/s;
const DIRECTIVE = /(?:^| )# *(?:(skip|todo)\w*\b|time=)/i;
const MAX_DETAIL_LINES = 500;
const MAX_INDENT = 400;

interface Point {
  indent: number;
  status: Status;
  name: string;
  /** Its YAML block and comments. */
  details: string[];
}

/** Reads one value from a YAML block. Writers stray too far from YAML for a real parser to accept them. */
function field(details: string[], key: string): string | undefined {
  const start = details.findIndex((line) => line.trimStart().startsWith(`${key}:`));
  const line = details[start];
  if (!line) return undefined;
  const indent = line.search(/\S/);
  const value = line.slice(indent + key.length + 1).trim();
  if (!/^[|>][+-]?$/.test(value)) return value.replace(/^(['"`])(.*)\1$/s, '$2') || undefined;
  const after = details.slice(start + 1);
  const end = after.findIndex((next) => next && next.search(/\S/) <= indent);
  return (end < 0 ? after : after.slice(0, end)).map((next) => next.slice(indent + 2)).join('\n');
}

function checkOf({ status, name, details }: Point): Check {
  const wholeFile = isTestFile(name);
  const check: Check = { kind: 'test', status, name, wholeFile, clues: { names: [wholeFile ? name : undefined] } };
  if (status !== 'failed') return check;
  const [stack, error] = [field(details, 'stack'), field(details, 'error') ?? field(details, 'message')];
  const comments = details.filter((line) => /^ *#/.test(line)).map((line) => line.replace(/^ *# */, ''));
  const type = field(details, 'name');
  const location = field(details, 'location') ?? field(details, 'file') ?? field(details, 'fileName');
  const summary = error ? `${type ? `${type}: ` : ''}${error}` : (field(details, 'diff') ?? comments.join('\n'));
  return {
    ...check,
    // node-tap states where the assertion is, which may be a helper, so that is only one more frame.
    clues: {
      ...check.clues,
      paths: [field(details, 'location')],
      trace: [location && `${location}:${field(details, 'line') ?? 0}`, ...details].join('\n'),
    },
    message: [summary, stack?.replace(/^(?=.)/gm, '    at ')].join('\n'),
    line: lineNumber(field(details, 'line')),
  };
}

const isTestFile = (name: string): boolean =>
  name.length < 500 && /^(?:\S+|\/.*)\.\w{1,4}$/.test(name) && testLikeness(name.replaceAll('\\', '/')) > 0;

class TapReader implements LineReader {
  readonly #sink: Sink;
  #point: Point | undefined;
  /** The indent of the YAML block that is open. */
  #block: number | undefined;
  /** Subtests come before the line that names their parent. */
  #orphans: { indent: number; check: Check }[] = [];
  #planned: number | undefined;
  #count = 0;
  #bailed = false;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  line(line: string): void {
    const indent = line.search(/\S/);
    if (this.#block !== undefined && (indent < 0 || indent >= this.#block)) {
      if (indent === this.#block && line.length === indent + 3 && line.endsWith('...')) this.#block = undefined;
      else this.#note(line);
      return;
    }
    this.#block = undefined;
    if (indent > MAX_INDENT) return;
    const point = POINT.exec(line);
    const plan = PLAN.exec(line);
    if (point) this.#startPoint(indent, Boolean(point[2]), point[3] ?? '');
    else if (plan) this.#planned = (this.#planned ?? 0) + Number(plan[1]);
    else if (/^ *Bail out!/i.test(line)) this.#bailed = true;
    else if (this.#point && indent > this.#point.indent && line.slice(indent) === '---') this.#block = indent;
    else if (/^ *# (?:Subtest|tests \d)/.test(line)) this.#endPoint();
    else if (line[indent] === '#') this.#note(line);
  }

  end(): void {
    this.#endPoint();
    if (this.#bailed) {
      for (const { check } of this.#orphans) this.#sink.add(check);
      this.#sink.stoppedEarly('the run bailed out');
      this.#sink.saysFailed();
    } else if (this.#planned === undefined) throw new Damaged('is cut off: it has no TAP plan');
    else if (this.#count < this.#planned)
      throw new Damaged(`is cut off: it plans ${this.#planned} tests and has ${this.#count}`);
    else for (const { check } of this.#orphans) this.#sink.add(check);
  }

  #note(line: string): void {
    const point = this.#point;
    if (point?.status === 'failed' && point.details.length < MAX_DETAIL_LINES) point.details.push(line);
  }

  #startPoint(indent: number, failed: boolean, description: string): void {
    this.#endPoint();
    const directive = DIRECTIVE.exec(description);
    const name = description.slice(0, directive?.index).replace(/\\([#\\])/g, '$1');
    this.#point = { indent, name, status: directive?.[1] ? 'skipped' : failed ? 'failed' : 'passed', details: [] };
    if (!indent) this.#count++;
  }

  #endPoint(): void {
    const point = this.#point;
    if (!point) return;
    this.#point = undefined;
    const parent = checkOf(point);
    const children = this.#orphans.splice(this.#orphans.findLastIndex(({ indent }) => indent <= point.indent) + 1);
    const checks = children.map(({ check }) => check);
    for (const check of checks) {
      if (parent.wholeFile) check.clues.paths = [point.name, ...(check.clues.paths ?? [])];
      else check.name = nested(point.name, check.name);
      if (point.status === 'skipped' && check.status === 'failed') check.status = 'skipped';
    }
    // A parent that fails only because a subtest did is not a second failure.
    if (point.status !== 'failed' || !checks.some(({ status }) => status === 'failed')) checks.push(parent);
    for (const check of checks) {
      if (point.indent) this.#orphans.push({ indent: point.indent, check });
      else this.#sink.add(check);
    }
  }
}

export const tap: LineFormat = {
  name: 'tap',
  listsTests: true,
  claims: (line) => /^(?:TAP version \d+$|(?:not )?ok(?: \d+(?: |$)| - |$))/.test(line) || PLAN.test(line),
  open: (sink) => new TapReader(sink),
};
