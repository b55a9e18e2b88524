import { fileKey } from '../../core/debt/debt.ts';
import { isNewestRemoved, mergeBaseOf, runsAround, type Surroundings } from '../../core/evidence/ancestry.ts';
import { type Evidence, openSet } from '../../core/evidence/evidence.ts';
import { tallyByPresentHash } from '../../core/evidence/format-one.ts';
import type { RunRef } from '../../core/evidence/records.ts';
import { compareOrder, ranWhole, sightingOf } from '../../core/evidence/run.ts';
import { classifyPage, hashOf, type Tally } from '../../core/evidence/whose-fault.ts';
import { type Failure, isCheckPath } from '../../protocol/failure.ts';
import type { Report } from '../../protocol/requests.ts';
import type { Project } from '../../protocol/settings.ts';
import { tally } from '../../util/lists.ts';
import type { Service } from '../context.ts';
import { valuesOf } from '../ledger.ts';
import { runsReaching } from './history.ts';
import { queuedRuns } from './markers.ts';
import { openDefaultRun, runAbout } from './read-run.ts';

/** How many reports are tried, from the base in each direction, for one that ran the whole file. */
const REPORTS_TRIED = 40;

/** What the default branch is known to have of a run's failures. */
export interface Known {
  /** Any of these excuses a failure. */
  tallies: Tally[];
  /** By file. */
  evidence: Map<string, Evidence>;
  /** The place of the run's base among the default branch's runs, if it names one. */
  baseTime?: number;
}

export const isAimedElsewhere = ({ target }: Report, project: Project): boolean =>
  target !== undefined && target !== project.defaultBranch;

/** The failures of each file in the first of some runs that ran it whole, and in the partial ones up to that. */
type Reader = (refs: RunRef[], files: Iterable<string>) => Promise<{ seen: Map<string, Tally>; untold: Set<string> }>;

const readerOf =
  (service: Service, project: Project, check: string): Reader =>
  async (refs, files) => {
    const [seen, untold] = [new Map<string, Tally>(), new Set(files)];
    for (const name of [...new Set(refs.map((ref) => ref.run))].slice(0, REPORTS_TRIED)) {
      if (untold.size === 0) break;
      const run = await runAbout(service, project, await openDefaultRun(service, project, check, name), untold);
      if (!run) continue;
      for (const file of untold) {
        const failures = sightingOf(run, file);
        if (failures) seen.set(file, new Map([...tally(failures.map(hashOf)), ...(seen.get(file) ?? [])]));
        if (ranWhole(run, file)) untold.delete(file);
      }
    }
    return { seen, untold };
  };

const joined = (byFile: Map<string, Tally>): Tally => new Map([...byFile.values()].flatMap((copies) => [...copies]));

/** What `files` had at the base. Where no report there can tell, a failure must be on both sides of it. */
async function atBase(read: Reader, { at, before, after }: Surroundings, files: Set<string>): Promise<Tally[]> {
  const { seen, untold } = await read(at, files);
  const { seen: earlier } = await read(before, untold);
  const red = [...earlier].filter(([, copies]) => copies.size > 0);
  const { seen: later } = await read(after, new Map(red).keys());
  const onBothSides = red.flatMap(([file, copies]) =>
    [...copies].map(([hash, count]) => [hash, Math.min(count, (later.get(file) ?? copies).get(hash) ?? 0)] as const),
  );
  return [joined(seen), new Map(onBothSides)];
}

const openFailuresOf = (rows: Evidence[]) =>
  rows.flatMap((evidence) => openSet(evidence)?.failures.map((one) => ({ ...one, file: evidence.file })) ?? []);

/**
 * Looks at the default branch as it is now, and where that does not excuse all of `failures`, as it was at the base.
 * `evidence` is all of the check's, where the caller has read it.
 */
export async function knownDebt(
  service: Service,
  project: Project,
  { report, run, evidence }: { report: Report; run?: string; evidence?: Evidence[] },
  failures: Failure[],
): Promise<Known> {
  const { check, commit, tip, page } = report;
  // A check that is red with no file to blame says nothing of why a branch is.
  const files = new Set(failures.map(({ file }) => file).filter((file) => !isCheckPath(file)));
  const [rows, all, queued] = await Promise.all([
    evidence?.filter(({ file }) => files.has(file)) ??
      service.ledger
        .evidence(project.name, check)
        .getMany([...files].map(fileKey))
        .then(valuesOf),
    runsReaching(service, { project: project.name, check }, commit),
    // A check with one page of evidence is at most a piece behind, which is not worth a read in every report.
    evidence || files.size === 0 ? [] : queuedRuns(service, project, check),
  ]);
  // A run of the default branch that asks again is judged by what came before it.
  const own = all.findLast((ref) => ref.run === run);
  const history = own ? all.filter((ref) => compareOrder(ref, own) < 0) : all;
  const isElsewhere = isAimedElsewhere(report, project);
  const base = isElsewhere ? commit && mergeBaseOf(commit, history) : commit;
  const around = runsAround(base, history, service.now());
  const byFile = new Map(rows.map((row) => [row.file, row]));
  const known: Known = { tallies: [], evidence: byFile, baseTime: base && around.time };
  if (isElsewhere && !base) return known;

  const read = readerOf(service, project, check);
  // After a force-push, the evidence is of commits that are gone until the default branch reports again.
  const atTip = history.filter(({ sha }) => tip && sha === tip);
  const isRewound = isNewestRemoved(base, history, tip);
  const countsNow = !own && !isElsewhere && !isRewound;
  // While runs wait in the queue, the evidence may still list what they have passed.
  const isBehind = queued.some(({ onBranch }) => !onBranch);
  const now = countsNow && !isBehind ? openFailuresOf(rows) : [];
  const views: ((unexcused: Set<string>) => Promise<Tally[]> | Tally[])[] = [
    () => [tally(now.map(({ hash }) => hash))],
    () => [tallyByPresentHash(now, failures)],
    async (unexcused) => (countsNow && isBehind ? [joined((await read(history, unexcused)).seen)] : []),
    async (unexcused) => (isRewound && !isElsewhere ? [joined((await read(atTip, unexcused)).seen)] : []),
    (unexcused) => atBase(read, around, unexcused),
  ];
  let unexcused = files;
  for (const view of views) {
    if (unexcused.size === 0) break;
    known.tallies.push(...(await view(unexcused)));
    const { new: fresh } = classifyPage({ failures, page }, ...known.tallies);
    unexcused = new Set(fresh.map(({ file }) => file).filter((file) => !isCheckPath(file)));
  }
  return known;
}
