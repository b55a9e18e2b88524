import { baselineOf, filesOf } from '../proof/baseline.ts';
import { ownFaults } from '../proof/checks/check-run.ts';
import { culpritOf } from '../proof/culprit.ts';
import { checkChange, investigate, tryChange } from '../proof/prove.ts';
import { type Debt, reproduce } from '../proof/reproduce.ts';
import { type Evidence, reviewPrompt } from '../proof/review.ts';
import { RunLog } from '../proof/run-log.ts';
import type { Findings } from '../proof/verdict.ts';
import type { Failure } from '../protocol/failure.ts';
import type { Culprit } from '../protocol/requests.ts';
import { InputError } from '../util/errors.ts';
import { shortSha } from '../util/text.ts';
import { chooseEngine } from './engines/index.ts';
import { review } from './reviewer.ts';
import type { Repository } from './workspace/repository.ts';
import { withScratch } from './workspace/scratch.ts';
import { startFrom } from './workspace/start.ts';
import { Workspace } from './workspace/workspace.ts';

export interface VerifyOptions {
  repository: Repository;
  /** Relative to the repository. */
  files: string[];
  base: string;
  /** The engine that reviews the change. Without one, no model is called. */
  review?: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  say(line: string): void;
}

export interface Verification extends Findings {
  culprit?: Culprit;
  /** How many times a check was run. */
  runs: number;
  /** What a reviewer is shown. A refused change is not reviewed. */
  prompt?: string;
}

/** The tree that would land: the work tree, with what the base has gained since they parted. */
async function treeOnTop(repository: Repository, base: string, ref: string): Promise<string> {
  const head = await repository.commit(await repository.snapshot(), ['HEAD'], 'The work tree');
  const { commit, conflicts } = await startFrom(repository, base, head, 'The work tree and its base');
  if (conflicts.length) throw new InputError(`The change conflicts with ${ref} in ${conflicts.join(', ')}.`);
  return repository.treeOf(commit);
}

function failuresOf(debt: Debt): Failure[] {
  const { file, onBase } = debt;
  const faults = ownFaults(onBase, debt).map(({ kind, name, message }) => ({ kind, file, name, message }));
  return faults.length ? faults : [{ kind: 'build', file, message: onBase.output }];
}

/** Holds the work tree to the proof, for the debt that `files` have at `base`. */
export async function verify(options: VerifyOptions): Promise<Verification> {
  const { repository, files, env, signal, say } = options;
  const base = await repository
    .git(['rev-parse', '--verify', '--end-of-options', `${options.base}^{commit}`])
    .catch(() => Promise.reject(new InputError(`The base "${options.base}" is not a commit here. Is it fetched?`)));
  const settings = await repository.settingsAt(base);
  const name = options.review;
  const reviewer = name === undefined ? undefined : chooseEngine({ engine: name }, settings, env);
  const tree = await treeOnTop(repository, base, options.base);

  const { candidate, culprit, debts, runs } = await withScratch(signal, async (scratch) => {
    const workspace = new Workspace({ repository, settings, scratch, env, spared: [], say });
    const log = new RunLog(workspace, base);
    const reported = files.map((file) => ({ file, checks: [], failures: [] }));
    say(`Reproducing the failure at ${shortSha(base)}`);
    const { debts } = await reproduce(log, reported, true);
    const passing = files.filter((file) => !filesOf(debts).includes(file));
    if (passing.length)
      throw new InputError(`No check fails for ${passing.join(', ')} at ${options.base}: nothing to prove.`);

    const subjects = debts.map((debt) => ({ file: debt.file, failures: failuresOf(debt) }));
    const scope = { repository, settings, env, base, start: base, conflicts: [], isShared: false, subjects };
    const given = await investigate({ workspace, scope, baseline: await baselineOf(log, debts, { needsAll: true }) });
    const checked = await checkChange(given, tree);
    const candidate = checked.refusals.length ? checked : await tryChange(given, checked);
    return { candidate, culprit: given.culprit, debts, runs: workspace.runCount };
  });

  const { refusals, doubts, steps } = candidate;
  const found = { refusals, doubts, steps, runs, culprit: culprit && culpritOf(culprit) };
  if (refusals.length) return found;
  const patch = await repository.diff(base, tree);
  const evidence: Evidence = { failures: debts.flatMap(failuresOf), culprit, patch, doubts };
  const reviewed = reviewer && (await review(reviewer, evidence, options));
  const prompt = reviewPrompt(evidence);
  return { ...found, prompt, doubts: reviewed?.doubts ?? doubts, steps: [...steps, ...(reviewed?.steps ?? [])] };
}
