import { fileKey } from '../core/capacity/capacity.ts';
import { type DebtFile, isRefusal, type Moment, type Refusal, untracked } from '../core/debt/file.ts';
import { refresh } from '../core/task/claim.ts';
import type { Project } from '../protocol/settings.ts';
import { momentOf, type Service } from './context.ts';
import type { Row } from './ledger.ts';

export type Decide = (file: DebtFile, moment: Moment) => DebtFile | Refusal;

export interface Commit {
  before: DebtFile | undefined;
  row: Row<DebtFile>;
  changed: boolean;
  refused?: string;
  /** Changes of status that this write made. */
  changes: DebtFile['unpublished'];
}

export interface Target {
  /** A row that was just read, or its key. */
  row: Row<DebtFile> | string;
  /** Makes the row where there is none. */
  create?: string;
}

export const named = (file: string): Target => ({ row: fileKey(file) });

/** Applies one decision to one file, between two refreshes. Pass the result to `followUp`. */
export async function saveDecision(
  service: Service,
  project: Project,
  target: Target,
  decide: Decide,
): Promise<Commit> {
  let refused: string | undefined;
  let changes: Commit['changes'] = [];
  const update = await service.ledger.files(project.name).update(target.row, (stored) => {
    const moment = momentOf(service, project);
    const current = stored ? refresh(stored, moment) : target.create ? untracked(target.create, moment.now) : undefined;
    const decided = current ? decide(current, moment) : { refused: 'It is not tracked.' };
    refused = isRefusal(decided) ? decided.refused : undefined;
    const next = isRefusal(decided) ? current : refresh(decided, moment);
    changes = next?.unpublished.filter((change) => !stored?.unpublished.includes(change)) ?? [];
    if (!next || (!stored && next.status === null)) return stored;
    // Files come and go from `watching` in their thousands. Their events are sent once, and not worth a second write.
    return next.claim || changes.length === 0 ? next : { ...next, unpublished: stored?.unpublished ?? [] };
  });
  return { ...update, refused, changes: update.changed ? changes : [] };
}
