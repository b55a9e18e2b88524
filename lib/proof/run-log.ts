import { InputError } from '../util/errors.ts';
import type { CheckRun } from './checks/check-run.ts';
import { keyOf, type Target } from './checks/targets.ts';
import type { Workspace } from './ports.ts';

/** The runs of the checks at one commit. Files that share a command share its runs. */
export class RunLog {
  readonly workspace: Workspace;
  readonly commit: string;
  private readonly runs = new Map<string, CheckRun[]>();

  constructor(workspace: Workspace, commit: string) {
    this.workspace = workspace;
    this.commit = commit;
  }

  made(target: Target): CheckRun[] {
    return this.runs.get(keyOf(target)) ?? [];
  }

  /** The target's run of that index, made now if it has not been. Throws where setup fails. */
  async run(target: Target, index = 0): Promise<CheckRun> {
    const known = this.made(target)[index];
    if (known) return known;
    const failedSetup = await this.workspace.checkOut(this.commit);
    if (failedSetup) throw new InputError(failedSetup);
    const run = await this.workspace.runCheck(target);
    this.runs.set(keyOf(target), [...this.made(target), run]);
    return run;
  }

  /** A check cannot be pointed at a file that the commit lacks. */
  async canRun({ file }: Target): Promise<boolean> {
    return file === undefined || (await this.workspace.repository.read(this.commit, file)) !== undefined;
  }
}
