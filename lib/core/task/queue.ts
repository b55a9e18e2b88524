import { groupBy } from '../../util/lists.ts';
import {
  type Capacity,
  causesOf,
  entered,
  fileKey,
  type Need,
  obstacle,
  type Reservation,
} from '../capacity/capacity.ts';
import { type DebtFile, inPhase, type Moment, type Refusal } from '../debt/file.ts';
import { FILES_IN_A_COMMON_CAUSE } from '../evidence/cause.ts';

/** What a queued file waits for. Undefined where it is not queued, or is pausing after a failed start. */
export function needOf({ status, claim }: DebtFile, { project, now }: Moment): Need | undefined {
  if (status !== 'queued' || !claim || now < (claim.notBefore ?? 0)) return undefined;
  return { kind: project.mode === 'ask' && !claim.approved ? 'card' : 'slot', followUp: claim.fix !== undefined };
}

export const longestWaitingFirst = (a: DebtFile, b: DebtFile): number =>
  (a.claim?.createdAt ?? 0) - (b.claim?.createdAt ?? 0) || a.file.localeCompare(b.file);

/** The causes that enough files share, each with the file that is being worked on for all of them, if there is one. */
export type CommonCauses = Map<string, string | undefined>;

export function commonCauses(files: DebtFile[]): CommonCauses {
  const open = files.filter(({ status }) => status !== null && status !== 'resolved');
  const byCause = groupBy(
    open.flatMap((file) => causesOf(file).map((cause) => ({ cause, file }))),
    ({ cause }) => cause,
  );
  const leads = ({ status, claim }: DebtFile) =>
    status === 'awaiting-approval' ||
    status === 'fixing' ||
    status === 'ready' ||
    (status === 'queued' && claim?.approved);
  return new Map(
    [...byCause]
      .filter(([, group]) => group.length >= FILES_IN_A_COMMON_CAUSE)
      .map(([cause, group]) => [cause, group.find(({ file }) => leads(file))?.file.file]),
  );
}

/** Why a queued file cannot have what it needs just now. */
export function waitOf(file: DebtFile, need: Need, books: Capacity, common: CommonCauses, moment: Moment) {
  const key = fileKey(file.file);
  const holds = Object.values(books.holds);
  // A claim that is approved or under way is the one that the others wait for.
  const shared = file.claim?.approved ? [] : causesOf(file).filter((cause) => common.has(cause));
  const leader = shared.map((cause) => common.get(cause)).find((name) => name && name !== file.file);
  if (leader || holds.some((hold) => hold.file !== key && hold.causes.some((cause) => shared.includes(cause)))) {
    return `Waiting for the fix of ${leader ?? 'another file'}, which fails with the same message: one cause gets one fixer.`;
  }
  if (holds.some((hold) => hold.file === key && hold.kind === need.kind)) return `Its ${need.kind} is changing hands.`;
  return obstacle(books, need, moment);
}

export function take(
  books: Capacity,
  [id, hold]: [string, Reservation],
  waits: (books: Capacity) => string | undefined,
): Capacity | Refusal {
  if (books.holds[id]) return books;
  const refused = waits(books);
  return refused ? { refused } : entered(books, { add: [[id, hold]], release: [] });
}

export function offer(file: DebtFile, card: string, moment: Moment): DebtFile | Refusal {
  if (file.claim?.card === card) return file;
  if (!file.claim || needOf(file, moment)?.kind !== 'card') return { refused: 'It no longer waits for a card.' };
  return { ...file, claim: { ...inPhase(file.claim, 'offered', moment.now), card } };
}
