import { isNews, optedInOnForge, pullTaskFor, pullTaskId, whyNotLandable } from '../../core/task/pull.ts';
import type { Project } from '../../protocol/settings.ts';
import { momentOf, type Service } from '../context.ts';
import { byKey } from '../ledger.ts';
import type { OptIn, PullRequests } from '../ports.ts';
import { changeTask } from '../schedule/follow-up.ts';

/** Each costs calls of its own, once. The rest wait for the next pass. */
const NEW_IN_A_PASS = 20;

/** The requests on the forge that have yet to be acted on. */
export async function newOptIns(service: Service, project: Project, forge: PullRequests) {
  const all = await forge.optIns(project.landQueueDrops);
  const ids = all.flatMap(({ branch }) => (branch ? pullTaskId(branch) : []));
  const tasks = byKey(await service.ledger.tasks(project.name).getMany(ids));
  const taskOf = ({ branch }: OptIn) => (branch ? tasks.get(pullTaskId(branch)) : undefined);
  // A label is answered even where it is turned down. Nobody has asked about a drop from the queue.
  const isAnswered = ({ how, branch = '' }: OptIn) => how === 'label' || !whyNotLandable(branch, project);
  const moment = momentOf(service, project);
  return all.filter((optIn) => isAnswered(optIn) && isNews(optIn, taskOf(optIn), moment)).slice(0, NEW_IN_A_PASS);
}

export async function takeOptIn(service: Service, project: Project, forge: PullRequests, optIn: OptIn) {
  const { how, branch = '', by } = optIn;
  const fault = optIn.fault ?? whyNotLandable(branch, project)?.refused;
  if (fault) return forge.turnDown(optIn, fault);
  // The triage role can label a pull request too, and must not spend the project's money.
  if (how === 'label' && !(await forge.canWrite(by))) {
    return forge.turnDown(optIn, `It takes write access to opt a pull request in, which ${by} does not have.`);
  }
  const blank = pullTaskFor(branch, service.now());
  await changeTask(service, project, { id: blank.id, create: blank }, ({ task }, moment) =>
    optedInOnForge(task, optIn, moment),
  );
}
