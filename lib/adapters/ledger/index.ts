import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { changeOf } from '../../core/capacity/agenda.ts';
import type { Debt } from '../../core/debt/debt.ts';
import { type Evidence, openSet } from '../../core/evidence/evidence.ts';
import { type Ledger, valuesOf } from '../../service/ledger.ts';
import type { Log } from '../../service/ports.ts';
import { shortHash } from '../../util/text.ts';
import { changesOn } from './changes.ts';
import { KINDS } from './kinds.ts';
import { inDays, partsIn, REPORT_DAYS } from './parts.ts';
import { type Backing, decoded, formatOf, rowsOf } from './rows.ts';
import type { Range, Store } from './store.ts';
import { runsIn } from './stored-run.ts';
import { splittingFiles } from './upgrades/split-files.ts';

/** Cleared evidence is kept only so that a late part of its run can undo the clearing. */
const CLEARED_DAYS = 7;

/** A fraction sorts after the whole number, as "." comes after "#" and "$". */
const sortable = (number: number) => String(number).replace(/^\d+/, (whole) => whole.padStart(15, '0'));

/** Short, as each write to a rate bucket is billed for the whole set. Two that collide only count as one. */
const bucketMember = (name: string) => shortHash(name).slice(0, 8);

/** The table's layout: one partition for each kind of row in each project, so that every read is a get or a query. */
export function ledgerOn(backing: Backing): Ledger {
  const { store, log, now, newId } = backing;
  const splitting = { ...backing, store: splittingFiles(backing) };
  const historyKey = (project: string, check: string) => `history#${project}#${check}`;
  const bucketKey = (bucket: string) => ({ pk: `rate#${bucket}`, sk: 'minute' });
  const expiryOf = (evidence: Evidence) => {
    if (openSet(evidence) && !evidence.shelved) return undefined;
    return inDays(now(), evidence.shelved || evidence.flakes ? REPORT_DAYS : CLEARED_DAYS);
  };
  const historyIn = async (project: string, check: string, range: Range) =>
    valuesOf((await store.query(historyKey(project, check), range)).map((item) => decoded(log, KINDS.history, item)));
  const agenda = rowsOf(backing, 'agenda', KINDS.agenda);
  const note = changesOn(agenda, now);
  const asWork = (project: string) => ({ onChange: () => note(project, 'workUntil') });
  const asWorkOrNews = (project: string) => ({
    onChange: (_: string, debt: Debt | undefined) => note(project, debt ? changeOf(debt) : 'workUntil'),
  });

  return {
    debts: (project) => rowsOf(splitting, `file#${project}`, { ...KINDS.debt, ...asWorkOrNews(project) }),
    tasks: (project) => rowsOf(splitting, `task#${project}`, { ...KINDS.task, ...asWork(project) }),
    // Format 1 had no such tasks, so one that is absent need not be looked for on a file's row.
    pullTask: async (project, id) => (await rowsOf(backing, `task#${project}`, KINDS.task).get(id)).value,
    evidence: (project, check) => rowsOf(backing, `evidence#${project}#${check}`, { ...KINDS.evidence, expiryOf }),
    chatCards: (project) => rowsOf(backing, `told#${project}`, { ...KINDS.chatCard, ...asWork(project) }),
    newest: (project) => rowsOf(backing, `newest#${project}`, KINDS.newest),
    unfinished: (project) => rowsOf(backing, `unfinished#${project}`, KINDS.unfinished),
    capacity: rowsOf(backing, 'books', { ...KINDS.capacity, onChange: (project) => note(project, 'workUntil') }),
    agenda,
    stats: rowsOf(backing, 'stats', KINDS.stats),
    ...partsIn(backing),
    openRun: runsIn(backing),

    async addToHistory(project, check, ref) {
      const key = {
        pk: historyKey(project, check),
        sk: `${sortable(ref.time)}#${sortable(ref.at)}#${shortHash(ref.run)}`,
      };
      const item = { ...key, version: newId(), format: formatOf(KINDS.history), data: JSON.stringify(ref) };
      await store.put({ ...item, expiresAt: inDays(now(), REPORT_DAYS) }, undefined);
    },

    history: (project, check, upTo, limit) => historyIn(project, check, { downFrom: `${sortable(upTo)}$`, limit }),
    historyAfter: (project, check, time, limit) => historyIn(project, check, { upFrom: `${sortable(time)}$`, limit }),

    admit: (bucket, member, limit) => store.addToSet(bucketKey(bucket), bucketMember(member), limit, inDays(now(), 1)),
    isAdmitted: async (bucket, member) =>
      (await store.get(bucketKey(bucket), { mayLag: true }))?.members?.has(bucketMember(member)) === true,
  };
}

export const randomId = (): string => randomBytes(8).toString('hex');

export const ledgerIn = (store: Store, log: Log, giveWay?: Backing['giveWay']): Ledger =>
  ledgerOn({ store, log, giveWay, now: Date.now, newId: randomId, jitter: (ms) => sleep(Math.random() * ms) });
