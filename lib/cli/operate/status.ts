import { posix } from 'node:path';
import pMap from 'p-map';
import type { Overview } from '../../protocol/answers.ts';
import { renderTracker } from '../../tracker/index.ts';
import { rowOf } from '../../tracker/rows.ts';
import { trackerView } from '../../tracker/view.ts';
import { InputError } from '../../util/errors.ts';
import { printJson } from '../terminal.ts';
import { fromRoot } from './file-argument.ts';
import { allProjects, ask, CALLS_AT_ONCE } from './service.ts';
import { fileText, trackerText } from './status-text.ts';

interface StatusOptions {
  project?: string[];
  json?: boolean;
  format?: 'html' | 'md';
}

function narrowedTo(path: string, overviews: Overview[]): Overview[] {
  const wanted = posix.normalize(path.replaceAll('\\', '/'));
  const narrowed = overviews.map((each) => ({ ...each, files: each.files.filter(({ file }) => file === wanted) }));
  if (narrowed.some(({ files }) => files.length)) return narrowed;
  throw new InputError(
    `No debt is known in ${path}. Give its path from the repository's root, as \`status\` lists it.`,
  );
}

async function projectsMeant(named?: string[]): Promise<string[]> {
  if (named) return [...new Set(named)];
  const names = process.env.MASTER_DEBT_PROJECT ? [process.env.MASTER_DEBT_PROJECT] : await allProjects();
  if (!names.length) throw new InputError('The service has no project yet. Add one to its settings.');
  return names;
}

export async function status(path: string | undefined, { project, json, format }: StatusOptions): Promise<void> {
  const names = await projectsMeant(project);
  const whole = await pMap(names, (name) => ask<Overview>(name, '/status'), { concurrency: CALLS_AT_ONCE });
  const overviews = path === undefined ? whole : narrowedTo(await fromRoot(path), whole);
  if (json) return printJson(overviews.length === 1 ? overviews[0] : overviews);
  if (format) return console.log(renderTracker(overviews, format).trimEnd());
  if (path === undefined) return console.log(trackerText(trackerView(overviews, Number.POSITIVE_INFINITY)));
  for (const overview of overviews)
    for (const file of overview.files)
      console.log(fileText(rowOf({ overview, files: [file] }, 'full'), whole.length > 1));
}
