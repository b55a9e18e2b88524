import { fileKey } from '../../core/debt/debt.ts';
import { openSet } from '../../core/evidence/evidence.ts';
import { tallyByPresentHash } from '../../core/evidence/format-one.ts';
import { judgeRun, ranWhole } from '../../core/evidence/run.ts';
import { classifyPage, hashOf, type Tally } from '../../core/evidence/whose-fault.ts';
import type { Failure } from '../../protocol/failure.ts';
import type { Report } from '../../protocol/requests.ts';
import type { Project } from '../../protocol/settings.ts';
import { tally } from '../../util/lists.ts';
import type { Service } from '../context.ts';
import { valuesOf } from '../ledger.ts';

/** How many reports are tried, back from the base, for one that ran the whole file. */
const REPORTS_TRIED = 40;
const LATEST = 10 ** 14;

/** The failures that `files` had in their newest report at or before the base. */
async function atBase(
  service: Service,
  project: Project,
  { check, commit }: Report,
  files: Set<string>,
): Promise<Tally[]> {
  const history = await service.ledger.history(project.name, check, commit?.time ?? LATEST, REPORTS_TRIED);
  // Commits can share a second, and then only the SHA tells the base from its successor.
  const exact = history.filter((ref) => commit && ref.sha === commit.sha);
  const open = new Set(files);
  const tallies: Tally[] = [];
  for (const name of new Set([...exact, ...history].map((ref) => ref.run))) {
    const parts = await service.ledger.partsOf({ project: project.name, check, onBranch: false }, name);
    const run = judgeRun(parts, service.now(), project.timing.orphanAfter);
    if (!run) continue;
    tallies.push(tally([...open].flatMap((file) => run.failures.get(file) ?? []).map(hashOf)));
    for (const file of open) if (ranWhole(run, file)) open.delete(file);
    if (open.size === 0) break;
  }
  return tallies;
}

/** What the default branch is known to have of `failures`: now, and where that does not excuse them all, at the base. */
export async function knownDebt(
  service: Service,
  project: Project,
  report: Report,
  failures: Failure[],
): Promise<Tally[]> {
  const keys = [...new Set(failures.map((failure) => failure.file))].map(fileKey);
  const rows = await service.ledger.evidence(project.name, report.check).getMany(keys);
  const stored = valuesOf(rows).flatMap(
    (evidence) => openSet(evidence)?.failures.map((one) => ({ ...one, file: evidence.file })) ?? [],
  );
  const known = [tally(stored.map(({ hash }) => hash))];
  const unexcused = () => new Set(classifyPage({ failures, page: report.page }, ...known).new.map(({ file }) => file));
  if (unexcused().size === 0) return known;
  known.push(tallyByPresentHash(stored, failures));
  return unexcused().size === 0 ? known : [...known, ...(await atBase(service, project, report, unexcused()))];
}
