import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { nameOf } from '../core/evidence/identity.ts';
import { EmptyReport, type Reading, readReport, UnknownFormat } from '../report/read.ts';
import { InputError } from '../util/errors.ts';
import { aimed, type Target } from './targets.ts';
import type { CheckRun, Test } from './verify.ts';
import { tailOf } from './workspace/command.ts';
import type { Workspace } from './workspace/workspace.ts';

type Source = Parameters<typeof readReport>[0];

/** The first of `sources` that is a report. One that is cut off counts against the run. */
async function firstReport(
  workspace: Workspace,
  target: Target,
  sources: Source[],
): Promise<Reading | InputError | undefined> {
  const { worktree, context } = workspace;
  const place = { repository: worktree.dir, root: target.check.cwd, tracked: await worktree.tracked() };
  for (const source of sources) {
    try {
      return await readReport(source, { ...place, cases: true, env: context.env });
    } catch (error) {
      if (error instanceof EmptyReport || error instanceof UnknownFormat) continue;
      if (error instanceof InputError) return error;
      throw error;
    }
  }
  return undefined;
}

export async function runCheck(workspace: Workspace, target: Target): Promise<CheckRun> {
  const { run, cwd } = target.check;
  const { dir, outer } = workspace.worktree;
  // A new name each time, so that no report can be left over or planted.
  const report = path.join(outer, `report-${randomUUID()}`);
  const argv = aimed(target, run, { report });
  const { failed, stopped, stdout, stderr } = await workspace.run({
    argv,
    cwd,
    timeoutMs: workspace.context.settings.timeouts.check,
  });

  const outputs = [stdout, stderr].map((bytes) => ({ name: `The output of ${target.name}`, bytes }));
  const found = await firstReport(workspace, target, existsSync(report) ? [report] : outputs);
  const reading = found instanceof InputError ? undefined : found;
  const unreadable = found instanceof InputError ? 'left a report that cannot be read' : undefined;

  // Each run has a folder of its own, which must not tell one failure from another.
  const local = (text = '') => text.replaceAll(`file://${dir}/`, '').replaceAll(`${dir}/`, '');
  const testOf = (test: { file: string | null; name?: string }): Test => {
    const name = local(nameOf(test));
    return { file: test.file, name, wholeFile: !name || path.posix.join(cwd, name) === (test.file ?? target.file) };
  };
  return {
    target,
    failed: failed ?? unreadable ?? (reading?.hidesFailures ? 'reported a failure' : undefined),
    stopped,
    reported: reading !== undefined,
    faults:
      reading?.failures.map((fault) => ({ ...testOf(fault), kind: fault.kind, message: local(fault.message) })) ?? [],
    passed: reading?.cases?.filter(({ status }) => status === 'passed').map(testOf) ?? [],
    skipped: reading?.skipped.map(testOf) ?? [],
    output: local(tailOf(stdout, stderr)),
  };
}
