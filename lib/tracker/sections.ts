import type { Status } from '../protocol/answers.ts';
import { groupBy } from '../util/lists.ts';
import type { Entry, TrackedFile } from './entries.ts';

export const SECTION_TITLES = {
  attention: 'Needs a person',
  ready: 'Waiting to be merged',
  fixing: 'Being fixed',
  queued: 'Queued',
  merged: 'Merged, and waiting for CI',
  watching: 'Watching',
  aside: 'Set aside',
  resolved: 'Resolved in the last 7 days',
};
export type SectionId = keyof typeof SECTION_TITLES;

const SECTION_OF: Record<Status | 'needs-decision', SectionId> = {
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

export const sectionOf = ({ status, merged }: TrackedFile): SectionId =>
  status === 'ready' && merged ? 'merged' : SECTION_OF[status];

/** Lower comes first. Work that has stopped outranks a routine approval, and nearly confirmed debt outranks new. */
const rankOf = ({ status, seen }: TrackedFile): number =>
  status === 'watching' ? -seen : Number(status === 'awaiting-approval');

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** The sections that have entries, from the top of the page down. Within a rank, the longest wait comes first. */
export function inSections(entries: Entry[]): [SectionId, Entry[]][] {
  const groups = groupBy(entries, ({ files }) => sectionOf(files[0]));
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
