import { posix } from 'node:path';
import pMap from 'p-map';
import type { FileView, Overview } from '../../protocol/answers.ts';
import { checkPath } from '../../protocol/failure.ts';
import { type Entry, entriesOf } from '../../tracker/entries.ts';
import { renderTracker } from '../../tracker/index.ts';
import { rowOf } from '../../tracker/rows.ts';
import { trackerView } from '../../tracker/view.ts';
import { InputError } from '../../util/errors.ts';
import { printJson } from '../terminal.ts';
import { fromRoot } from './file-argument.ts';
import { withEverything, withFiles } from './overviews.ts';
import { allProjects, ask, CALLS_AT_ONCE } from './service.ts';
import { fileText, trackerText } from './status-text.ts';

interface StatusOptions {
  project?: string[];
  json?: boolean;
  format?: 'html' | 'md';
}

const forEach = <T, R>(projects: T[], call: (project: T) => Promise<R>) =>
  pMap(projects, call, { concurrency: CALLS_AT_ONCE });

/** A file brings the rest of its task with it. A red check and a person's branch are found by their names. */
async function entriesNamed(name: string, partial: Overview[]): Promise<Entry[]> {
  const paths = [...new Set([name, posix.normalize(name.replaceAll('\\', '/')), checkPath(name)])];
  const overviews = await forEach(partial, (overview) => withFiles(overview, paths));
  const isMeant = ({ file }: FileView) => paths.includes(file);
  const found = overviews
    .flatMap((overview) => entriesOf(overview, { all: true }))
    .filter(({ files }) => files.some(isMeant));
  if (!found.length)
    throw new InputError(
      `No debt is known in ${name}, and no branch of that name is opted in. Give a path from the repository's root, as \`status\` lists it.`,
    );
  for (const { files } of found) files.sort((a, b) => Number(isMeant(b)) - Number(isMeant(a)));
  return found;
}

/** What is known of the project, with no file or branch but this entry's first. */
function narrowedTo({ overview, subject, files: [first] }: Entry): Overview {
  const pulls = overview.pulls.filter(({ branch }) => subject === 'pull' && branch === first.file);
  return { ...overview, files: subject === 'pull' ? [] : [first], pulls };
}

async function projectsMeant(named?: string[]): Promise<string[]> {
  if (named) return [...new Set(named)];
  const names = process.env.MASTER_DEBT_PROJECT ? [process.env.MASTER_DEBT_PROJECT] : await allProjects();
  if (!names.length) throw new InputError('The service has no project yet. Add one to its settings.');
  return names;
}

export async function status(path: string | undefined, { project, json, format }: StatusOptions): Promise<void> {
  const names = await projectsMeant(project);
  const answers = await forEach(names, (name) => ask<Overview>(name, '/status'));
  const entries = path === undefined ? undefined : await entriesNamed(await fromRoot(path), answers);
  // A tracker has no room for more than the first answer lists.
  const overviews = entries?.map(narrowedTo) ?? (format ? answers : await forEach(answers, withEverything));
  if (json) return printJson(overviews.length === 1 ? overviews[0] : overviews);
  if (format) return console.log(renderTracker(overviews, format).trimEnd());
  if (!entries) return console.log(trackerText(trackerView(overviews, Number.POSITIVE_INFINITY)));
  console.log(entries.map((entry) => fileText(rowOf(entry, 'full'), names.length > 1)).join('\n\n'));
}
