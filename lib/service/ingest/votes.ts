// Most branch reports can change nothing, because the debt that they meet is already confirmed. Those are not stored.
import { type Debt, fileKey } from '../../core/debt/debt.ts';
import { recountOf } from '../../core/debt/scope.ts';
import { type Evidence, openSet, REPORTED_AT_SLACK } from '../../core/evidence/evidence.ts';
import { isConfirmed } from '../../core/evidence/log.ts';
import { MAX_FAILURES_PER_REQUEST } from '../../protocol/failure.ts';
import type { Report } from '../../protocol/requests.ts';
import type { Project } from '../../protocol/settings.ts';
import type { Service } from '../context.ts';
import { type Row, valuesOf } from '../ledger.ts';
import { PIECE } from './pieces.ts';
import type { Delivery } from './record.ts';

const isWhole = ({ shard, page }: Report): boolean => !shard && !page;

/** All of the check's evidence, where the report comes in one request and the check has no more than a page of it. */
export async function allEvidenceFor(service: Service, project: Project, report: Report) {
  const page = isWhole(report) ? await service.ledger.evidence(project.name, report.check).page() : undefined;
  return page && !page.next ? valuesOf(page.rows) : undefined;
}

/** Whether a branch's report may count for or against any debt. `failing` are the rows of the files that it fails. */
export function mayVote(
  service: Service,
  project: Project,
  { report, run }: Delivery,
  { all = [], failing }: { all?: Evidence[]; failing: Row<Debt>[] },
): boolean {
  // One shard or page cannot tell what the others will meet.
  if (!isWhole(report)) return (report.page?.total ?? 1) <= PIECE.files / MAX_FAILURES_PER_REQUEST;
  const now = service.now();
  const debts = new Map(failing.map(({ key, value }) => [key, value]));
  return all.some((evidence) => {
    const { file, entries, reportedAt } = evidence;
    const key = fileKey(file);
    if (entries.some((entry) => entry.run === run)) return true;
    const keepsItFresh = debts.has(key) && now - reportedAt >= project.timing.pruneAfter * REPORTED_AT_SLACK;
    const occasion = { file, project, now, recount: recountOf(debts.get(key)) };
    return openSet(evidence) && (keepsItFresh || !isConfirmed(evidence, occasion));
  });
}
