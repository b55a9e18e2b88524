import type { Project } from '../../protocol/settings.ts';
import type { Service } from '../context.ts';

const MINUTE_MS = 60_000;

const minuteOf = (now: number): number => Math.floor(now / MINUTE_MS);

/** Returns the seconds to wait, or undefined where the caller may go on. */
async function admit(service: Service, bucket: string, member: string, limit: number): Promise<number | undefined> {
  const now = service.now();
  if (await service.ledger.admit(`${bucket}#${minuteOf(now)}`, member, limit)) return undefined;
  return Math.ceil(((minuteOf(now) + 1) * MINUTE_MS - now) / 1000);
}

/** Only new runs count. Projects that we do not know share one bucket, so that made-up names make no rows. */
export async function admitRun(service: Service, project: Project | undefined, run: string | undefined) {
  const { ledger } = service;
  const bucket = `runs#${project?.name ?? ''}`;
  const isKnown =
    project &&
    run &&
    ((await ledger.isAdmitted(`${bucket}#${minuteOf(service.now())}`, run)) ||
      (await ledger.knowsRun(project.name, run)));
  if (isKnown) return undefined;
  return admit(service, bucket, run ?? service.newId(), (project ?? service.settings).runsPerMinute);
}

export const admitCall = (service: Service, project: Project, route: 'actions' | 'drops') =>
  admit(service, `${route}#${project.name}`, service.newId(), Math.max(1, project.runsPerMinute));
