import pMap from 'p-map';
import { type Sweep, standingSweep } from '../../core/capacity/agenda.ts';
import type { Project } from '../../protocol/settings.ts';
import { readWork } from '../backlog.ts';
import { momentOf, type Service, WRITES_AT_ONCE } from '../context.ts';
import { resumeRuns } from '../ingest/queued-runs.ts';
import { hasRoomFor, schedule } from '../schedule/schedule.ts';
import { findPullRequests, watch } from './outside.ts';
import { Pass, type Reconciler } from './pass.ts';
import { sweep } from './sweep.ts';

/** All that a pass has to do where no row has changed since the last sweep. */
async function lookAround(pass: Pass, { watched, needs }: Sweep): Promise<void> {
  const { service, project } = pass;
  await watch(pass, await pass.each('read a task', watched, (id) => readWork(service, project, id)));
  if (await hasRoomFor(service, project, needs)) await schedule(service, project);
  await service.ledger.stats.update(project.name, (stats) => stats && { ...stats, reconciledAt: service.now() });
}

async function sweepIfDue(pass: Pass): Promise<void> {
  const { service, project } = pass;
  const agenda = await service.ledger.agenda.get(project.name);
  const standing = standingSweep(agenda.value, momentOf(service, project));
  if (standing) return lookAround(pass, standing);
  const done = await sweep(pass, agenda.value?.sweep?.heardAt ?? 0);
  await service.ledger.agenda.update(project.name, (latest) =>
    latest?.sweep && latest.sweep.at > done.at ? latest : { ...latest, sweep: done },
  );
}

/** One project's timed pass. From any state that a crash or a lost message can leave, it gets back to a right one. */
export async function reconcileProject(service: Reconciler, project: Project): Promise<void> {
  const pass = new Pass(service, project);
  if (project.enabled) await pass.step('finish reports', () => resumeRuns(service, project));
  await pass.step('find pull requests', () => findPullRequests(pass));
  await pass.step('finish', () => sweepIfDue(pass));
  service.log.count('ReconcilePasses');
}

/** Each project's pass is a message of its own, so that none waits for another or shares its memory. */
export async function reconcile(service: Service): Promise<void> {
  if (service.projects.length === 0) service.log.count('ReconcilePasses');
  const send = ({ name }: Project) => service.queue.send({ type: 'reconcile', project: name });
  await pMap(service.projects, send, { concurrency: WRITES_AT_ONCE, stopOnError: false });
}
