import type { Group, Overview } from '../protocol/answers.ts';
import { groupBy, sum } from '../util/lists.ts';
import { compareText, count, iso, plural } from '../util/text.ts';
import { type Entry, entriesOf, type Subject } from './entries.ts';
import { type FlakyTest, flakyTestsOf } from './flaky.ts';
import { type Notice, noticesOf, unreadNotices } from './notices.ts';
import { type Paging, pagingOf, type Visit } from './paging.ts';
import { neediestFirst, type ProjectSummary, projectSummaryOf, staleAfterMs, upkeepGapMs } from './projects.ts';
import { rowsWithin } from './room.ts';
import type { Row } from './rows.ts';
import { SECTION_TITLES, type SectionId, sectionOf } from './sections.ts';
import { type Summary, summaryOf } from './summary.ts';
import { groupOf, groupsIn, sizeOf, totalsOf } from './totals.ts';

export interface Section {
  id: SectionId;
  title: string;
  /** Its files. The rows hold fewer where the tracker has run out of room. */
  total: number;
  rows: Row[];
}

/** What every format of the tracker shows. It is also the JSON format. */
export interface TrackerView extends Summary {
  title: string;
  headline: string;
  builtAt: string;
  /** A newer tracker should exist by then. */
  staleAt: string;
  projects: ProjectSummary[];
  notices: Notice[];
  openFiles: number;
  sections: Section[];
  flaky: { total: number; tests: FlakyTest[] };
  /** Only where the API serves a page that does not list everything. */
  paging?: Paging;
}

/** What a tracker is made for. */
export interface Occasion {
  visit?: Visit;
  /** When to call itself stale, if not after three reconcile passes. */
  currentForMs?: number;
}

const NOUNS: Record<Subject, string> = { file: 'file', check: 'check', pull: 'pull request' };

/** As in "3 files and 1 pull request". */
const counted = (groups: Group[]): string =>
  new Intl.ListFormat('en-GB').format(
    Object.entries(NOUNS).flatMap(([subject, noun]) => {
      const size = sizeOf(groups.filter((group) => group.subject === subject));
      return size ? plural(size, noun) : [];
    }),
  );

function headlineOf(overviews: Overview[], projects: ProjectSummary[], groups: Group[]): string {
  const stuck = groupsIn('attention', groups);
  const fixes = sum(projects, (project) => project.fixesToMerge);
  const openFiles = sum(projects, (project) => project.openFiles);
  const broken = overviews.filter((overview) => overview.trouble || upkeepGapMs(overview)).length;
  const calls = [
    broken &&
      (overviews.length > 1
        ? `${plural(broken, 'project')} ${broken === 1 ? 'has' : 'have'} a fault`
        : 'The service has a fault'),
    stuck.length && `${counted(stuck)} ${sizeOf(stuck) === 1 ? 'needs' : 'need'} a person`,
    fixes && `${count(fixes)} ${fixes === 1 ? 'fix waits' : 'fixes wait'} to be merged`,
  ].filter(Boolean);
  if (calls.length) return calls.join(', and ');
  if (openFiles) return `${plural(openFiles, 'file')} in debt, and nothing needs a person`;
  return overviews.some(({ reportedAt }) => reportedAt) ? 'No open debt' : 'Waiting for the first report';
}

const titleOf = (overviews: Overview[]): string =>
  overviews.length > 3 ? plural(overviews.length, 'project') : overviews.map(({ project }) => project).join(', ');

function sectionsOf(groups: Group[], rows: Map<Entry, Row>): Section[] {
  const listed = groupBy(rows, ([entry]) => sectionOf(groupOf(entry)));
  return (Object.keys(SECTION_TITLES) as SectionId[])
    .map((id) => ({
      id,
      title: SECTION_TITLES[id],
      total: sizeOf(groupsIn(id, groups)),
      rows: listed.get(id)?.map(([, row]) => row) ?? [],
    }))
    .filter(({ total }) => total > 0);
}

const SHARE_FOR_FLAKY_TESTS = 0.2;

export function trackerView(
  overviews: Overview[],
  roomBytes: number,
  { visit, currentForMs }: Occasion = {},
): TrackerView {
  const parts = overviews.map((overview) => {
    const entries = entriesOf(overview);
    return { overview, entries, totals: totalsOf(overview, entries) };
  });
  const entries = parts.flatMap((part) => part.entries).sort((a, b) => compareText(a.place, b.place));
  const groups = parts.flatMap(({ totals }) => totals.groups);
  const projects = parts.map(({ overview, totals }) => projectSummaryOf(overview, totals)).sort(neediestFirst);
  const rows = rowsWithin(entries, roomBytes);
  const flaky = flakyTestsOf(overviews, roomBytes * SHARE_FOR_FLAKY_TESTS);
  const leftOut = entries.slice(rows.size);
  const isWhole = !leftOut.length && flaky.tests.length === flaky.total && !overviews.some(({ omitted }) => omitted);
  const earliest = (time: (overview: Overview) => number) => iso(Math.min(...overviews.map(time)));
  return {
    title: titleOf(overviews),
    headline: headlineOf(overviews, projects, groups),
    builtAt: earliest(({ builtAt }) => Date.parse(builtAt)),
    staleAt: earliest((overview) => Date.parse(overview.builtAt) + Math.max(currentForMs ?? 0, staleAfterMs(overview))),
    projects,
    notices: [...unreadNotices(visit?.unread), ...noticesOf(overviews)],
    openFiles: sum(projects, (project) => project.openFiles),
    ...summaryOf(overviews),
    sections: sectionsOf(groups, rows),
    flaky,
    paging: visit && (!isWhole || visit.unread.length > 0) ? pagingOf(visit, overviews, leftOut) : undefined,
  };
}
