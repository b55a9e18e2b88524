import { Damaged, type Result, type Sink, type Status } from '../format.ts';
import { parseJsonLine, text } from '../syntax/fields.ts';
import type { LineFormat, LineReader } from '../syntax/lines.ts';
import { goBuildErrors, goBuildFailed, goCrashed, goMessage } from './go-output.ts';

/** One run of one package's tests. */
interface PackageRun {
  output: string;
  /** What each test that has not ended has printed. */
  running: Map<string, string>;
  /** The tests that have failed. */
  failed: Map<string, Result>;
  passed: Set<string>;
}

const MAX_OUTPUT_LENGTH = 64 * 1024;
const STATUSES = new Map<unknown, Status>([
  ['pass', 'passed'],
  ['fail', 'failed'],
  ['skip', 'skipped'],
]);

const joined = (output: string, more: string): string => (output.length < MAX_OUTPUT_LENGTH ? output + more : output);

class GoReader implements LineReader {
  readonly #sink: Sink;
  readonly #packages = new Map<string, PackageRun>();
  readonly #buildOutput = new Map<string, string>();
  /** Before Go 1.24 the compiler's errors come as plain text, under a line that names the package. */
  #building = '';

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  line(line: string): boolean {
    if (line.startsWith('{"')) this.#event(line);
    else {
      this.#building = /^# (\S+)/.exec(line)?.[1] ?? this.#building;
      const unbuilt = /^FAIL\s+(\S+) \[(?:build|setup) failed\]/.exec(line)?.[1];
      if (unbuilt) this.#failPackage(unbuilt, line, unbuilt);
      else this.#noteBuild(this.#building, `${line}\n`);
    }
    return line.startsWith('{"') || line.includes('.go:');
  }

  end(): void {
    const [unfinished] = this.#packages.keys();
    if (unfinished) throw new Damaged(`is cut off: the tests of ${unfinished} do not end`);
  }

  #event(line: string): void {
    const event = parseJsonLine(line);
    // `go tool test2json` names no package unless it is told one.
    const [importPath = 'command-line-arguments', test, output] = [event.Package, event.Test, event.Output].map(text);
    const status = STATUSES.get(event.Action);
    if (event.Action === 'build-fail') this.#sink.saysFailed();
    if (event.Action === 'build-output') this.#noteBuild(text(event.ImportPath) ?? '', output ?? '');
    if (!event.Action || event.ImportPath) return;
    const run = this.#packages.get(importPath) ?? {
      output: '',
      running: new Map(),
      failed: new Map(),
      passed: new Set(),
    };
    this.#packages.set(importPath, run);
    if (test && status) this.#endTest(importPath, run, test, status);
    else if (status) this.#endPackage(importPath, run, status, text(event.FailedBuild));
    else if (test && (event.Action === 'run' || run.running.has(test)))
      run.running.set(test, joined(run.running.get(test) ?? '', output ?? ''));
    else if (output) run.output = joined(run.output, output);
  }

  #noteBuild(target: string, output: string): void {
    const importPath = packageOf(target);
    this.#buildOutput.set(importPath, joined(this.#buildOutput.get(importPath) ?? '', output));
  }

  #endTest(importPath: string, run: PackageRun, test: string, status: Status): void {
    const trace = status === 'passed' ? undefined : run.running.get(test);
    run.running.delete(test);
    // Within one run a repeat comes from -count, and any failure stands. A later run is a retry.
    const failed = run.failed.get(test);
    const firstPass = status === 'passed' && !run.passed.has(test);
    if (firstPass) run.passed.add(test);
    if (failed && firstPass) this.#sink.add({ ...failed, retried: true });
    if (failed) return;
    const result: Result = {
      kind: 'test',
      status,
      clues: { go: { importPath, test }, trace },
      name: test,
      message: trace && goMessage(trace),
      attemptOf: `${importPath} ${test}`,
      crashed: status === 'failed' && goCrashed(trace ?? ''),
      retried: status === 'failed' && run.passed.has(test),
    };
    if (status === 'failed') run.failed.set(test, result);
    this.#sink.add(result);
  }

  #endPackage(importPath: string, run: PackageRun, status: Status, failedBuild: string | undefined): void {
    this.#packages.delete(importPath);
    if (status !== 'failed') return;
    // A timeout or an exit leaves tests without an end. Those that were only waiting their turn are not at fault.
    const unfinished = [...run.running];
    for (const [test, output] of unfinished) {
      const waiting = /=== PAUSE [^\n]*\n$/.test(output.slice(-1000));
      this.#endTest(importPath, run, test, waiting ? 'skipped' : 'failed');
    }
    if (!run.failed.size) {
      const unbuilt = goBuildFailed(run.output) ? importPath : undefined;
      this.#failPackage(importPath, run.output, failedBuild ? packageOf(failedBuild) : unbuilt);
    } else if (unfinished.length || goCrashed(run.output)) this.#sink.stoppedEarly('a package crashed');
  }

  #failPackage(importPath: string, output: string, unbuilt: string | undefined): void {
    const trace = (unbuilt && this.#buildOutput.get(unbuilt)) || output;
    const errors = unbuilt ? goBuildErrors(trace) : [];
    for (const part of errors.length ? errors : [trace]) {
      this.#sink.add({
        kind: unbuilt ? 'build' : 'test',
        status: 'failed',
        clues: { go: { importPath: unbuilt ?? importPath }, trace: part },
        name: importPath,
        message: goMessage(part) || output,
        wholeFile: true,
        // Every package that imports a broken one reports its errors.
        attemptOf: errors.length ? `${unbuilt} ${part}` : importPath,
        crashed: true,
      });
    }
  }
}

/** "shop/cart_test [shop/cart.test]" is built from the folder of shop/cart. */
const packageOf = (target: string): string => (target.split(' ', 1)[0] ?? '').replace(/[._]test$/, '');

export const goTestJson: LineFormat = {
  name: 'go-test-json',
  listsTests: true,
  claims: (line) => /^\{.{0,500}?"Action": ?"[a-z-]+"/.test(line),
  open: (sink) => new GoReader(sink),
};
