import { changedAmong, type Details, detailsOf, learn } from '../../core/evidence/details.ts';
import { type Evidence, openSet } from '../../core/evidence/evidence.ts';
import { gapsIn } from '../../core/evidence/outline.ts';
import type { RunRef } from '../../core/evidence/records.ts';
import { compareOrder } from '../../core/evidence/run.ts';
import { hashOf } from '../../core/evidence/whose-fault.ts';
import type { Gaps } from '../../protocol/answers.ts';
import type { Failure } from '../../protocol/failure.ts';
import type { Report } from '../../protocol/requests.ts';
import type { Project } from '../../protocol/settings.ts';
import type { Service } from '../context.ts';
import { LATEST } from './history.ts';
import { openDefaultRun, runAbout } from './read-run.ts';

// A second look at what a branch would be excused: at the details of each failure, and at the run as a whole.

/** How many of the default branch's runs show what varies: so many of the newest, and so many up to the base. */
const RUNS_COMPARED = 6;

interface Verdict {
  new: Failure[];
  flaky: Failure[];
  preExisting: Failure[];
}

/** A branch's report, and the evidence of the files that it fails. */
interface Case {
  report: Report;
  evidence: Map<string, Evidence>;
}

/** The default branch's stored runs of one check. */
function runsOf(service: Service, project: Project, { check, commit }: Report) {
  const upTo = (time: number) => service.ledger.history(project.name, check, time, RUNS_COMPARED);
  return {
    atBase: () => upTo(commit?.time ?? LATEST),
    newest: () => (commit ? upTo(LATEST) : Promise.resolve([])),
    open: ({ run }: RunRef) => openDefaultRun(service, project, check, run),
  };
}

/** The messages that the evidence keeps. Where it had to shorten one, only the report itself will do. */
function storedDetails(rows: Evidence[]): Details {
  const stored = rows.flatMap((row) => openSet(row)?.failures.map((one) => ({ ...one, file: row.file })) ?? []);
  return detailsOf(stored.filter(({ message }) => !message?.endsWith('…')));
}

const joined = (byFile: (Details | undefined)[]): Details => new Map(byFile.flatMap((details) => [...(details ?? [])]));

/** The failures with the key of an excused one that say something else than the default branch's do. */
async function changedIn(
  service: Service,
  project: Project,
  { report, evidence }: Case,
  excused: Failure[],
): Promise<Set<Failure>> {
  const files = [...new Set(excused.map(({ file }) => file))];
  const views = [storedDetails(files.flatMap((file) => evidence.get(file) ?? []))];
  const allFit = () =>
    excused.every((failure) => views.some((view) => view.has(hashOf(failure)))) && !changedAmong(excused, views).size;
  if (allFit()) return new Set();

  const runs = runsOf(service, project, report);
  const refs = new Map((await Promise.all([runs.atBase(), runs.newest()])).flat().map((ref) => [ref.run, ref]));
  const keys = new Set(excused.map(hashOf));
  const isInQuestion = (failure: Failure) => keys.has(hashOf(failure));
  // A file may have megabytes of other failures in each run. One that had none at all has no details.
  const detailsIn = (failures: Failure[] = []) =>
    failures.length ? detailsOf(failures.filter(isInQuestion)) : undefined;
  const sightings: { ref: RunRef; byFile: (Details | undefined)[] }[] = [];
  for (const ref of refs.values()) {
    const run = await runAbout(service, project, await runs.open(ref), files);
    const byFile = files.map((file) => detailsIn(run?.failures.get(file)));
    sightings.push({ ref, byFile });
    views.push(joined(byFile));
    if (allFit()) return new Set();
  }
  // No one report has them word for word, so what counts is what the reports have in common.
  let learnt = files.map((): Details => new Map());
  for (const { byFile } of sightings.sort((a, b) => compareOrder(a.ref, b.ref))) {
    learnt = learnt.map((earlier, index) => (byFile[index] ? learn(earlier, byFile[index]) : earlier));
    views.push(joined(learnt));
  }
  return changedAmong(report.failures.filter(isInQuestion), views);
}

/** Compares the run with the default branch's: its last up to the base that can tell, or else a later one. */
async function gapsOf(service: Service, project: Project, report: Report): Promise<Gaps | undefined> {
  const { outline } = report;
  if (outline?.exitCode === undefined && !outline?.testFiles) return undefined;
  const runs = runsOf(service, project, report);
  let missingTestFiles = outline.testFiles ? undefined : ([] as string[]);
  let usualExitCode: number | undefined;
  const known = () => missingTestFiles && (usualExitCode !== undefined || outline.exitCode === undefined);
  for (const list of [runs.atBase, runs.newest]) {
    for (const ref of known() ? [] : await list()) {
      const parts = await (await runs.open(ref)).read(outline.testFiles ? ['outline'] : []);
      const usual = parts.flatMap((part) => part.report.outline ?? []);
      const gaps = gapsIn(outline, usual);
      if (usual.some(({ testFiles }) => testFiles)) missingTestFiles ??= gaps.missingTestFiles;
      usualExitCode ??= gaps.usualExitCode;
      if (known()) break;
    }
  }
  return { missingTestFiles: missingTestFiles ?? [], usualExitCode };
}

/** `classify` judges some of the report's failures by their keys alone. */
export async function scrutinised<V extends Verdict>(
  service: Service,
  project: Project,
  subject: Case,
  classify: (failures: Failure[]) => V,
): Promise<V & { gaps?: Gaps }> {
  const { report } = subject;
  const byKey = classify(report.failures);
  if (byKey.preExisting.length + byKey.flaky.length === 0) return byKey;
  const changed = await changedIn(service, project, subject, byKey.preExisting);
  if (changed.size === 0) return byKey.new.length ? byKey : { ...byKey, gaps: await gapsOf(service, project, report) };
  // A changed copy must not use up the excuse of one that is as it was.
  const rest = classify(report.failures.filter((failure) => !changed.has(failure)));
  return { ...rest, new: [...changed, ...rest.new] };
}
