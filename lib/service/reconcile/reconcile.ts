import pMap from 'p-map';
import type { Capacity } from '../../core/capacity/capacity.ts';
import { withoutDeadChecks } from '../../core/debt/check-states.ts';
import type { DebtFile, Moment } from '../../core/debt/file.ts';
import { runs } from '../../core/task/job.ts';
import { corrections, isStale } from '../../core/task/upkeep.ts';
import { withPass } from '../../core/view/stats.ts';
import type { Project } from '../../protocol/settings.ts';
import { messageOf } from '../../util/errors.ts';
import { groupBy } from '../../util/lists.ts';
import { enter, readCapacity } from '../capacity.ts';
import {
  momentOf,
  type Service,
  type WithChat,
  type WithRunners,
  type WithSecrets,
  type WithTrackers,
  type WithUrl,
  WRITES_AT_ONCE,
} from '../context.ts';
import { ingestRun } from '../ingest/ingest-run.ts';
import { checkJob } from '../jobs/spawn.ts';
import { needsTending, syncPullRequest } from '../landing/sync-pull-request.ts';
import type { Row } from '../ledger.ts';
import { valuesOf } from '../ledger.ts';
import { announce, isBehind } from '../notify/announce.ts';
import { rebuildTracker } from '../notify/overview.ts';
import { publish } from '../publish.ts';
import { runEffects } from '../run-effects.ts';
import { saveDecision } from '../save-decision.ts';
import { schedule } from '../schedule/schedule.ts';

export type Reconciler = Service & WithRunners & WithSecrets & WithChat & WithTrackers & WithUrl;

/** Outside services limit how many calls may be open at once. */
const CALLS_AT_ONCE = 3;

/** One fault must not keep the pass from everything else. */
async function attempt(service: Service, project: Project, what: string, work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    service.log.error(`The reconcile pass could not ${what}`, { project: project.name, cause: messageOf(error) });
  }
}

const each = <T>(service: Service, project: Project, what: string, items: T[], work: (item: T) => Promise<unknown>) =>
  pMap(items, (item) => attempt(service, project, what, () => work(item)), { concurrency: CALLS_AT_ONCE });

/** Finishes reports that a dead process began, and judges runs whose last shards never came. */
async function finishReports(service: Service, project: Project): Promise<void> {
  const markers = service.ledger.unfinished(project.name);
  const startedAt = service.now();
  const due = (await markers.list()).filter(({ value }) => value && value.dueAt <= startedAt);
  const byRun = groupBy(due, ({ value }) => JSON.stringify([value?.check, value?.run, value?.onBranch]));
  await each(service, project, 'finish a report', [...byRun.values()], async (rows) => {
    const { check = '', run = '', onBranch = false } = rows[0]?.value ?? {};
    const stream = { project: project.name, check, onBranch };
    const { waiting } = await ingestRun(service, project, { stream, run, isReplay: true, beforeWrite: async () => {} });
    if (waiting) return;
    const over = rows.filter(({ value }) => (value?.keepUntil ?? 0) <= startedAt);
    for (const row of over) await markers.update(row, (marker) => (marker === row.value ? undefined : marker));
  });
}

/** A slot that no row names may belong to a fixer whose row was lost. That one is stopped, and paid for in full. */
async function correctBooks(service: Reconciler, project: Project, books: Capacity, files: DebtFile[], moment: Moment) {
  const { add, release } = corrections(books, files, moment);
  await enter(service, project, { add, release: [] });
  await each(service, project, 'free a hold', release, async ([id, costUsd]) => {
    const hold = books.holds[id];
    const unaccounted =
      hold?.kind === 'slot' && project.runner && !files.some((file) => file.pastJobs.some((past) => past.id === id));
    const running = unaccounted && (await service.runnerFor(project).isAlive({ job: id }));
    if (running) await service.runnerFor(project).cancel({ job: id });
    await enter(service, project, { add: [], release: [[id, running ? hold.usd : costUsd]] });
  });
}

/** The file's row goes first: evidence without a row is picked up by the next report, but not the other way round. */
async function prune(service: Service, project: Project, row: Row<DebtFile>): Promise<void> {
  const files = service.ledger.files(project.name);
  const { changed } = await files.update(row, (file) => (file === row.value ? undefined : file));
  for (const { check, revision } of changed ? (row.value?.listings ?? []) : []) {
    await service.ledger
      .evidence(project.name, check)
      .update(row.key, (evidence) => (evidence?.revision === revision ? undefined : evidence));
  }
  const from = row.value?.status;
  if (changed && from)
    await publish(service, project, [{ row, changes: [{ id: service.newId(), from, to: null, at: service.now() }] }]);
}

async function tellChat(service: Reconciler, project: Project, files: DebtFile[]): Promise<void> {
  const [rows, books] = await Promise.all([service.ledger.told(project.name).list(), readCapacity(service, project)]);
  const told = new Map(valuesOf(rows).map((value) => [value.file, value]));
  const byName = new Map(files.map((file) => [file.file, file]));
  const names = [...new Set([...told.keys(), ...byName.keys()])];
  const behind = names.filter((name) => isBehind(service, project, told.get(name), byName.get(name), books));
  await each(service, project, 'update Slack', behind, (name) => announce(service, project, name));
}

async function reconcileProject(service: Reconciler, project: Project): Promise<void> {
  const step = (what: string, work: () => Promise<unknown>) => attempt(service, project, what, work);
  const ledgerFiles = service.ledger.files(project.name);
  if (project.enabled) await step('finish reports', () => finishReports(service, project));

  const moment = momentOf(service, project);
  const books = await readCapacity(service, project);
  const rows = await ledgerFiles.list();
  if (books) await correctBooks(service, project, books, valuesOf(rows), moment);
  else service.log.error("The project's row cannot be read, so nothing starts", { project: project.name });

  const unsent = rows.flatMap((row) =>
    row.value?.unpublished.length ? [{ row, changes: row.value.unpublished }] : [],
  );
  if (unsent.length > 0) await publish(service, project, unsent);
  const newest = new Map((await service.ledger.newest(project.name).list()).map(({ key, value }) => [key, value]));
  const refresh = (row: Row<DebtFile>) =>
    saveDecision(service, project, { row }, (file, at) => withoutDeadChecks(file, newest, at));
  const refreshed = await pMap(rows, refresh, { concurrency: WRITES_AT_ONCE });
  await runEffects(service, project, refreshed);
  const files = valuesOf(refreshed.map(({ row }) => row));

  const working = files.flatMap((file) => (file.job && runs(file, file.job.id) ? [file] : []));
  await each(service, project, 'check a fixer', working, (file) => checkJob(service, project, file));

  const fixes = files.filter(needsTending);
  let seesMerges = true;
  await step('reach the forge', async () => {
    const forge = fixes.length > 0 ? await service.forgeFor(project) : undefined;
    seesMerges = forge !== undefined;
    if (forge)
      await each(service, project, 'tend a fix', fixes, (file) => syncPullRequest(service, project, forge, file));
  });

  // A row that the books still refer to may be the only record of what its last job cost.
  const held = new Set(Object.values(books?.holds ?? {}).map((hold) => hold.file));
  const stale = refreshed.filter(
    ({ row: { key, value } }) =>
      value && books && !held.has(key) && isStale(value, moment) && !(seesMerges && needsTending(value)),
  );
  await each(service, project, 'prune a file', stale, ({ row }) => prune(service, project, row));

  if (files.some((file) => file.status === 'queued')) await step('move the queue', () => schedule(service, project));
  const latest = valuesOf(await ledgerFiles.list());
  await service.ledger.stats.update(project.name, (stats) => withPass(stats, latest, seesMerges, service.now()));
  if (project.slack) await step('update Slack', () => tellChat(service, project, latest));
  await rebuildTracker(service, project, latest);
}

/** The timed pass. From any state that a crash or a lost message can leave, it gets back to a right one. */
export async function reconcile(service: Reconciler): Promise<void> {
  await pMap(
    service.projects,
    (project) => attempt(service, project, 'finish', () => reconcileProject(service, project)),
    {
      concurrency: CALLS_AT_ONCE,
    },
  );
  service.log.count('ReconcilePasses');
}
