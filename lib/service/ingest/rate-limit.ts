import type { Project } from '../../protocol/settings.ts';
import type { Service } from '../context.ts';

const MINUTE_MS = 60_000;

/** Returns the seconds to wait, or undefined where the caller may go on. */
async function admit(service: Service, bucket: string, member: string, limit: number): Promise<number | undefined> {
  const now = service.now();
  const minute = Math.floor(now / MINUTE_MS);
  if (await service.ledger.admit(`${bucket}#${minute}`, member, limit)) return undefined;
  return Math.ceil(((minute + 1) * MINUTE_MS - now) / 1000);
}

/** Only new runs count. Projects that we do not know share one bucket, so that made-up names make no rows. */
export async function admitRun(service: Service, project: Project | undefined, run: string | undefined) {
  if (project && run && (await service.ledger.knowsRun(project.name, run))) return undefined;
  const limit = (project ?? service.settings).runsPerMinute;
  return admit(service, `runs#${project?.name ?? ''}`, run ?? service.newId(), limit);
}

export const admitCall = (service: Service, project: Project, route: 'actions' | 'drops') =>
  admit(service, `${route}#${project.name}`, service.newId(), Math.max(1, project.runsPerMinute));
