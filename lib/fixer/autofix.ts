import { faultKey, regressions } from '../proof/checks/compare.ts';
import { commandOf, type Target } from '../proof/checks/targets.ts';
import { type Candidate, type Case, checkChange } from '../proof/prove.ts';
import { isCheckPath } from '../protocol/failure.ts';
import type { Round } from './job.ts';

/** The checks that fail in `from`, each with a file that it fails in, where one is known. */
function whatFails({ baseline }: Case, from: Candidate): Omit<Target, 'name' | 'argv'>[] {
  const debts = baseline.debts
    .filter(({ file }) => !from.repaired.includes(file))
    .map(({ target, file }) => ({ check: target.check, file: isCheckPath(file) ? undefined : file }));
  const broken = baseline.others.flatMap(({ target, onBase }) => {
    const [run] = from.log?.made(target) ?? [];
    const added = run && regressions(onBase, run);
    if (!run || !added?.size) return [];
    const files = run.faults.filter((fault) => added.has(faultKey(fault))).map(({ file }) => file ?? target.file);
    return (files.length ? files : [target.file]).map((file) => ({ check: target.check, file }));
  });
  return [...debts, ...broken];
}

/** Runs every autofix, and judges the change if there is one. */
export async function tryAutofix({ workspace }: Round, given: Case, from: Candidate): Promise<Candidate | undefined> {
  const commands = new Map<string, { argv: string[]; cwd: string }>();
  for (const { check, file } of whatFails(given, from)) {
    const command = check.autofix && { argv: commandOf({ check, argv: check.autofix, file }), cwd: check.cwd };
    if (command) commands.set(JSON.stringify(command), command);
  }
  if (!commands.size) return undefined;
  workspace.say('Trying the autofix');
  const [tree] = await workspace.edit(from.commit, async () => {
    // A linter fails when it leaves something unfixed, so the exit code is ignored.
    for (const command of commands.values())
      await workspace.run({ ...command, timeoutMs: workspace.settings.timeouts.check });
  });
  return tree === (await workspace.repository.treeOf(from.commit)) ? undefined : checkChange(given, tree);
}
