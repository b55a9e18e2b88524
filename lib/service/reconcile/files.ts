import { requestsLapseAt } from '../../core/capacity/agenda.ts';
import { Shortlist } from '../../core/capacity/shortlist.ts';
import { type Heard, lastHeardAt, withoutDeadChecks } from '../../core/debt/check-states.ts';
import { claimsOf, type Debt } from '../../core/debt/debt.ts';
import { backlogOf } from '../backlog.ts';
import { momentOf, WRITES_AT_ONCE } from '../context.ts';
import { byKey, pagesOf, type Row, valuesOf } from '../ledger.ts';
import { publish } from '../publish.ts';
import { saveDebt } from '../save-debt.ts';
import { StoredTracker } from '../view/stored-tracker.ts';
import type { Pass } from './pass.ts';
import { isPrunable, pruneDebts, remainsOf } from './prune.ts';

/** A change of mode or the end of an outage can touch every file. The rest wait for the next pass. */
const MOST_FILES_WRITTEN = 5000;

/** Brings each file's status up to date, and sends the events that the bus has missed. */
async function refreshDebts(pass: Pass, rows: Row<Debt>[], heard: Heard) {
  const { service, project } = pass;
  const refresh = (row: Row<Debt>) =>
    saveDebt(service, project, { row }, (debt, moment) => withoutDeadChecks(debt, heard, moment));
  const saved = await pass.each('refresh a file', rows, refresh, WRITES_AT_ONCE);
  const news = saved
    .map(({ row, changed, changes }) => ({
      row,
      changed,
      changes: [...new Set([...(row.value?.outbox ?? []), ...changes])],
    }))
    .filter(({ changed, changes }) => changed || changes.length > 0);
  if (news.length > 0) {
    await pass.step('publish', () => publish(service, project, news));
    // The bus may not have taken them this time either.
    pass.isUnfinished = true;
  }
  return { debts: byKey([...rows, ...saved.map(({ row }) => row)]), written: news.length };
}

/**
 * Goes through all of a project's files, refreshing each and pruning those that no task has had. `heardAt` is when the
 * default branch is so far known to have last reported.
 */
export async function sweepFiles(pass: Pass, heardAt: number) {
  const { service, project } = pass;
  const newest = byKey(await service.ledger.newest(project.name).list());
  const shortlist = new Shortlist();
  const tracker = new StoredTracker(service, newest, momentOf(service, project));
  const keep = (debts: Debt[]) => {
    shortlist.add(debts);
    tracker.add(debts);
  };
  const found = { files: 0, heardAt, lapses: [] as number[] };
  let written = 0;
  for await (const rows of pagesOf(service.ledger.debts(project.name))) {
    found.files += rows.length;
    found.heardAt = Math.max(found.heardAt, lastHeardAt(valuesOf(rows), newest));
    if (written >= MOST_FILES_WRITTEN) {
      pass.isUnfinished = true;
      keep(valuesOf(rows));
      continue;
    }
    const { debts, ...refreshed } = await refreshDebts(pass, rows, { newest, projectHeardAt: found.heardAt });
    const moment = momentOf(service, project);
    const stale = new Map([...debts].filter(([, debt]) => claimsOf(debt).length === 0 && isPrunable(debt, moment)));
    await pass.step('prune files', () => pruneDebts(pass, [...stale]));
    written += refreshed.written + stale.size;

    const kept = [...debts].flatMap(([key, debt]) => (stale.has(key) ? (remainsOf(debt, moment.now) ?? []) : debt));
    keep(kept);
    found.lapses.push(...kept.flatMap((debt) => requestsLapseAt(debt, moment)));
  }
  return { ...found, tracker, backlog: await backlogOf(service, project, shortlist) };
}
