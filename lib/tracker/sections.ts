import type { FileView, Status } from '../protocol/answers.ts';
import { groupBy } from '../util/lists.ts';
import type { Entry } from './entries.ts';

export const SECTION_TITLES = {
  attention: 'Needs a person',
  ready: 'Waiting to be merged',
  fixing: 'Being fixed',
  queued: 'Queued',
  pulls: "People's pull requests",
  merged: 'Merged, and waiting for CI',
  watching: 'Watching',
  aside: 'Set aside',
  resolved: 'Resolved in the last 7 days',
};
export type SectionId = keyof typeof SECTION_TITLES;

const SECTION_OF: Record<Status, SectionId> = {
  'needs-decision': 'attention',
  'handed-back': 'attention',
  'gave-up': 'attention',
  stalled: 'attention',
  'awaiting-approval': 'attention',
  fixing: 'fixing',
  queued: 'queued',
  ready: 'ready',
  watching: 'watching',
  dismissed: 'aside',
  muted: 'aside',
  resolved: 'resolved',
};

export function sectionOf({ subject, files: [{ status, merged }] }: Entry): SectionId {
  const section = status === 'ready' && merged ? 'merged' : SECTION_OF[status];
  // Whether a person's pull request gets merged is its author's business, and holds up no fix.
  return subject === 'pull' && section !== 'attention' && section !== 'resolved' ? 'pulls' : section;
}

/** Lower comes first. Work that has stopped outranks a routine approval, and nearly confirmed debt outranks new. */
const rankOf = ({ status, seen }: FileView): number =>
  status === 'watching' ? -seen : Number(status === 'awaiting-approval');

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** The sections that have entries, from the top of the page down. Within a rank, the longest wait comes first. */
export function inSections(entries: Entry[]): [SectionId, Entry[]][] {
  const groups = groupBy(entries, sectionOf);
  return (Object.keys(SECTION_TITLES) as SectionId[]).flatMap((id) => {
    const direction = id === 'resolved' ? -1 : 1;
    const sorted = groups
      .get(id)
      ?.sort(
        ({ files: [a] }, { files: [b] }) =>
          rankOf(a) - rankOf(b) || direction * compare(a.since, b.since) || compare(a.file, b.file),
      );
    return sorted ? [[id, sorted]] : [];
  });
}
