import { rebuiltBooks } from '../../core/capacity/capacity.ts';
import type { Refusal } from '../../core/debt/file.ts';
import { type Decision, decide } from '../../core/task/actions.ts';
import type { ActionAnswer } from '../../protocol/answers.ts';
import type { Action } from '../../protocol/requests.ts';
import type { Project } from '../../protocol/settings.ts';
import { changeCapacity, readCapacity } from '../capacity.ts';
import type { Service } from '../context.ts';
import { valuesOf } from '../ledger.ts';
import { hint, publish } from '../publish.ts';
import { runEffects } from '../run-effects.ts';
import { named, saveDecision } from '../save-decision.ts';
import { change, schedule } from './schedule.ts';

async function setPaused(
  service: Service,
  project: Project,
  paused: boolean,
  by: string,
): Promise<ActionAnswer | Refusal> {
  if (!paused && !(await readCapacity(service, project))) {
    const rebuilt = rebuiltBooks(valuesOf(await service.ledger.files(project.name).list()));
    await service.ledger.books.update(project.name, (stored, row) => (row.unreadable ? rebuilt : stored));
  }
  const { refused } = await changeCapacity(service, project, (books) =>
    books.paused === paused ? books : { ...books, paused },
  );
  if (refused) return { refused };
  service.log.info(paused ? 'Paused' : 'Resumed', { project: project.name, by });
  await publish(service, project, []);
  if (!paused) await schedule(service, project);
  return { paused };
}

export async function act(service: Service, project: Project, action: Action): Promise<ActionAnswer | Refusal> {
  const { by = 'an admin' } = action;
  if (!('file' in action)) return setPaused(service, project, action.action === 'pause', by);

  const target = named(action.file);
  const { refused, before, row } = await change(service, project, target, (file, moment) =>
    decide(file, { action: action.action, by }, moment),
  );
  if (refused) return { refused: before ? refused : `${action.file} is not tracked in ${project.name}.` };
  const { value } = await service.ledger.files(project.name).get(row.key);
  return { file: action.file, status: value?.status ?? undefined };
}

/** A click must be answered within seconds, so the queue is moved on by a message instead of at once. */
export async function click(
  service: Service,
  project: Project,
  key: string,
  decision: Decision,
): Promise<string | undefined> {
  const committed = await saveDecision(service, project, { row: key }, (file, moment) =>
    decide(file, decision, moment),
  );
  await runEffects(service, project, [committed]);
  if (committed.changed) await hint(service, { type: 'advance', project: project.name });
  return committed.refused;
}
