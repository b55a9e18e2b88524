import type { JobResult } from '../protocol/requests.ts';
import { type Bill, runAgent } from './agent.ts';
import type { Baseline } from './baseline.ts';
import { briefFor, closingLines, type Learned, listed } from './brief.ts';
import { aimed } from './targets.ts';
import { debtLeft, type Verification, verifyChange, withoutByproducts } from './verify-change.ts';
import type { Workspace } from './workspace/workspace.ts';

/** How an attempt at repair ended. With neither a fix nor a reason, nothing was changed. */
export interface Repair {
  fix?: Verification;
  gaveUp?: Pick<JobResult, 'detail'> & { outcome: 'handback' | 'error' };
  cause?: string;
  failure?: string;
}

/** Runs every autofix, and judges the change if there is one. */
async function tryAutofix(
  workspace: Workspace,
  baselines: Baseline[],
  from: Verification,
): Promise<Verification | undefined> {
  const { settings, say } = workspace.context;
  const red = baselines.filter((_, index) => from.runs[index]?.failed || from.runs[index]?.faults.length);
  const commands = red.flatMap(({ target }) =>
    target.check.autofix ? [{ argv: aimed(target, target.check.autofix), cwd: target.check.cwd }] : [],
  );
  if (!commands.length) return undefined;
  say('Trying the autofix');
  const [tree] = await workspace.edit(async () => {
    // Linters fail when something is left that they cannot fix, so only the judgement counts.
    for (const command of commands) await workspace.run({ ...command, timeoutMs: settings.timeouts.check });
  });
  return tree === from.tree ? undefined : verifyChange(workspace, baselines, tree);
}

async function tryAgent(workspace: Workspace, baselines: Baseline[], bill: Bill, from: Verification): Promise<Repair> {
  const { repository, say } = workspace.context;
  let refused: Learned['refused'];
  for (let current = from; ; ) {
    // With conflict markers in its files, setup may well fail. The agent can run it again.
    await workspace.setUp();
    const brief = briefFor(workspace.context, baselines, { problems: current.problems, refused });
    const [tree, attempt] = await workspace.edit(() => runAgent(workspace, bill, brief));
    const { handback, ...words } = closingLines(attempt.answer);
    const giveUp = (outcome: 'handback' | 'error', why: string, problems = refused?.problems): Repair => ({
      ...words,
      gaveUp: { outcome, detail: problems ? `${why} Its change was refused:\n${listed(problems)}` : why },
    });

    if (attempt.fault) return giveUp('error', `${bill.engine} failed: ${attempt.fault}`);
    if (attempt.stopped) return giveUp('handback', `The agent ${attempt.stopped}.`);
    if (handback) return giveUp('handback', `The agent gave up: ${handback}`);
    if (tree === current.tree) return refused ? giveUp('handback', 'The agent changed nothing more.') : words;

    const judged = await verifyChange(workspace, baselines, tree);
    if (!judged.problems.length) return { ...words, fix: judged };
    if (refused) return giveUp('handback', 'The agent had two tries.', judged.problems);
    say(`Refused: ${judged.problems[0]}`);
    refused = { problems: judged.problems };
    if (judged.runs.length) {
      current = judged;
    } else {
      // A cheat is nothing to build on.
      refused.undonePatch = (await repository.patch(current.commit, tree)).toString();
      await workspace.checkOut(current.commit);
    }
  }
}

/** Mends `from`, which is on the workspace: by autofix where that is enough, else by the agent. */
export async function repair(
  workspace: Workspace,
  baselines: Baseline[],
  bill: Bill,
  from: Verification,
): Promise<Repair> {
  const autofixed = await tryAutofix(workspace, baselines, from);
  let repaired: Repair;
  if (autofixed && !autofixed.problems.length) {
    bill.engine = 'autofix';
    repaired = { fix: autofixed };
  } else if (autofixed?.harmless && debtLeft(autofixed.runs) < debtLeft(from.runs)) {
    repaired = await tryAgent(workspace, baselines, bill, autofixed);
  } else {
    if (autofixed) await workspace.checkOut(from.commit);
    repaired = await tryAgent(workspace, baselines, bill, from);
  }
  return repaired.fix ? { ...repaired, fix: await withoutByproducts(workspace, baselines, repaired.fix) } : repaired;
}
