import pMap from 'p-map';
import type { Project } from '../../protocol/settings.ts';
import { messageOf } from '../../util/errors.ts';
import type { Service } from '../context.ts';

/** Outside services limit how many calls may be open at once. */
export const CALLS_AT_ONCE = 3;

/** Runs the steps of a project's pass so that one fault, in one step or one row, keeps it from nothing else. */
export function attemptsOn(service: Service, project: Project) {
  async function step<R>(what: string, work: () => Promise<R>): Promise<R | undefined> {
    try {
      return await work();
    } catch (error) {
      service.log.error(`The reconcile pass could not ${what}`, { project: project.name, cause: messageOf(error) });
      return undefined;
    }
  }

  /** Returns the results of those that worked. */
  async function each<T, R>(
    what: string,
    items: Iterable<T>,
    work: (item: T) => Promise<R>,
    concurrency = CALLS_AT_ONCE,
  ) {
    const results = await pMap(items, (item) => step(what, () => work(item)), { concurrency });
    return results.filter((result) => result !== undefined);
  }

  return { step, each };
}
