import type { Group, Overview } from '../protocol/answers.ts';
import { sum } from '../util/lists.ts';
import { type Entry, isOpen } from './entries.ts';
import { type SectionId, sectionOf } from './sections.ts';

/** How much a project has, whether or not its overview lists it. */
export interface Totals {
  groups: Group[];
  openFiles: number;
  fixesToMerge: number;
}

export const groupOf = ({ subject, files }: Entry): Group => ({
  subject,
  status: files[0].status,
  merged: files[0].merged,
  count: files.length,
});

export const groupsIn = (section: SectionId, groups: Group[]): Group[] =>
  groups.filter((group) => sectionOf(group) === section);

export const sizeOf = (groups: Group[]): number => sum(groups, ({ count }) => count);

export function totalsOf({ files, omitted }: Overview, entries: Entry[]): Totals {
  const listed = entries.map(groupOf);
  return {
    groups: [...listed, ...(omitted?.groups ?? [])],
    openFiles: files.filter(isOpen).length + (omitted?.openFiles ?? 0),
    fixesToMerge: groupsIn('ready', listed).length + (omitted?.fixesToMerge ?? 0),
  };
}
