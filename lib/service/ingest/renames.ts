import pMap from 'p-map';
import { withCheckState } from '../../core/debt/check-states.ts';
import { claimsOf, type Debt, fileKey } from '../../core/debt/debt.ts';
import { inherited, leftBehind, withEventsOf } from '../../core/debt/renames.ts';
import { refreshDebt } from '../../core/debt/status.ts';
import { isSame } from '../../core/decision.ts';
import { checkStateOf, openSet } from '../../core/evidence/evidence.ts';
import { movedEvidence } from '../../core/evidence/renames.ts';
import type { Order } from '../../core/evidence/run.ts';
import type { Rename } from '../../protocol/requests.ts';
import type { Project } from '../../protocol/settings.ts';
import { momentOf, type Service, WRITES_AT_ONCE } from '../context.ts';
import { publish } from '../publish.ts';
import { type SavedDebt, saveDebt } from '../save-debt.ts';
import { saveTask } from '../save-task.ts';

interface Renaming {
  check: string;
  /** The run that tells of them. */
  by: Order;
  renames: Rename[];
  beforeWrite(): Promise<unknown>;
}

interface Waiting {
  old: Debt;
  /** The key of the new name. */
  to: string;
}

/** Has each task with a claim on the file list it under these keys. */
async function relist(service: Service, project: Project, debt: Debt, keys: string[]): Promise<void> {
  const oldKey = fileKey(debt.path);
  for (const claim of claimsOf(debt)) {
    await saveTask(service, project, { id: claim.task }, ({ task }) => {
      const { subject } = task;
      if (subject.kind !== 'debts' || !subject.files.includes(oldKey)) return task;
      const files = [...new Set(subject.files.flatMap((key) => (key === oldKey ? keys : key)))];
      return { ...task, subject: { ...subject, files } };
    });
  }
}

/** The new rows are written before the old ones go, and a task lists both meanwhile, so it is safe to break off. */
async function move(
  service: Service,
  project: Project,
  renaming: Renaming,
  rename: Rename,
  seen: Debt,
): Promise<SavedDebt[]> {
  const { check, by } = renaming;
  const [debts, evidence] = [service.ledger.debts(project.name), service.ledger.evidence(project.name, check)];
  const [from, to] = [fileKey(rename.from), fileKey(rename.to)];
  await relist(service, project, seen, [from, to]);
  const [{ value: old }, { value: oldEvidence }] = await Promise.all([debts.get(from), evidence.get(from)]);
  if (!old) return [];

  const { row } = await evidence.update(to, (own) => {
    if (!oldEvidence || (own && openSet(own))) return own;
    return {
      ...movedEvidence(oldEvidence, rename, by),
      revision: Math.max(oldEvidence.revision, (own?.revision ?? 0) + 1),
    };
  });
  const rest = leftBehind(old, check);
  const saved = await saveDebt(service, project, { row: to, create: rename.to }, (debt, moment) => {
    const heir = inherited(debt, old, moment.now);
    const owing = rest ? heir : withEventsOf(heir, old);
    return row.value ? withCheckState(owing, checkStateOf(check, row.value, project.confirmCount), moment) : owing;
  });

  // A job that began meanwhile has struck the new name off, having found no row for it.
  await relist(service, project, old, [from, to]);
  const { before: latest } = await debts.update(from, (debt) =>
    isSame(debt, old) ? rest && refreshDebt(rest, momentOf(service, project)) : debt,
  );
  // A mute or a claim that came meanwhile has to go along.
  if (latest && !isSame(latest, old)) return [saved, ...(await move(service, project, renaming, rename, latest))];
  await evidence.update(from, () => undefined);
  if (rest) return [saved];
  await relist(service, project, old, [to]);
  const gone = { id: service.newId(), from: old.status, to: null, at: service.now() };
  if (old.status) await publish(service, project, [{ row: { key: from, value: old }, changes: [gone] }]);
  return [saved];
}

/**
 * Moves what is known of renamed files to their new names. Pass `saved` to `followUp`. `waiting` are the files whose debt
 * stays under the old name until another check reports the rename.
 */
export async function followRenames(service: Service, project: Project, renaming: Renaming) {
  const { check, renames, beforeWrite } = renaming;
  const rows = await service.ledger.debts(project.name).getMany(renames.map(({ from }) => fileKey(from)));
  const waiting: Waiting[] = [];
  const follow = async (rename: Rename, index: number) => {
    const old = rows[index]?.value;
    if (!old) return [];
    if (leftBehind(old, check) === old) {
      waiting.push({ old, to: fileKey(rename.to) });
      return [];
    }
    await beforeWrite();
    return move(service, project, renaming, rename, old);
  };
  return { saved: (await pMap(renames, follow, { concurrency: WRITES_AT_ONCE })).flat(), waiting };
}

/** A waiting file may already fail under its new name. Its mute and its claims hold there too. */
export async function shareClaims(service: Service, project: Project, { beforeWrite }: Renaming, waiting: Waiting[]) {
  const share = async ({ old, to }: Waiting) => {
    const row = await service.ledger.debts(project.name).get(to);
    if (!row.value || isSame(inherited(row.value, old, service.now()), row.value)) return [];
    await beforeWrite();
    await relist(service, project, old, [fileKey(old.path), to]);
    return saveDebt(service, project, { row }, (debt, { now }) => inherited(debt, old, now));
  };
  return (await pMap(waiting, share, { concurrency: WRITES_AT_ONCE })).flat();
}
