import type { JobResult } from '../protocol/requests.ts';
import { type Bill, runAgent } from './agent.ts';
import type { Yardstick } from './baseline.ts';
import { briefFor, closingLines, type Learned, listed } from './brief.ts';
import { aimed } from './targets.ts';
import { debtLeft, type Judgement, judge, withoutByproducts } from './verify-change.ts';
import type { Bench } from './workspace/workspace.ts';

/** How an attempt at repair ended. With neither a fix nor a reason, nothing was changed. */
export interface Repair {
  fix?: Judgement;
  gaveUp?: Pick<JobResult, 'detail'> & { outcome: 'handback' | 'error' };
  cause?: string;
  failure?: string;
}

/** Runs every autofix, and judges the change if there is one. */
async function tryAutofix(bench: Bench, yardsticks: Yardstick[], from: Judgement): Promise<Judgement | undefined> {
  const { settings, say } = bench.context;
  const red = yardsticks.filter((_, index) => from.runs[index]?.failed || from.runs[index]?.faults.length);
  const commands = red.flatMap(({ target }) =>
    target.check.autofix ? [{ argv: aimed(target, target.check.autofix), cwd: target.check.cwd }] : [],
  );
  if (!commands.length) return undefined;
  say('Trying the autofix');
  const [tree] = await bench.edit(async () => {
    // Linters fail when something is left that they cannot fix, so only the judgement counts.
    for (const command of commands) await bench.run({ ...command, timeoutMs: settings.timeouts.check });
  });
  return tree === from.tree ? undefined : judge(bench, yardsticks, tree);
}

async function tryAgent(bench: Bench, yardsticks: Yardstick[], bill: Bill, from: Judgement): Promise<Repair> {
  const { repository, say } = bench.context;
  let refused: Learned['refused'];
  for (let current = from; ; ) {
    // With conflict markers in its files, setup may well fail. The agent can run it again.
    await bench.setUp();
    const brief = briefFor(bench.context, yardsticks, { problems: current.problems, refused });
    const [tree, attempt] = await bench.edit(() => runAgent(bench, bill, brief));
    const { handback, ...words } = closingLines(attempt.answer);
    const giveUp = (outcome: 'handback' | 'error', why: string, problems = refused?.problems): Repair => ({
      ...words,
      gaveUp: { outcome, detail: problems ? `${why} Its change was refused:\n${listed(problems)}` : why },
    });

    if (attempt.fault) return giveUp('error', `${bill.engine} failed: ${attempt.fault}`);
    if (attempt.stopped) return giveUp('handback', `The agent ${attempt.stopped}.`);
    if (handback) return giveUp('handback', `The agent gave up: ${handback}`);
    if (tree === current.tree) return refused ? giveUp('handback', 'The agent changed nothing more.') : words;

    const judged = await judge(bench, yardsticks, tree);
    if (!judged.problems.length) return { ...words, fix: judged };
    if (refused) return giveUp('handback', 'The agent had two tries.', judged.problems);
    say(`Refused: ${judged.problems[0]}`);
    refused = { problems: judged.problems };
    if (judged.runs.length) {
      current = judged;
    } else {
      // A cheat is nothing to build on.
      refused.undonePatch = (await repository.patch(current.commit, tree)).toString();
      await bench.checkOut(current.commit);
    }
  }
}

/** Mends `from`, which is on the bench: by autofix where that is enough, else by the agent. */
export async function repair(bench: Bench, yardsticks: Yardstick[], bill: Bill, from: Judgement): Promise<Repair> {
  const autofixed = await tryAutofix(bench, yardsticks, from);
  let repaired: Repair;
  if (autofixed && !autofixed.problems.length) {
    bill.engine = 'autofix';
    repaired = { fix: autofixed };
  } else if (autofixed?.harmless && debtLeft(autofixed.runs) < debtLeft(from.runs)) {
    repaired = await tryAgent(bench, yardsticks, bill, autofixed);
  } else {
    if (autofixed) await bench.checkOut(from.commit);
    repaired = await tryAgent(bench, yardsticks, bill, from);
  }
  return repaired.fix ? { ...repaired, fix: await withoutByproducts(bench, yardsticks, repaired.fix) } : repaired;
}
