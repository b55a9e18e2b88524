import type { Debt } from '../../core/debt/debt.ts';
import { observe } from '../../core/evidence/observe.ts';
import { observeBranch } from '../../core/evidence/observe-branch.ts';
import { type Newest, nthOf, onsetOf, withNewer } from '../../core/evidence/records.ts';
import { compareOrder, type JudgedRun, judgeRun, type Part } from '../../core/evidence/run.ts';
import { classify } from '../../core/evidence/whose-fault.ts';
import type { Project } from '../../protocol/settings.ts';
import type { Service } from '../context.ts';
import type { Row, Stream } from '../ledger.ts';
import type { SavedDebt } from '../save-debt.ts';
import { followUp } from '../schedule/follow-up.ts';
import { applyRun, type Observer } from './apply-run.ts';
import { type Known, knownDebt } from './classify.ts';
import { refOf } from './history.ts';
import { followRenames } from './renames.ts';

/** Racers that keep moving the pointer each make their own check, so giving up leaves nothing wrong. */
const MOST_ROUNDS = 6;

export interface Ingestion {
  stream: Stream;
  run: string;
  /** For a branch report: what the default branch is known to have of its failures, where that was just read. */
  known?: Known;
  isReplay?: boolean;
  /** Awaited before each row is written. */
  beforeWrite(): Promise<unknown>;
}

export interface Ingested {
  /** Shards or pages are still expected. */
  waiting: boolean;
  /** The rows of the run's files, unless the queue has moved some on since they were read. */
  rows?: Map<string, Row<Debt>>;
}

async function judge(service: Service, project: Project, stream: Stream, run: string) {
  const parts = await service.ledger.partsOf(stream, run);
  return { parts, run: judgeRun(parts, service.now(), project.timing.orphanAfter) };
}

/** Places the run in its check's history, and returns the newest complete run. */
async function place(service: Service, { project, check }: Stream, run: JudgedRun): Promise<Newest | undefined> {
  const ref = refOf(run, run.commit);
  const [{ row }] = await Promise.all([
    service.ledger.newest(project).update(check, (newest) => (run.complete ? withNewer(newest, ref) : newest)),
    service.ledger.addToHistory(project, check, ref),
  ]);
  return row.value;
}

const laterThan = (run: JudgedRun, newest: Newest | undefined) =>
  newest && newest.run !== run.run && compareOrder(newest, run) > 0 ? newest : undefined;

async function branchObserver(
  service: Service,
  project: Project,
  run: JudgedRun,
  parts: Part[],
  read?: Known,
): Promise<Observer> {
  const [part] = parts;
  const failures = [...run.failures.values()].flat();
  const { tallies = [], baseTime } =
    (parts.length === 1 && read) ||
    (part && (await knownDebt(service, project, { report: part.report }, failures))) ||
    {};
  return (evidence, occasion) => {
    const { preExisting } = classify(run.failures.get(occasion.file) ?? [], ...tallies);
    return observeBranch(evidence, { run, preExisting, baseTime }, occasion);
  };
}

/**
 * Makes the rows agree with all that is stored of one run. It is safe to repeat, and to race: whoever writes a row
 * looks at the run and the pointer once more afterwards, and starts again if either has moved.
 */
export async function ingestRun(service: Service, project: Project, ingestion: Ingestion): Promise<Ingested> {
  const { stream } = ingestion;
  let { parts, run } = await judge(service, project, stream, ingestion.run);
  if (!run || run.silent) return { waiting: run?.waiting === true };

  const newest = stream.onBranch ? undefined : await place(service, stream, run);
  const placed = { onset: onsetOf(refOf(run, run.commit), newest), nth: nthOf(run, newest) };
  let newer = laterThan(run, newest);
  const renames = stream.onBranch || newer ? [] : run.renames;
  let saved: SavedDebt[] = await followRenames(service, project, { ...ingestion, check: stream.check, renames });
  for (let round = 0; run && round < MOST_ROUNDS; round++) {
    const current: JudgedRun = { ...run, ...placed };
    const judged = newer && (await judge(service, project, stream, newer.run)).run;
    const later = newer && (judged ? { ...judged, onset: onsetOf(newer, newer), nth: newer.count } : 'unknown');
    const observer: Observer = stream.onBranch
      ? await branchObserver(service, project, current, parts, ingestion.known)
      : (evidence, occasion) => observe(evidence, current, later, occasion);
    let wrote = false;
    const beforeWrite = () => {
      wrote = true;
      return ingestion.beforeWrite();
    };
    saved = saved.concat(await applyRun(service, project, { ...ingestion, run: current, observer, beforeWrite }));
    if (!wrote) break;

    ({ parts, run } = await judge(service, project, stream, ingestion.run));
    const pointer = stream.onBranch ? undefined : await service.ledger.newest(stream.project).get(stream.check);
    const latest = run && laterThan(run, pointer?.value);
    if (run?.version === current.version && latest?.at === newer?.at) break;
    newer = latest;
  }
  const moved = await followUp(service, project, saved);
  return {
    waiting: run?.waiting === true,
    rows: moved ? undefined : new Map(saved.map(({ row }) => [row.key, row])),
  };
}
