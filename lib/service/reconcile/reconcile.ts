import pMap from 'p-map';
import type { Backlog } from '../../core/capacity/queue.ts';
import { workOf } from '../../core/task/members.ts';
import { jobOf } from '../../core/task/task.ts';
import { withPass } from '../../core/view/stats.ts';
import type { Project } from '../../protocol/settings.ts';
import { messageOf } from '../../util/errors.ts';
import { readCapacity } from '../capacity.ts';
import {
  momentOf,
  type Service,
  type WithChat,
  type WithRunners,
  type WithSecrets,
  type WithTrackers,
  type WithUrl,
} from '../context.ts';
import { checkJob } from '../jobs/spawn.ts';
import { newOptIns, takeOptIn } from '../landing/opt-ins.ts';
import { needsSync, syncPullRequest } from '../landing/sync-pull-request.ts';
import { byKey } from '../ledger.ts';
import { announce, announceOutage, cardsBehind } from '../notify/announce.ts';
import { rebuildTracker } from '../notify/overview.ts';
import type { OptIn } from '../ports.ts';
import { schedule } from '../schedule/schedule.ts';
import { attemptsOn, CALLS_AT_ONCE } from './attempts.ts';
import { prune } from './prune.ts';
import { alignTasks, correctCapacity, finishReports, refreshDebts } from './repair.ts';

export type Reconciler = Service & WithRunners & WithSecrets & WithChat & WithTrackers & WithUrl;

async function readBacklog({ ledger }: Service, project: Project): Promise<Backlog> {
  const debts = byKey(await ledger.debts(project.name).list());
  return { debts, tasks: byKey(await ledger.tasks(project.name).list()) };
}

/** Makes the rows agree with each other and with the time, and returns them as they then are. */
async function repairRows(service: Reconciler, project: Project): Promise<Backlog> {
  const { step } = attemptsOn(service, project);
  const moment = momentOf(service, project);
  const capacity = await readCapacity(service, project);
  const rows = await service.ledger.debts(project.name).list();
  const tasks = byKey(await service.ledger.tasks(project.name).list());
  if (capacity)
    await step('correct its reservations', () => correctCapacity(service, capacity, [...tasks.values()], moment));
  else service.log.error("The project's row cannot be read, so nothing starts", { project: project.name });

  const debts = byKey((await step('refresh the files', () => refreshDebts(service, project, rows))) ?? rows);
  return (await alignTasks(service, project, { debts, tasks })) ? readBacklog(service, project) : { debts, tasks };
}

/** Takes in the pull requests that were opted in on the forge. Returns whether there were any. */
async function findPullRequests(service: Reconciler, project: Project, { tasks }: Backlog): Promise<boolean> {
  const forge = project.enabled && project.mode !== 'watch' && (await service.forgeFor(project))?.pullRequests;
  if (!forge) return false;
  // Every project asks on every pass, with or without work. One whose App is not installed yet must not raise the alarm.
  const optIns = await newOptIns(service, project, forge, tasks).catch((error) => {
    service.log.warn('The forge was not asked for pull requests', { project: project.name, cause: messageOf(error) });
    return [];
  });
  const take = (optIn: OptIn) => takeOptIn(service, project, forge, optIn);
  await attemptsOn(service, project).each('opt a pull request in', optIns, take);
  return optIns.length > 0;
}

/** Looks after what runs outside the service: fixers, and pull requests. Returns whether there was any. */
async function watchWork(service: Reconciler, project: Project, { debts, tasks }: Backlog): Promise<boolean> {
  const { each } = attemptsOn(service, project);
  const all = [...tasks.values()].map((task) => workOf(task, debts));
  const running = all.flatMap((work) => {
    const job = jobOf(work.task);
    return job ? [{ project, work, job }] : [];
  });
  await each('check a fixer', running, (live) => checkJob(service, live));
  const landing = all.filter((work) => needsSync(work, momentOf(service, project)));
  await each('look after a pull request', landing, async (work) =>
    syncPullRequest(service, project, await service.forgeFor(project), work),
  );
  return running.length + landing.length > 0;
}

async function reconcileProject(service: Reconciler, project: Project): Promise<void> {
  const { step, each } = attemptsOn(service, project);
  if (project.enabled) await step('finish reports', () => finishReports(service, project));

  let backlog = await repairRows(service, project);
  if (await step('find pull requests', () => findPullRequests(service, project, backlog)))
    backlog = await readBacklog(service, project);
  const hadWork = await watchWork(service, project, backlog);
  const isWaiting =
    [...backlog.debts.values()].some(({ status }) => status === 'queued') ||
    [...backlog.tasks.values()].some(({ subject, state }) => subject.kind === 'pull' && state.kind === 'queued');
  if (isWaiting) await step('move the queue', () => schedule(service, project));
  if (hadWork || isWaiting) backlog = await readBacklog(service, project);

  await step('tidy up', async () => {
    // A task that has landed is counted before it can be pruned.
    await service.ledger.stats.update(project.name, (stats) => withPass(stats, backlog, momentOf(service, project)));
    const capacity = await readCapacity(service, project);
    if (capacity && (await prune(service, project, backlog, capacity))) backlog = await readBacklog(service, project);
  });
  if (project.slack) {
    await step('tell Slack of an outage', () => announceOutage(service, project));
    const behind = await step('update Slack', () => cardsBehind(service, project, backlog));
    await each('update Slack', behind ?? [], (id) => announce(service, project, id));
  }
  await rebuildTracker(service, project);
}

/** The timed pass. From any state that a crash or a lost message can leave, it gets back to a right one. */
export async function reconcile(service: Reconciler): Promise<void> {
  const attempt = (project: Project) =>
    attemptsOn(service, project).step('finish', () => reconcileProject(service, project));
  await pMap(service.projects, attempt, { concurrency: CALLS_AT_ONCE });
  service.log.count('ReconcilePasses');
}
