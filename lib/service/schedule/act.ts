import { rebuiltCapacity } from '../../core/capacity/entries.ts';
import { queueOf } from '../../core/capacity/queue.ts';
import { type Debt, fileKey } from '../../core/debt/debt.ts';
import { withFlakesRequested } from '../../core/debt/flakes.ts';
import { STATUS_OF_STATE, statusOf } from '../../core/debt/status.ts';
import type { Refusal } from '../../core/decision.ts';
import {
  CARD_CLOSED,
  type Decision,
  decide,
  decideForFile,
  requestedBy,
  whyNotAllowed,
} from '../../core/task/actions.ts';
import { plannedTasks, taskFor, waitsWith } from '../../core/task/grouping.ts';
import { optedIn, optedOut, pullTaskFor, whyNotLandable } from '../../core/task/pull.ts';
import { filesOf, type Task } from '../../core/task/task.ts';
import type { ActionAnswer } from '../../protocol/answers.ts';
import { type Action, MAX_FILES_IN_A_TASK } from '../../protocol/requests.ts';
import type { Project } from '../../protocol/settings.ts';
import { readBacklog } from '../backlog.ts';
import { changeCapacity, readCapacity } from '../capacity.ts';
import { momentOf, type Service } from '../context.ts';
import { byKey, valuesOf } from '../ledger.ts';
import { hint, publish } from '../publish.ts';
import { saveDebt } from '../save-debt.ts';
import { type Decide, saveTask, type TaskTarget } from '../save-task.ts';
import { changeTask, followUp } from './follow-up.ts';
import { moveQueue } from './schedule.ts';

type Answer = Promise<ActionAnswer | Refusal>;
type OnFile = Extract<Action, { file: string }> & { by: string };

async function setPaused(service: Service, project: Project, paused: boolean, by: string): Answer {
  if (!paused && !(await readCapacity(service, project))) {
    const rebuilt = rebuiltCapacity(valuesOf(await service.ledger.tasks(project.name).list()));
    await service.ledger.capacity.update(project.name, (stored, row) => (row.unreadable ? rebuilt : stored));
  }
  // Whoever resumes may have mended the runner, and should not have to wait for the next probe.
  const { refused } = await changeCapacity(service, project, (capacity) =>
    paused ? { ...capacity, paused } : { ...capacity, paused, failing: undefined },
  );
  if (refused) return { refused };
  service.log.info(paused ? 'Paused' : 'Resumed', { project: project.name, by });
  await publish(service, project, []);
  if (!paused) await moveQueue(service, project);
  return { paused };
}

async function setOptedIn(service: Service, project: Project, branch: string, wanted: boolean, by: string): Answer {
  const refusal = wanted && whyNotLandable(branch, project);
  if (refusal) return refusal;
  const blank = pullTaskFor(branch, service.now());
  const target = { id: blank.id, create: wanted ? blank : undefined };
  const { work, refused } = await changeTask(service, project, target, ({ task }, moment) =>
    (wanted ? optedIn : optedOut)(task, by, moment),
  );
  if (!work || refused) return { refused: (work && refused) || `${branch} is not opted in.` };
  return { branch, status: wanted ? STATUS_OF_STATE[work.task.state.kind] : undefined };
}

/** The task for a file that has none yet: the one that it would get in its turn, with the files of its cause. */
async function plannedTask(service: Service, project: Project, debt: Debt): Promise<Task> {
  const moment = momentOf(service, project);
  const key = fileKey(debt.path);
  const alike = [debt];
  const backlog = await readBacklog(service, project, (rows) => {
    const others = valuesOf(rows).filter((other) => other.path !== debt.path && waitsWith(debt, other));
    alike.push(...others.slice(0, MAX_FILES_IN_A_TASK - alike.length));
  });
  // The queue is only worked out for the files at its front.
  const planned = backlog.debts.has(key)
    ? queueOf(backlog, moment).map(({ task }) => task)
    : plannedTasks(alike, backlog.common ?? new Set(), backlog.tasks, moment);
  return (
    planned.find((task) => task.state.kind === 'forming' && filesOf(task).includes(key)) ??
    taskFor(debt, [], backlog.tasks, moment)
  );
}

/** Returns the files that the decision was about. */
async function decideOnTask(service: Service, project: Project, target: TaskTarget, decision: Decide) {
  const { before, refused } = await changeTask(service, project, target, decision);
  return refused ? { refused } : (before?.members.map((member) => member.debt.path) ?? []);
}

async function decideOn(service: Service, project: Project, debt: Debt, request: OnFile): Promise<string[] | Refusal> {
  const { action, by } = request;
  const moment = momentOf(service, project);
  const { status, claim } = statusOf(debt, moment);
  const task = claim && (await service.ledger.tasks(project.name).get(claim.task)).value;
  const refusal = whyNotAllowed(debt, task, request, moment);
  if (refusal) return refusal;

  // A mute is the file's own, and so is a block that has outlived its task.
  if (action === 'mute' || action === 'unmute' || (claim && !task)) {
    const saved = await saveDebt(service, project, { row: fileKey(debt.path) }, (latest, { now }) =>
      decideForFile(latest, claim, request, now),
    );
    await followUp(service, project, [saved]);
    return saved.refused ? { refused: saved.refused } : [debt.path];
  }
  // Only a person's word lets a task claim debt that is not confirmed, so that goes on it from the start.
  if (!task && status === 'watching') {
    const tasks = byKey(await service.ledger.tasks(project.name).list());
    const create = requestedBy(taskFor(debt, [], tasks, moment), by, moment.now);
    return decideOnTask(service, project, { id: create.id, create }, (work) => work.task);
  }
  const meant = task ?? (await plannedTask(service, project, debt));
  const target = { id: meant.id, create: task ? undefined : meant };
  return decideOnTask(service, project, target, (work, at) => decide(work, { ...request, action }, at));
}

async function actOnFile(service: Service, project: Project, request: OnFile): Answer {
  const { file } = request;
  const read = async () => (await service.ledger.debts(project.name).get(fileKey(file))).value;
  if (request.action === 'start' && project.mode !== 'watch') {
    const saved = await saveDebt(service, project, { row: fileKey(file) }, withFlakesRequested);
    await followUp(service, project, [saved]);
  }
  const debt = await read();
  if (!debt) return { refused: `${file} is not tracked in ${project.name}.` };
  const files = await decideOn(service, project, debt, request);
  return 'refused' in files ? files : { file, files, status: (await read())?.status ?? undefined };
}

export function act(service: Service, project: Project, action: Action): Answer {
  const { by = 'an admin' } = action;
  if ('file' in action) return actOnFile(service, project, { ...action, by });
  if ('branch' in action) return setOptedIn(service, project, action.branch, action.action === 'land', by);
  return setPaused(service, project, action.action === 'pause', by);
}

/** A click must be answered within seconds, so the queue is moved on by a message instead of at once. */
export async function click(
  service: Service,
  project: Project,
  id: string,
  decision: Decision,
): Promise<string | undefined> {
  const { work, changed, refused } = await saveTask(service, project, { id }, (current, moment) =>
    decide(current, decision, moment),
  );
  if (changed) await hint(service, { type: 'schedule', project: project.name });
  return work ? refused : CARD_CLOSED;
}
