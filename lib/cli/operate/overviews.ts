// A large project's `GET /status` lists only its most urgent files. These fetch the others.
import type { FilePage, Overview, PullPage } from '../../protocol/answers.ts';
import { flakiestFirst } from '../../protocol/order.ts';
import { compareText } from '../../util/text.ts';
import { ask } from './service.ts';

async function pagesOf<Page extends { next?: string }>(project: string, route: string): Promise<Page[]> {
  const pages = [await ask<Page>(project, route)];
  for (let after = pages[0]?.next; after; after = pages.at(-1)?.next)
    pages.push(await ask<Page>(project, `${route}?${new URLSearchParams({ after })}`));
  return pages;
}

/** The overview's copy of an item wins, since only it has the item's place in the queue. */
const merged = <T>(listed: T[], more: T[], nameOf: (item: T) => string): T[] =>
  [...new Map([...more, ...listed].map((item) => [nameOf(item), item])).values()].sort((a, b) =>
    compareText(nameOf(a), nameOf(b)),
  );

async function allPulls({ project, pulls, omitted }: Overview): Promise<Overview['pulls']> {
  if (!omitted?.pulls) return pulls;
  const more = (await pagesOf<PullPage>(project, '/pulls')).flatMap((page) => page.pulls);
  return merged(pulls, more, ({ branch }) => branch);
}

const filesWith = ({ files }: Overview, pages: FilePage[]): Overview['files'] =>
  merged(
    files,
    pages.flatMap((page) => page.files),
    ({ file }) => file,
  );

export async function withEverything(overview: Overview): Promise<Overview> {
  if (!overview.omitted) return overview;
  const pages = await pagesOf<FilePage>(overview.project, '/files');
  const flaky = pages.flatMap((page) => page.flaky).sort(flakiestFirst);
  return { ...overview, files: filesWith(overview, pages), flaky, pulls: await allPulls(overview), omitted: undefined };
}

/** Adds these files, if they are tracked, and every branch. */
export async function withFiles(overview: Overview, paths: string[]): Promise<Overview> {
  if (!overview.omitted) return overview;
  const pages = await Promise.all(
    paths.map((file) => ask<FilePage>(overview.project, `/files?${new URLSearchParams({ file })}`)),
  );
  return { ...overview, files: filesWith(overview, pages), pulls: await allPulls(overview), omitted: undefined };
}
