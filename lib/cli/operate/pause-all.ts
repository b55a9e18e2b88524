import pMap from 'p-map';
import type { ActionAnswer } from '../../protocol/answers.ts';
import { InputError, messageOf } from '../../util/errors.ts';
import { plural } from '../../util/text.ts';
import { printJson } from '../terminal.ts';
import { whoIsThis } from './actions.ts';
import { allProjects, ask, CALLS_AT_ONCE } from './service.ts';

/** A project that refuses does not keep the others from being paused. */
export async function actOnAll(action: 'pause' | 'resume', { json }: { json?: boolean }): Promise<void> {
  const by = await whoIsThis();
  const actOn = (project: string) =>
    ask<ActionAnswer>(project, '/actions', { body: { action, by } }).then(
      ({ paused }) => ({ project, paused, error: undefined }),
      (error) => ({ project, error: messageOf(error) }),
    );
  const outcomes = await pMap(await allProjects(), actOn, { concurrency: CALLS_AT_ONCE });
  const failed = outcomes.filter(({ error }) => error);
  const done = plural(outcomes.length, 'project');
  if (json) printJson(outcomes);
  else if (failed.length)
    console.log(`${action === 'pause' ? 'Paused' : 'Resumed'} ${outcomes.length - failed.length} of ${done}.`);
  else if (action === 'resume') console.log(`Resumed ${done}.`);
  else console.log(`Paused ${done}. Running fixers finish, and no new one starts until \`master-debt resume --all\`.`);
  if (failed.length)
    throw new InputError(failed.map(({ project, error }) => `Could not ${action} ${project}: ${error}`).join('\n'));
}
