import { nextDueAt, type Sweep, settingsOf } from '../../core/capacity/agenda.ts';
import { type Backlog, needsOf } from '../../core/capacity/queue.ts';
import { type Work, workOf } from '../../core/task/members.ts';
import { withPass } from '../../core/view/stats.ts';
import { readWork } from '../backlog.ts';
import { readCapacity } from '../capacity.ts';
import { momentOf } from '../context.ts';
import { announce, announceOutage, cardsBehind } from '../notify/announce.ts';
import { hasRoomFor, schedule } from '../schedule/schedule.ts';
import { sweepFiles } from './files.ts';
import { needsWatching, watch } from './outside.ts';
import type { Pass } from './pass.ts';
import { pruneWork } from './prune.ts';
import { alignTasks, correctCapacity } from './repair.ts';

/** Makes each task agree with its files, and returns them as they then are. */
async function alignedWork(pass: Pass, backlog: Backlog): Promise<{ all: Work[]; aligned: string[] }> {
  const aligned = await alignTasks(pass, backlog);
  const read = await pass.each('read a task', aligned, (id) => readWork(pass.service, pass.project, id));
  const others = [...backlog.tasks.values()].filter(({ id }) => !aligned.includes(id));
  return { all: [...read, ...others.map((task) => workOf(task, backlog.debts))], aligned };
}

async function updateSlack(pass: Pass, backlog: Backlog): Promise<void> {
  const { service, project } = pass;
  const capacity = await readCapacity(service, project);
  await pass.step('tell Slack of an outage', () => announceOutage(service, project, capacity));
  const behind = (await pass.step('update Slack', () => cardsBehind(service, project, backlog, capacity))) ?? [];
  await pass.each('update Slack', behind, (id) => announce(service, project, id));
  // A process that has died may still hold a card's lease.
  if (behind.length > 0) pass.isUnfinished = true;
}

/** Makes all of a project's rows agree with each other and with the time. What it writes calls for another sweep. */
export async function sweep(pass: Pass, heardAt: number): Promise<Sweep> {
  const { service, project } = pass;
  const start = momentOf(service, project);
  const capacity = await readCapacity(service, project);
  if (!capacity) service.log.error("The project's row cannot be read, so nothing starts", { project: project.name });
  const { backlog, tracker, lapses, ...found } = await sweepFiles(pass, heardAt);
  const tasks = [...backlog.tasks.values()];

  const corrected =
    capacity && (await pass.step('correct its reservations', () => correctCapacity(pass, capacity, tasks, start)));
  const { all, aligned } = await alignedWork(pass, backlog);
  const watched = all.filter((work) => needsWatching(work, momentOf(service, project)));
  await watch(pass, watched);
  const needs = capacity ? needsOf(backlog, capacity, momentOf(service, project)) : [];
  await pass.step('move the queue', async () => {
    if (corrected || aligned.length > 0 || (await hasRoomFor(service, project, needs)))
      await schedule(service, project);
  });

  await pass.step('tidy up', async () => {
    // A task that has landed is counted before it can be pruned.
    await service.ledger.stats.update(project.name, (stats) => withPass(stats, backlog, momentOf(service, project)));
    if (capacity) await pruneWork(pass, backlog, capacity);
  });
  if (project.slack) await updateSlack(pass, backlog);
  await pass.step('store the tracker', () => tracker.save(backlog, capacity));

  return {
    ...found,
    at: start.now,
    dueAt: capacity && !pass.isUnfinished ? nextDueAt(tasks, capacity, lapses, start) : start.now,
    settings: settingsOf(start),
    watched: watched.map(({ task }) => task.id),
    needs,
  };
}
