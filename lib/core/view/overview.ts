import type { Room } from '../../protocol/answer-size.ts';
import type { FileView, Overview, PullView } from '../../protocol/answers.ts';
import { compareText, iso } from '../../util/text.ts';
import {
  type Capacity,
  DAY_MS,
  dayOf,
  moneyOn,
  reserved,
  UNREADABLE_CAPACITY,
  UNUSED_CAPACITY,
} from '../capacity/capacity.ts';
import { outageText } from '../capacity/outage.ts';
import type { Backlog } from '../capacity/queue.ts';
import type { Moment } from '../decision.ts';
import { fileViewOf } from './file-view.ts';
import { type Surroundings, surroundingsOf } from './reason.ts';
import type { Selection } from './selection.ts';
import { DAYS_SHOWN, type Stats, withPass } from './stats.ts';
import { Tally } from './tally.ts';
import { pullViewOf } from './task-view.ts';

export interface Records extends Backlog {
  openFiles: number;
  capacity: Capacity | undefined;
  stats: Stats | undefined;
  /** When the default branch last reported any file, or 0. */
  reportedAt: number;
}

function figuresOf(records: Records, { newest }: Selection, moment: Moment) {
  const { capacity, stats } = records;
  const reportedAt = [...newest.values()].reduce((latest, { at }) => Math.max(latest, at), records.reportedAt);
  const { project, now } = moment;
  const known = capacity ?? UNUSED_CAPACITY;
  const { spentUsd, reservedUsd } = moneyOn(known, dayOf(now));
  const { openByDay, landed } = withPass(stats, records, moment);
  const days = Array.from({ length: DAYS_SHOWN }, (_, index) => dayOf(now - (DAYS_SHOWN - 1 - index) * DAY_MS));
  return {
    project: project.name,
    builtAt: iso(now),
    reconciledAt: stats && iso(stats.reconciledAt),
    reconcileEveryMs: project.timing.reconcileEvery,
    reportedAt: reportedAt ? iso(reportedAt) : undefined,
    enabled: project.enabled,
    mode: project.mode,
    paused: known.paused,
    trouble: capacity ? outageText(capacity.failing) : UNREADABLE_CAPACITY,
    confirmCount: project.confirmCount,
    slots: { used: reserved(known, 'slot').length, limit: project.maxInFlight },
    budget: {
      spentTodayUsd: spentUsd,
      reservedTodayUsd: reservedUsd,
      ...project.budget,
      totalPerDayUsd: project.totalPerDayUsd,
    },
    days: days.map((day) => ({ day, openFiles: openByDay[day], spentUsd: known.spentByDay[day] ?? 0 })),
    landed: landed.map(({ file, at, costUsd, tookMs, held }) => ({ file, at: iso(at), costUsd, tookMs, held })),
  };
}

function listsOf({ listings }: Selection, around: Surroundings, room: Room | undefined) {
  const files: FileView[] = [];
  const pulls: PullView[] = [];
  const listed = new Tally(around);
  for (const listing of listings) {
    const view = 'debt' in listing ? fileViewOf(listing.debt, around) : pullViewOf(listing.pull, around);
    if (!view || (room && !room.take(view))) return { files, pulls, listed, next: listing.place };
    if ('file' in view) files.push(view);
    else pulls.push(view);
    listed.add([listing]);
  }
  return { files, pulls, listed, next: listings.firstLeftOut };
}

/** Adds the tasks to a selection that has seen every file, and lists it, or as much of it as fits in `room`. */
export function overviewOf(records: Records, selection: Selection, moment: Moment, room?: Room): Overview {
  selection.addTasks([...records.tasks.values()]);
  const rest = {
    ...figuresOf(records, selection, moment),
    flaky: [...selection.flaky],
    redChecks: [...selection.redChecks],
  };
  room?.take(rest);
  const { files, pulls, listed, next } = listsOf(selection, surroundingsOf(records, records.capacity, moment), room);
  const omitted = { ...selection.tally.minus(listed), flaky: selection.flakyCount - rest.flaky.length, next };
  return {
    ...rest,
    files: files.sort((a, b) => compareText(a.file, b.file)),
    pulls,
    omitted: omitted.files + omitted.pulls + omitted.flaky > 0 ? omitted : undefined,
  };
}
