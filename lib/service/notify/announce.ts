import { type Capacity, fileKey } from '../../core/capacity/capacity.ts';
import { type DebtFile, needsAPerson } from '../../core/debt/file.ts';
import type { Told } from '../../core/evidence/records.ts';
import { viewOf } from '../../core/view/overview.ts';
import type { FileView } from '../../protocol/answers.ts';
import type { Project } from '../../protocol/settings.ts';
import { shortHash } from '../../util/text.ts';
import { readCapacity } from '../capacity.ts';
import { momentOf, type Service, type WithChat, type WithSecrets, type WithUrl } from '../context.ts';
import type { Row } from '../ledger.ts';
import { LINK_LIFETIME_MS, trackerLink } from '../tokens.ts';

export type Announcer = Service & WithChat & WithSecrets & WithUrl;

/** Longer than a call to chat can take. */
const LEASE_MS = 60_000;
const MOST_STEPS = 8;

const digestOf = ({ status, reason, failureCount, failures, pullRequest, runUrl }: FileView): string =>
  shortHash(
    JSON.stringify([status, reason, failureCount, failures.slice(0, 10).map(({ name }) => name), pullRequest, runUrl]),
  );

type Step = 'withdraw' | 'forget' | 'post' | 'edit' | 'alert';

/** The next thing that chat has to be told. It goes by state, not by events, so a lost event loses nothing. */
function nextStep(card: Told['card'], file: DebtFile | undefined, view: FileView | undefined): Step | undefined {
  if (card && (!view || card.claim !== file?.claim?.id)) {
    const hasEnded = card.status === 'resolved' || card.status === 'dismissed' || needsAPerson(card.status);
    return hasEnded ? 'forget' : 'withdraw';
  }
  if (!view) return undefined;
  if (!card) return view.status === 'awaiting-approval' || needsAPerson(view.status) ? 'post' : undefined;
  if (card.shown !== digestOf(view)) return 'edit';
  return needsAPerson(view.status) && card.alertedAt !== file?.claim?.phaseAt ? 'alert' : undefined;
}

function situation(
  service: Service,
  project: Project,
  told: Told | undefined,
  file: DebtFile | undefined,
  books: Capacity | undefined,
) {
  const view = file?.claim && viewOf(file, { ...momentOf(service, project), books, common: new Map() });
  return { view, step: nextStep(told?.card, file, view) };
}

export const isBehind = (...facts: Parameters<typeof situation>): boolean => situation(...facts).step !== undefined;

/** Makes chat show the file as it is now. Where another process is doing so, that one looks again before it stops. */
export async function announce(service: Announcer, project: Project, name: string): Promise<void> {
  if (!project.slack) return;
  const rows = service.ledger.told(project.name);
  for (let count = 0; count < MOST_STEPS; count++) {
    const row: Row<Told> = await rows.get(fileKey(name));
    const [{ value: file }, books] = await Promise.all([
      service.ledger.files(project.name).get(row.key),
      readCapacity(service, project),
    ]);
    const { step, view } = situation(service, project, row.value, file, books);
    if (!step || service.now() < (row.value?.busyUntil ?? 0)) return;

    // An edit may take effect and never be recorded, so until it is, what the card shows counts as unknown.
    let card = row.value?.card && { ...row.value.card, ...(step === 'edit' && { shown: '' }) };
    const busy = { file: name, card, busyUntil: service.now() + LEASE_MS };
    const lease = await rows.update(row, (told, latest) => (latest.version === row.version ? busy : told));
    if (!lease.changed) continue;

    try {
      const { url: trackerUrl } = await trackerLink(service, project, LINK_LIFETIME_MS.posted);
      const notice = { project, file: name, trackerUrl, claim: file?.claim?.id ?? '', view };
      const showing = view && { claim: notice.claim, status: view.status, shown: digestOf(view) };
      const alertedAt = file?.claim?.phaseAt;
      if (step === 'post' && showing) {
        card = { ...showing, ref: await service.chat.post(notice), alertedAt };
      } else if (step === 'edit' && card) {
        await service.chat.edit(card.ref, notice);
        card = { ...card, ...showing };
      } else if (step === 'alert' && card) {
        await service.chat.alert(card.ref, notice);
        card = { ...card, alertedAt };
      } else {
        if (step === 'withdraw' && card)
          await service.chat.edit(card.ref, { ...notice, claim: card.claim, view: undefined });
        card = undefined;
      }
    } finally {
      await rows.update(lease.row, () => card && { file: name, card });
    }
  }
}
