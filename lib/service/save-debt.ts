import { type Debt, untracked } from '../core/debt/debt.ts';
import { flakesOf } from '../core/debt/flakes.ts';
import { refreshDebt } from '../core/debt/status.ts';
import { isRefusal, type Moment, type Refusal } from '../core/decision.ts';
import type { Project } from '../protocol/settings.ts';
import { momentOf, type Service } from './context.ts';
import type { Row, Update } from './ledger.ts';

export interface SavedDebt extends Update<Debt> {
  refused?: string;
  /** Changes of status that this write made. */
  changes: Debt['outbox'];
}

export interface Target {
  /** A row that was just read, or its key. */
  row: Row<Debt> | string;
  /** Makes the row, for this path, where there is none. */
  create?: string;
}

/** Applies one decision to one file, and brings its status up to date. Pass the result to `followUp`. */
export async function saveDebt(
  service: Service,
  project: Project,
  target: Target,
  decide: (debt: Debt, moment: Moment) => Debt | Refusal,
): Promise<SavedDebt> {
  let refused: string | undefined;
  let changes: SavedDebt['changes'] = [];
  const update = await service.ledger.debts(project.name).update(target.row, (stored) => {
    const moment = momentOf(service, project);
    const current = stored ?? (target.create ? untracked(target.create, moment.now) : undefined);
    const decided = current ? decide(current, moment) : { refused: 'It is not tracked.' };
    refused = isRefusal(decided) ? decided.refused : undefined;
    const next = isRefusal(decided) ? stored : refreshDebt(decided, moment);
    changes = next?.outbox.filter((change) => !stored?.outbox.includes(change)) ?? [];
    if (!next || (!stored && next.status === null && flakesOf(next).length === 0)) return stored;
    // Files come and go from `watching` in their thousands. Their events are sent once, and not worth a second write.
    return next.confirmed || changes.length === 0 ? next : { ...next, outbox: stored?.outbox ?? [] };
  });
  return { ...update, refused, changes: update.changed ? changes : [] };
}
