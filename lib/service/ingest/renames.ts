import pMap from 'p-map';
import { withCheckState } from '../../core/debt/check-states.ts';
import { claimsOf, type Debt, fileKey } from '../../core/debt/debt.ts';
import { inherited, leftBehind, withEventsOf } from '../../core/debt/renames.ts';
import { refreshDebt } from '../../core/debt/status.ts';
import { isSame } from '../../core/decision.ts';
import { checkStateOf, openSet } from '../../core/evidence/evidence.ts';
import { movedEvidence, toPresentNames } from '../../core/evidence/renames.ts';
import type { Order } from '../../core/evidence/run.ts';
import type { Rename } from '../../protocol/requests.ts';
import type { Project } from '../../protocol/settings.ts';
import { momentOf, type Service, WRITES_AT_ONCE } from '../context.ts';
import { publish } from '../publish.ts';
import { type SavedDebt, saveDebt } from '../save-debt.ts';
import { type Decide, saveTask } from '../save-task.ts';

interface Renaming {
  check: string;
  /** The run that tells of them. */
  by: Order;
  renames: Rename[];
  beforeWrite(): Promise<unknown>;
}

/** A rename, with the row of the old name as it was last seen. */
interface Move extends Rename {
  old: Debt;
}

const atOnce = { concurrency: WRITES_AT_ONCE };

async function movesOf({ ledger }: Service, project: Project, renames: Rename[]): Promise<Move[]> {
  const rows = await ledger.debts(project.name).getMany(renames.map(({ from }) => fileKey(from)));
  return renames.flatMap(({ from, to }, index) => {
    const old = rows[index]?.value;
    return old ? { from, to, old } : [];
  });
}

/** Has the files' tasks list them by these names. A task is written once for all its files, as each write reaches every one. */
async function relist(service: Service, project: Project, moves: Move[], names: (keyof Rename)[]): Promise<void> {
  const keys = new Map(moves.map((move) => [fileKey(move.from), names.map((name) => fileKey(move[name]))]));
  const relisted: Decide = ({ task }) => {
    const { subject } = task;
    if (subject.kind !== 'debts') return task;
    const files = [...new Set(subject.files.flatMap((key) => keys.get(key) ?? key))];
    return isSame(files, subject.files) ? task : { ...task, subject: { ...subject, files } };
  };
  for (const id of new Set(moves.flatMap(({ old }) => claimsOf(old).map(({ task }) => task))))
    await saveTask(service, project, { id }, relisted);
}

async function writeNewRows(service: Service, project: Project, { check, by }: Renaming, move: Move) {
  const { from, to, old } = move;
  const evidence = service.ledger.evidence(project.name, check);
  const { value: oldEvidence } = await evidence.get(fileKey(from));
  const { row } = await evidence.update(fileKey(to), (own) => {
    if (!oldEvidence || (own && openSet(own))) return own;
    return {
      ...movedEvidence(oldEvidence, move, by),
      revision: Math.max(oldEvidence.revision, (own?.revision ?? 0) + 1),
    };
  });
  return saveDebt(service, project, { row: row.key, create: to }, (debt, moment) => {
    const heir = inherited(debt, old, moment.now);
    const owing = leftBehind(old, check) ? heir : withEventsOf(heir, old);
    return row.value ? withCheckState(owing, checkStateOf(check, row.value, project.confirmCount), moment) : owing;
  });
}

/** Returns false, and leaves them, where the file's row has changed since it was copied. */
async function clearOldRows(service: Service, project: Project, check: string, { from, old }: Move): Promise<boolean> {
  const rest = leftBehind(old, check);
  const { before } = await service.ledger
    .debts(project.name)
    .update(fileKey(from), (debt) =>
      isSame(debt, old) ? rest && refreshDebt(rest, momentOf(service, project)) : debt,
    );
  if (before && !isSame(before, old)) return false;
  await service.ledger.evidence(project.name, check).update(fileKey(from), () => undefined);
  return true;
}

/** The new rows are written before the old ones go, and a task lists both meanwhile, so it is safe to break off. */
async function moveAll(service: Service, project: Project, renaming: Renaming, seen: Move[]): Promise<SavedDebt[]> {
  if (seen.length === 0) return [];
  const { check } = renaming;
  await renaming.beforeWrite();
  await relist(service, project, seen, ['from', 'to']);
  const moves = await movesOf(service, project, seen);
  const saved = await pMap(moves, (move) => writeNewRows(service, project, renaming, move), atOnce);
  // A job that began meanwhile has struck the new names off, having found no rows for them.
  await relist(service, project, moves, ['from', 'to']);

  const isCleared = await pMap(moves, (move) => clearOldRows(service, project, check, move), atOnce);
  const gone = moves.filter(({ old }, index) => isCleared[index] && !leftBehind(old, check));
  await relist(service, project, gone, ['to']);
  const farewells = gone.flatMap(({ from, old }) => {
    const change = { id: service.newId(), from: old.status, to: null, at: service.now() };
    return old.status ? { row: { key: fileKey(from), value: old }, changes: [change] } : [];
  });
  if (farewells.length > 0) await publish(service, project, farewells);

  // A mute or a claim that came meanwhile has to go along.
  const changed = moves.filter((_, index) => !isCleared[index]);
  return [...saved, ...(await moveAll(service, project, renaming, await movesOf(service, project, changed)))];
}

/**
 * Moves what is known of renamed files to their new names. Pass `saved` to `followUp`. `waiting` are the files whose debt
 * stays under the old name until another check reports the rename.
 */
export async function followRenames(service: Service, project: Project, renaming: Renaming) {
  const moves = await movesOf(service, project, toPresentNames(renaming.renames));
  const isWaiting = ({ old }: Move) => leftBehind(old, renaming.check) === old;
  const due = moves.filter((move) => !isWaiting(move));
  return { saved: await moveAll(service, project, renaming, due), waiting: moves.filter(isWaiting) };
}

/** A waiting file may already fail under its new name. Its mute and its claims hold there too. */
export async function shareClaims(service: Service, project: Project, { beforeWrite }: Renaming, waiting: Move[]) {
  const rows = await service.ledger.debts(project.name).getMany(waiting.map(({ to }) => fileKey(to)));
  const lacking = waiting.filter(({ old }, index) => {
    const heir = rows[index]?.value;
    return heir && !isSame(inherited(heir, old, service.now()), heir);
  });
  if (lacking.length > 0) await beforeWrite();
  await relist(service, project, lacking, ['from', 'to']);
  const share = ({ to, old }: Move) =>
    saveDebt(service, project, { row: fileKey(to) }, (debt, { now }) => inherited(debt, old, now));
  return pMap(lacking, share, atOnce);
}
