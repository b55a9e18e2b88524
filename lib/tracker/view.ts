import type { Overview, Status } from '../protocol/answers.ts';
import { plural } from '../util/text.ts';
import { type Entry, type Row, rowsWithin } from './rows.ts';
import { type Notice, noticesOf, type Summary, staleAfterMs, summaryOf } from './summary.ts';

const SECTION_TITLES = {
  attention: 'Needs a person',
  fixing: 'Being fixed',
  queued: 'Queued',
  ready: 'Waiting to land',
  watching: 'Watching',
  aside: 'Set aside',
  resolved: 'Resolved in the last 7 days',
};
export type SectionId = keyof typeof SECTION_TITLES;

const SECTION_OF: Record<Status, SectionId> = {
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

const WEEK_MS = 7 * 24 * 60 * 60 * 1000;

export interface Section {
  id: SectionId;
  title: string;
  /** More than there are rows where the tracker has run out of room. */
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
  projects: Pick<Overview, 'project' | 'mode' | 'enabled' | 'paused' | 'reportedAt'>[];
  notices: Notice[];
  openFiles: number;
  sections: Section[];
}

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

function inOrder(id: SectionId, entries: Entry[]): Entry[] {
  const direction = id === 'resolved' ? -1 : 1;
  return entries.toSorted(
    ({ file: a }, { file: b }) =>
      (id === 'watching' ? b.seen - a.seen : 0) || direction * compare(a.since, b.since) || compare(a.file, b.file),
  );
}

function headlineOf(overviews: Overview[], open: number, attention: number): string {
  if (attention) return `${plural(attention, 'file')} ${attention === 1 ? 'needs' : 'need'} a person`;
  if (open) return `${plural(open, 'file')} in debt, and nothing needs a person`;
  return overviews.some(({ reportedAt }) => reportedAt) ? 'No open debt' : 'Waiting for the first report';
}

const isCurrent = ({ overview, file }: Entry): boolean =>
  file.status !== 'resolved' || Date.parse(overview.builtAt) - Date.parse(file.since) <= WEEK_MS;

export function trackerView(overviews: Overview[], roomBytes: number): TrackerView {
  const entries = overviews.flatMap((overview) => overview.files.map((file) => ({ overview, file }))).filter(isCurrent);
  const within = (id: SectionId) => entries.filter(({ file }) => SECTION_OF[file.status] === id);
  const ids = Object.keys(SECTION_TITLES) as SectionId[];
  const rows = rowsWithin(
    ids.flatMap((id) => inOrder(id, within(id))),
    roomBytes,
  );
  const earliest = (time: (overview: Overview) => number) => new Date(Math.min(...overviews.map(time))).toISOString();
  const openFiles = entries.length - within('resolved').length;
  return {
    title: overviews.map(({ project }) => project).join(', '),
    headline: headlineOf(overviews, openFiles, within('attention').length),
    builtAt: earliest(({ builtAt }) => Date.parse(builtAt)),
    staleAt: earliest((overview) => Date.parse(overview.builtAt) + staleAfterMs(overview)),
    projects: overviews.map(({ project, mode, enabled, paused, reportedAt }) => ({
      project,
      mode,
      enabled,
      paused,
      reportedAt,
    })),
    notices: overviews.flatMap((overview) =>
      noticesOf(overview).map((notice) =>
        overviews.length > 1 ? { ...notice, text: `${overview.project}: ${notice.text}` } : notice,
      ),
    ),
    openFiles,
    ...summaryOf(overviews),
    sections: ids
      .map((id) => ({
        id,
        title: SECTION_TITLES[id],
        total: within(id).length,
        rows: rows.filter(({ status }) => SECTION_OF[status] === id),
      }))
      .filter(({ total }) => total),
  };
}
