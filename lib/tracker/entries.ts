import type { FileView, Group, Overview, PullView } from '../protocol/answers.ts';
import { isCheckPath } from '../protocol/failure.ts';
import { isCurrent, placeOf } from '../protocol/order.ts';
import { groupBy } from '../util/lists.ts';

/** What a row is about: files, a check that is red with no file to blame, or a person's pull request. */
export type Subject = Group['subject'];

/** What becomes one row: the files of a task, or a file that has none. */
export interface Entry {
  overview: Overview;
  subject: Subject;
  files: [FileView, ...FileView[]];
  /** Its key in the order of the page: that of its most urgent file. */
  place: string;
}

const PULL_ACTIONS: Partial<Record<PullView['status'], string[]>> = {
  'handed-back': ['land', 'unland'],
  'gave-up': ['land', 'unland'],
  stalled: ['land', 'unland'],
  resolved: [],
};

/** A person's pull request shows like a file that has no failures, with its branch for a path. */
const asFile = ({ branch, ...pull }: PullView): FileView => ({
  ...pull,
  file: branch,
  firstSeen: pull.history[0]?.at ?? pull.since,
  actions: PULL_ACTIONS[pull.status] ?? ['unland'],
  seen: 0,
  failures: [],
  failureCount: 0,
  checks: [],
});

/** Resolved work is left out after a week, unless `all` is asked for. */
export function entriesOf(overview: Overview, { all = false } = {}): Entry[] {
  const now = Date.parse(overview.builtAt);
  const isShown = (view: FileView | PullView) => all || isCurrent(view, now);
  const entryOf = (subject: Subject, files: Entry['files']): Entry => ({
    overview,
    subject,
    files,
    place: files.map(placeOf).sort()[0] as string,
  });
  // A file of a task can be muted or resolved on its own, and then belongs in another section.
  const tasks = groupBy(overview.files.filter(isShown), (file) => (file.task ? `${file.status} ${file.task}` : file));
  return [
    ...([...tasks.values()] as Entry['files'][]).map((files) =>
      entryOf(files.every(({ file }) => isCheckPath(file)) ? 'check' : 'file', files),
    ),
    ...overview.pulls.filter(isShown).map((pull) => entryOf('pull', [asFile(pull)])),
  ];
}

/** A muted file stays listed once it passes, but is no debt. */
export const isOpen = ({ status, failureCount }: FileView): boolean =>
  status !== 'resolved' && (status !== 'muted' || failureCount > 0);
