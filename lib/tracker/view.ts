import type { Overview } from '../protocol/answers.ts';
import { count, plural } from '../util/text.ts';
import { type Entry, entriesOf, type Subject, sizeOf } from './entries.ts';
import { type FlakyTest, flakyTestsOf } from './flaky.ts';
import { type Notice, noticesOf } from './notices.ts';
import { type ProjectSummary, projectsOf, staleAfterMs, upkeepGapMs } from './projects.ts';
import { rowsWithin } from './room.ts';
import type { Row } from './rows.ts';
import { inSections, SECTION_TITLES, type SectionId } from './sections.ts';
import { type Summary, sum, summaryOf } from './summary.ts';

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
}

const NOUNS: Record<Subject, string> = { file: 'file', check: 'check', pull: 'pull request' };

/** As in "3 files and 1 pull request". */
const counted = (entries: Entry[]): string =>
  new Intl.ListFormat('en-GB').format(
    Object.entries(NOUNS).flatMap(([subject, noun]) => {
      const size = sizeOf(entries.filter((entry) => entry.subject === subject));
      return size ? plural(size, noun) : [];
    }),
  );

function headlineOf(overviews: Overview[], openFiles: number, sections: Map<SectionId, Entry[]>): string {
  const stuck = sections.get('attention') ?? [];
  const fixes = sections.get('ready')?.length ?? 0;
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

export function trackerView(overviews: Overview[], roomBytes: number): TrackerView {
  const sections = new Map(inSections(overviews.flatMap((overview) => entriesOf(overview))));
  const rows = rowsWithin([...sections.values()].flat(), roomBytes);
  const projects = projectsOf(overviews);
  const openFiles = sum(projects, (project) => project.openFiles);
  const earliest = (time: (overview: Overview) => number) => new Date(Math.min(...overviews.map(time))).toISOString();
  return {
    title: titleOf(overviews),
    headline: headlineOf(overviews, openFiles, sections),
    builtAt: earliest(({ builtAt }) => Date.parse(builtAt)),
    staleAt: earliest((overview) => Date.parse(overview.builtAt) + staleAfterMs(overview)),
    projects,
    notices: noticesOf(overviews),
    openFiles,
    ...summaryOf(overviews),
    sections: [...sections].map(([id, entries]) => ({
      id,
      title: SECTION_TITLES[id],
      total: sizeOf(entries),
      rows: entries.flatMap((entry) => rows.get(entry) ?? []),
    })),
    flaky: flakyTestsOf(overviews),
  };
}
