import pMap from 'p-map';
import type { Project } from '../../protocol/settings.ts';
import { messageOf } from '../../util/errors.ts';
import type { Service, WithChat, WithRunners, WithSecrets, WithTrackers, WithUrl } from '../context.ts';

export type Reconciler = Service & WithRunners & WithSecrets & WithChat & WithTrackers & WithUrl;

/** Outside services limit how many calls may be open at once. */
const CALLS_AT_ONCE = 3;

/** One project's pass. A fault, in one step or one row, keeps it from nothing else. */
export class Pass {
  readonly service: Reconciler;
  readonly project: Project;
  /** Something has failed or was put off, so the next pass has to sweep again. */
  isUnfinished = false;

  constructor(service: Reconciler, project: Project) {
    this.service = service;
    this.project = project;
  }

  async step<R>(what: string, work: () => Promise<R>): Promise<R | undefined> {
    try {
      return await work();
    } catch (error) {
      this.isUnfinished = true;
      const fields = { project: this.project.name, cause: messageOf(error) };
      this.service.log.error(`The reconcile pass could not ${what}`, fields);
      return undefined;
    }
  }

  /** Returns the results of those that worked. */
  async each<T, R>(what: string, items: Iterable<T>, work: (item: T) => Promise<R>, concurrency = CALLS_AT_ONCE) {
    const results = await pMap(items, (item) => this.step(what, () => work(item)), { concurrency });
    return results.filter((result) => result !== undefined);
  }
}
