import type { Result, Sink } from '../format.ts';
import { LINE_FORMATS, LOG_FORMATS } from '../formats/index.ts';
import type { Packages } from '../locate/packages.ts';
import type { LineFormat, LineReader } from '../syntax/lines.ts';
import { SCRIPT_BANNER } from '../syntax/text.ts';
import { Findings } from './findings.ts';
import { folderAfter, withoutPrefix } from './prefixes.ts';
import { TASK_FAILED } from './signs.ts';

/** A test runner's first lines may not show its format, so up to this many are held until one does. */
const MAX_LINES_HELD = 1000;
/** Any program may start its lines with something in brackets, and each such label would be one more task. */
const MAX_TASKS = 2000;

/** The output of one task: a test runner's stream, the findings of compilers and linters, or both. */
class Task {
  readonly findings: Findings;
  readonly sink: Sink;
  format: LineFormat | undefined;
  failed = false;
  readonly #packages: Packages;
  #folder: string | undefined;
  #reader: LineReader | undefined;
  #held: string[] | undefined = [];

  constructor(sink: Sink, packages: Packages, folder: string | undefined) {
    this.#packages = packages;
    this.#folder = folder;
    this.findings = new Findings(sink);
    const add = (result: Result) => {
      const folder = this.#folder;
      sink.add(folder === undefined ? result : { ...result, clues: { ...result.clues, folder } });
    };
    this.sink = { ...sink, add };
  }

  line(text: string): void {
    if (!this.format) {
      this.format = LINE_FORMATS.find((format) => format.claims(text));
      this.#reader = this.format?.open(this.sink);
    }
    if (!this.#held) this.#read(text);
    else if (this.#held.push(text) > MAX_LINES_HELD || this.format) this.release();
  }

  release(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const text of held) this.#read(text);
  }

  end(): void {
    this.release();
    this.#reader?.end();
  }

  #read(text: string): void {
    if (this.#reader?.line(text) || this.findings.line(text, this.#folder)) return;
    this.failed ||= TASK_FAILED.test(text);
    this.#folder = folderAfter(text, this.#folder, this.#packages);
  }
}

/** Everything in a report that is not an XML or JSON document. It takes the lines of mixed tasks apart. */
export class Log {
  /** It has nothing but what a package manager prints around a script. */
  blank = true;
  readonly #sink: Sink;
  readonly #packages: Packages;
  readonly #plain: Task;
  readonly #tasks: Map<string, Task>;

  constructor(sink: Sink, packages: Packages) {
    this.#sink = sink;
    this.#packages = packages;
    this.#plain = new Task(sink, packages, undefined);
    this.#tasks = new Map([['', this.#plain]]);
  }

  /** A test runner is writing, so what looks like the start of a document is a test's output. */
  get inStream(): boolean {
    return this.#plain.format !== undefined;
  }

  /** A document that comes next is taken to be about the package that the log last named. */
  sinkForDocument(): Sink {
    this.#plain.release();
    return this.#plain.sink;
  }

  line(line: string): void {
    this.blank &&= SCRIPT_BANNER.test(line);
    const { task: name, folder, text } = withoutPrefix(line, this.#packages);
    if (!this.#tasks.has(name) && this.#tasks.size < MAX_TASKS)
      this.#tasks.set(name, new Task(this.#sink, this.#packages, folder));
    (this.#tasks.get(name) ?? this.#plain).line(text);
  }

  /** Returns its format, if it has one. */
  end(hasDocument: boolean): Pick<LineFormat, 'name' | 'listsTests'> | undefined {
    const tasks = [...this.#tasks.values()];
    for (const task of tasks) task.end();
    const stream = tasks.find((task) => task.format)?.format;
    if (stream || hasDocument) {
      for (const { findings } of tasks) findings.end('beside a report');
      return stream;
    }
    const shows = (name: string) => tasks.some(({ findings }) => findings.formats.has(name));
    const name =
      LOG_FORMATS.find(shows) ?? (tasks.some(({ findings }) => findings.isMostlyFindings) ? 'gcc-style' : undefined);
    if (!name) return undefined;
    for (const [label, { findings, failed }] of this.#tasks) {
      findings.end('alone');
      if (label && failed && !findings.count) this.#sink.failedUnlisted(`the task ${label} failed with no finding`);
    }
    return { name, listsTests: false };
  }
}
