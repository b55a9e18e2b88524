import type { Capacity } from '../../core/capacity/capacity.ts';
import { outageText } from '../../core/capacity/outage.ts';
import type { Backlog } from '../../core/capacity/queue.ts';
import { needsAPerson } from '../../core/debt/claim.ts';
import { fileKey } from '../../core/debt/debt.ts';
import { type Work, workOf } from '../../core/task/members.ts';
import type { ChatCard } from '../../core/view/chat-card.ts';
import { surroundingsOf } from '../../core/view/reason.ts';
import { type TaskView, taskViewOf } from '../../core/view/task-view.ts';
import type { Project } from '../../protocol/settings.ts';
import { shortHash } from '../../util/text.ts';
import { readWork } from '../backlog.ts';
import { readCapacity } from '../capacity.ts';
import { momentOf, type Service, type WithChat, type WithSecrets, type WithUrl } from '../context.ts';
import { byKey, type Row } from '../ledger.ts';
import { LINK_LIFETIME_MS, trackerLink } from '../tokens.ts';

export type Announcer = Service & WithChat & WithSecrets & WithUrl;

/** Longer than a call to chat can take. */
const LEASE_MS = 60_000;
const MOST_STEPS = 8;

/** Beside the tasks' cards, this row records which outage the channel has been told of. */
const OUTAGE = 'outage';

type Posted = ChatCard['posted'];

function digestOf(
  { status, reason, files, pullRequest, runUrl, culprit }: TaskView,
  ticket: string | undefined,
): string {
  const debt = files.map(({ file, failureCount, failures }) => [
    file,
    failureCount,
    failures.slice(0, 10).map(({ name }) => name),
  ]);
  return shortHash(JSON.stringify([status, reason, debt, pullRequest, runUrl, culprit, ticket]));
}

const callsForAPerson = (status: string) => needsAPerson(status) || status === 'needs-decision';

type Step = 'withdraw' | 'forget' | 'post' | 'edit' | 'alert';

/** The next thing that chat has to be told. It goes by state, not by events, so a lost event loses nothing. */
function nextStep(posted: Posted, work: Work | undefined, view: TaskView | undefined): Step | undefined {
  if (!posted)
    return view && (view.status === 'awaiting-approval' || callsForAPerson(view.status)) ? 'post' : undefined;
  const hasEnded = posted.status === 'dismissed' || needsAPerson(posted.status);
  if (!view) return hasEnded || posted.status === 'resolved' ? 'forget' : 'withdraw';
  // An edit notifies nobody, so a task that is offered again gets a new card.
  if (hasEnded && work?.task.approval === undefined && ['queued', 'awaiting-approval'].includes(view.status))
    return 'forget';
  if (posted.shown !== digestOf(view, work?.task.ticket)) return 'edit';
  return callsForAPerson(view.status) && posted.alertedAt !== work?.task.state.at ? 'alert' : undefined;
}

function situation(
  service: Service,
  project: Project,
  posted: Posted,
  work: Work | undefined,
  capacity: Capacity | undefined,
) {
  const own = work && {
    debts: new Map(work.members.map(({ debt }) => [fileKey(debt.path), debt])),
    tasks: new Map([[work.task.id, work.task]]),
  };
  const view = work && own && taskViewOf(work, surroundingsOf(own, capacity, momentOf(service, project)));
  return { view, step: nextStep(posted, work, view) };
}

/** The tasks whose cards do not show them as they are. */
export async function cardsBehind(
  service: Service,
  project: Project,
  { debts, tasks }: Backlog,
  capacity: Capacity | undefined,
): Promise<string[]> {
  const cards = byKey(await service.ledger.chatCards(project.name).list());
  return [...new Set([...cards.keys(), ...tasks.keys()])].filter((id) => {
    const task = tasks.get(id);
    return (
      id !== OUTAGE && situation(service, project, cards.get(id)?.posted, task && workOf(task, debts), capacity).step
    );
  });
}

/**
 * Talks to chat while no other process does so about the same row, and records what chat then shows. `meanwhile` is
 * what stays on record if the talk fails.
 */
async function withLease(
  service: Service,
  project: Project,
  row: Row<ChatCard>,
  meanwhile: ChatCard,
  talk: () => Promise<Posted>,
) {
  const rows = service.ledger.chatCards(project.name);
  const busy = { ...meanwhile, busyUntil: service.now() + LEASE_MS };
  const lease = await rows.update(row, (card, latest) => (latest.version === row.version ? busy : card));
  if (!lease.changed) return;
  let { posted } = meanwhile;
  try {
    posted = await talk();
  } finally {
    await rows.update(lease.row, () => posted && { title: meanwhile.title, posted });
  }
}

const isBusy = (service: Service, { value }: Row<ChatCard>) => service.now() < (value?.busyUntil ?? 0);

/**
 * Makes chat show the task as it is now. Where another process is doing so, that one looks again before it stops. An
 * outage begins with a task's failed start, so this also tells of that.
 */
export async function announce(service: Announcer, project: Project, id: string): Promise<void> {
  if (!project.slack) return;
  const { chat } = service;
  for (let count = 0; count < MOST_STEPS; count++) {
    const row = await service.ledger.chatCards(project.name).get(id);
    const [work, capacity] = await Promise.all([readWork(service, project, id), readCapacity(service, project)]);
    const posted = row.value?.posted;
    const { step, view } = situation(service, project, posted, work, capacity);
    if (!step || isBusy(service, row)) return announceOutage(service, project, capacity);

    const title = view?.title ?? row.value?.title ?? '';
    const ticket = work?.task.ticket ?? '';
    const alertedAt = work?.task.state.at;
    // An edit may take effect and never be recorded, so until it is, what the card shows counts as unknown.
    const meanwhile = { title, posted: posted && step === 'edit' ? { ...posted, shown: '' } : posted };
    await withLease(service, project, row, meanwhile, async () => {
      if (step === 'forget') return undefined;
      const { url: trackerUrl } = await trackerLink(service, project, LINK_LIFETIME_MS.posted);
      const notice = { project, task: id, ticket, title, view, trackerUrl };
      const showing = view && { status: view.status, shown: digestOf(view, ticket) };
      if (!posted) return showing && { ...showing, ref: await chat.post(notice), alertedAt };
      await (step === 'alert' ? chat.alert(posted.ref, notice) : chat.edit(posted.ref, notice));
      return showing && { ...posted, ...showing, ...(step === 'alert' && { alertedAt }) };
    });
  }
}

/** Says once for each outage that fixers cannot start. */
export async function announceOutage(
  service: Announcer,
  project: Project,
  capacity: Capacity | undefined,
): Promise<void> {
  const failing = project.slack && capacity?.failing;
  const text = outageText(failing);
  if (!text) return;
  const row = await service.ledger.chatCards(project.name).get(OUTAGE);
  const alertedAt = failing?.outage?.since;
  if (row.value?.posted?.alertedAt === alertedAt || isBusy(service, row)) return;
  await withLease(service, project, row, { title: OUTAGE }, async () => {
    await service.chat.say(project, text);
    return { ref: '', status: 'queued', shown: '', alertedAt };
  });
}
