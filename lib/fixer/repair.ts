import { type CulpritDetails, culpritInWords } from '../proof/culprit.ts';
import {
  type Candidate,
  type Case,
  checkChange,
  type InvestigatedCase,
  investigate,
  tryChange,
  unchanged,
} from '../proof/prove.ts';
import type { Concern } from '../proof/verdict.ts';
import type { JobResult } from '../protocol/requests.ts';
import { listed } from '../util/text.ts';
import { runAgent } from './agent.ts';
import { tryAutofix } from './autofix.ts';
import { briefFor, closingLines, type Learned } from './brief.ts';
import type { Engine } from './engines/engine.ts';
import { chooseEngine } from './engines/index.ts';
import type { Round } from './job.ts';

/** How an attempt at repair ended. With neither a fix nor a reason, nothing was changed. */
export interface Repair {
  fix?: Candidate;
  gaveUp?: Pick<JobResult, 'detail'> & { outcome: 'handback' | 'error' };
  culprit?: CulpritDetails;
  cause?: string;
  failure?: string;
}

export const messagesOf = (concerns: Concern[]): string[] => [...new Set(concerns.map(({ message }) => message))];

/**
 * An agent runs the checks too, so its change may hold their output. Files that the checks have just written again are
 * left out, unless the fix needs them.
 */
async function withoutByproducts({ workspace, start }: Round, given: Case, fix: Candidate): Promise<Candidate> {
  const { repository, worktree } = workspace;
  const changed = (await repository.changedFiles(start.commit, fix.commit, 'M')).filter(
    (file) => !start.conflicts.includes(file),
  );
  const byproducts = [
    ...(await worktree.rewritten(await repository.changedFiles(start.commit, fix.commit, 'A'))),
    ...(await workspace.rewrittenOf(changed)),
  ];
  if (!byproducts.length) return fix;
  const leaner = await checkChange(given, await repository.treeWithFiles(fix.commit, byproducts, start.commit));
  return leaner.refusals.length || leaner.repaired.length < fix.repaired.length ? fix : leaner;
}

async function tryAgent(round: Round, given: InvestigatedCase, engine: Engine, from: Candidate): Promise<Repair> {
  const { workspace } = round;
  const { repository, say } = workspace;
  let firstTry: Learned['firstTry'];
  /** A first try that was only doubted stands, unless the second does better. */
  let doubted: Repair | undefined;
  for (let current = from; ; ) {
    const brief = briefFor(round, given, { problems: messagesOf(current.refusals), firstTry });
    const [tree, attempt] = await workspace.edit(current.commit, () => runAgent(round, engine, brief));
    const { handback, ...words } = closingLines(attempt.answer);
    const handBack = (why: string, problems = firstTry?.problems): Repair =>
      doubted ?? {
        ...words,
        gaveUp: { outcome: 'handback', detail: problems ? `${why} Its change was refused:\n${listed(problems)}` : why },
      };

    if (attempt.fault)
      return doubted ?? { gaveUp: { outcome: 'error', detail: `${engine.name} failed: ${attempt.fault}` } };
    if (attempt.stopped) return handBack(`The agent ${attempt.stopped}.`);
    if (handback) return handBack(`The agent gave up: ${handback}`);
    if (tree === (await repository.treeOf(current.commit)))
      return firstTry ? handBack('The agent changed nothing more.') : words;

    const checked = await checkChange(given, tree);
    if (!checked.refusals.length) {
      current = await tryChange(given, await withoutByproducts(round, given, checked));
      const problems = messagesOf(current.doubts.filter(({ rule }) => rule === 'varied-tests'));
      if (firstTry || !problems.length) return { ...words, fix: current };
      say(`Doubted: ${problems[0]}`);
      doubted = { ...words, fix: current };
      firstTry = { heading: 'Your first try passes the test, and not the test with other inputs', problems };
      continue;
    }
    const problems = messagesOf(checked.refusals);
    if (firstTry) return handBack('The agent had two tries.', problems);
    say(`Refused: ${problems[0]}`);
    firstTry = { heading: 'Your first try was refused', problems };
    // A change that was refused before any check ran is a cheat, so the second try does not start from it.
    if (checked.log) current = checked;
    else firstTry.undonePatch = (await repository.patch(current.commit, tree)).toString();
  }
}

/** Mends `from`: by autofix where that is enough, else by the agent. */
export async function repair(round: Round, given: Case, from: Candidate): Promise<Repair> {
  const { job, workspace, bill } = round;
  const autofixed = job.note ? undefined : await tryAutofix(round, given, from);
  if (autofixed && !autofixed.refusals.length) {
    bill.engine = 'autofix';
    return { fix: await withoutByproducts(round, given, autofixed) };
  }
  const helps = autofixed && autofixed.left < from.left && autofixed.refusals.every(({ rule }) => rule === 'debt-left');
  // Without a key, the search for the culprit would be wasted.
  const engine = chooseEngine(job, workspace.settings, workspace.env);
  const investigated = await investigate(given, job.lastGreen);
  const { culprit, baseline } = investigated;
  if (culprit) workspace.say(`The culprit is ${culpritInWords(culprit)}`);
  const current = helps ? autofixed : from.commit === baseline.commit ? unchanged(baseline) : from;
  return { ...(await tryAgent(round, investigated, engine, current)), culprit };
}
