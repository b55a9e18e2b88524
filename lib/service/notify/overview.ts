import type { DebtFile } from '../../core/debt/file.ts';
import { overviewOf, type Records } from '../../core/view/overview.ts';
import type { Overview } from '../../protocol/answers.ts';
import type { Project } from '../../protocol/settings.ts';
import { iso } from '../../util/text.ts';
import { readCapacity } from '../capacity.ts';
import { momentOf, type Service, type WithTrackers } from '../context.ts';
import { valuesOf } from '../ledger.ts';

async function recordsOf(service: Service, project: Project, known?: DebtFile[]): Promise<Records> {
  const { ledger } = service;
  const [files, books, stats, newest] = await Promise.all([
    known ?? ledger.files(project.name).list().then(valuesOf),
    readCapacity(service, project),
    ledger.stats.get(project.name),
    ledger.newest(project.name).list().then(valuesOf),
  ]);
  const reports = [
    ...newest.map((ref) => ref.at),
    ...files.flatMap((file) => file.listings.map((one) => one.reportedAt)),
  ];
  const reportedAt = reports.reduce((latest, at) => Math.max(latest, at), 0) || undefined;
  return { files, books, stats: stats.value, reportedAt };
}

export const overview = async (service: Service, project: Project): Promise<Overview> =>
  overviewOf(await recordsOf(service, project), momentOf(service, project));

export async function rebuildTracker(
  service: Service & WithTrackers,
  project: Project,
  known?: DebtFile[],
): Promise<void> {
  const records = await recordsOf(service, project, known);
  const moment = momentOf(service, project);
  const claims = {
    v: 1,
    project: project.name,
    exportedAt: iso(moment.now),
    books: records.books,
    files: records.files,
  };
  await service.trackers.save(overviewOf(records, moment), claims);
}
