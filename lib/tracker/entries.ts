import type { FileView, Overview } from '../protocol/answers.ts';
import type { Failure } from '../protocol/failure.ts';
import type { Culprit, Proof } from '../protocol/requests.ts';
import { groupBy } from '../util/lists.ts';

export type TrackedFile = FileView & {
  task?: string;
  culprit?: Culprit;
  proof?: Proof;
  owners?: string[];
  merged?: boolean;
  pastFailures?: Failure[];
};

/** What becomes one row: the files of a task, or a file that has none. */
export interface Entry {
  overview: Overview;
  files: [TrackedFile, ...TrackedFile[]];
}

const WEEK_MS = 7 * 24 * 60 * 60 * 1000;

export function entriesOf(overview: Overview): Entry[] {
  const isRecent = ({ since }: FileView) => Date.parse(overview.builtAt) - Date.parse(since) <= WEEK_MS;
  const shown: TrackedFile[] = overview.files.filter((file) => file.status !== 'resolved' || isRecent(file));
  // A file of a task can be muted or resolved on its own, and then belongs in another section.
  const tasks = groupBy(shown, (file) => (file.task ? `${file.status} ${file.task}` : file));
  return [...tasks.values()].map((files) => ({ overview, files: files as Entry['files'] }));
}

/** A muted file stays listed once it passes, but is no debt. */
export const isOpen = ({ status, failureCount }: FileView): boolean =>
  status !== 'resolved' && (status !== 'muted' || failureCount > 0);
