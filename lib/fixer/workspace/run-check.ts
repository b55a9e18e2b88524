import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { maskedMessage, nameOf } from '../../core/evidence/identity.ts';
import type { CheckRun, Fault, Test } from '../../proof/checks/check-run.ts';
import { commandOf, type Target } from '../../proof/checks/targets.ts';
import type { Failure } from '../../protocol/failure.ts';
import { readCheckOutput } from '../../report/check/output.ts';
import { Tree } from '../../report/locate/tree.ts';
import type { Finding } from '../../report/read.ts';
import { CannotRun } from '../../util/process-group.ts';
import { redactor } from '../../util/secrets.ts';
import { clip, withoutColour } from '../../util/text.ts';
import { type Ended, tailOf } from './command.ts';
import type { Worktree } from './worktree.ts';

interface Place {
  worktree: Worktree;
  env: NodeJS.ProcessEnv;
  spared: Failure[];
  run(argv: string[]): Promise<Ended>;
}

/** The shell's codes for a program that cannot be run or is missing. */
const NOT_RUNNABLE = [126, 127];

const FILE_AND_LINE = /([\w./\\@-]{1,300}\.\w{1,10})(?::|", line |\()\d/;
const FOREIGN = /node_modules|site-packages|node:internal|^[/\\]/;
/** Some runners print the deepest frame first, and some last. */
const FRAMES_AT_EACH_END = 5;

/** Reads a run as `master-debt check` does in CI. `report` is where it was told to write. */
async function read(target: Target, report: string, ended: Ended, { worktree, env }: Place) {
  const { failed, exitCode = 1, stdout, stderr } = ended;
  const output = `${report}.log`;
  await writeFile(output, [stderr, '\n', stdout]);
  const name = `the check ${target.name}`;
  // A linter may write nothing where it finds nothing.
  const isWritten = statSync(report, { throwIfNoEntry: false })?.size;
  const reading = await readCheckOutput(
    { name, argv: target.argv, report: isWritten ? report : undefined, outputs: [output] },
    { repository: worktree.dir, root: target.check.cwd, tracked: worktree.tracked, cases: true, exitCode, env },
  );
  await Promise.all([output, report].map((file) => rm(file, { force: true, recursive: true })));
  const reported = reading.format !== name;
  const unlisted = reading.hidesFailures && (reported || !failed) ? reading.incomplete : undefined;
  return { ...reading, reported, unlisted };
}

/** The lines of a trace that point into the repository. */
function framesIn(trace: string, tree: Tree): string[] {
  const frames = trace
    .split('\n')
    .map((line) => clip(line.trim(), 300))
    .filter((line) => {
      const file = FILE_AND_LINE.exec(line)?.[1];
      return file && !FOREIGN.test(file) && !FOREIGN.test(line) && tree.endingIn([path.posix.basename(file)]).length;
    });
  return [...new Set([...frames.slice(0, FRAMES_AT_EACH_END), ...frames.slice(-FRAMES_AT_EACH_END)])];
}

/** Whether a fault is a known failure. A test goes by its name alone, and a linter's finding by its message too. */
const isSame = (fault: Fault, known: Failure, target: Target): boolean =>
  (fault.file ?? target.file ?? known.file) === known.file &&
  fault.kind === known.kind &&
  fault.name === nameOf(known) &&
  (fault.kind === 'test' || maskedMessage(fault.message) === maskedMessage(known.message));

export async function runCheck(target: Target, place: Place): Promise<CheckRun> {
  const { dir, outer, tracked } = place.worktree;
  // A new name each time, so that no report can be left over or planted.
  const report = path.join(outer, `report-${randomUUID()}`);
  const started = Date.now();
  const ended = await place.run(commandOf(target, { report })).catch((error) => {
    if (error instanceof CannotRun) return error;
    throw error;
  });
  const durationMs = Date.now() - started;
  if (ended instanceof CannotRun) {
    const nothing = { stopped: false, reported: false, faults: [], spared: [], passed: [], skipped: [] };
    return { ...nothing, target, failed: 'cannot be started', notInstalled: true, output: ended.message, durationMs };
  }
  const { failed, exitCode = 0, stopped, stdout, stderr } = ended;
  const reading = await read(target, report, ended, place);
  const { reported, unlisted } = reading;

  // The folder is the fixer's own, and means nothing to a reader.
  const local = (text = '') => text.replaceAll(`file://${dir}/`, '').replaceAll(`${dir}/`, '');
  const testOf = (test: { file: string | null; name?: string }): Test => {
    const name = local(nameOf(test));
    const wholeFile = !name || path.posix.join(target.check.cwd, name) === (test.file ?? target.file);
    return { file: test.file, name, wholeFile };
  };
  const redact = redactor(place.env).message;
  const faultOf = (failure: Finding): Fault => {
    const { kind, message, line } = failure;
    const frames = framesIn(local(withoutColour(reading.traces?.get(failure) ?? '')), Tree.of(tracked)).map(redact);
    return { ...testOf(failure), kind, line, message: local(message), frames };
  };
  const faults = reading.failures.map(faultOf);
  const isSpared = (fault: Fault) => place.spared.some((known) => isSame(fault, known, target));
  return {
    target,
    failed: failed ?? (unlisted && 'reported a failure'),
    unlisted,
    stopped,
    notInstalled: !faults.length && NOT_RUNNABLE.includes(exitCode),
    reported,
    faults: faults.filter((fault) => !isSpared(fault)),
    spared: faults.filter(isSpared),
    retried: reading.passedOnRetry.map(faultOf),
    passed: reading.cases?.filter(({ status }) => status === 'passed').map(testOf) ?? [],
    skipped: reading.skipped.map(testOf),
    output: local(tailOf(stdout, stderr)),
    durationMs,
  };
}
