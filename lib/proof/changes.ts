import type { Change, Listing } from './guard/finding.ts';
import { isJudged } from './guard/index.ts';
import { textsOf } from './guard/work-tree.ts';
import type { Repository } from './ports.ts';

const LINK = '120000';
const SUBMODULE = '160000';
const ABSENT = '000000';

/** The files that differ between two commits and that the guard judges, and all links that changed. */
export async function changesBetween(repository: Repository, from: string, to: string) {
  const [raw, before, after] = await Promise.all([
    repository.git(['diff-tree', '-r', '-z', '--no-abbrev', from, to]),
    repository.files(from),
    repository.files(to),
  ]);
  const blob = (mode?: string, id?: string) => (mode === ABSENT || mode === SUBMODULE ? undefined : id);
  const rows = Array.from(
    raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g),
    ([, oldMode, mode, oldId, id, file = '']) => ({
      file,
      old: blob(oldMode, oldId),
      now: blob(mode, id),
      isLink: mode === LINK,
    }),
  ).filter(({ file, isLink }) => isLink || isJudged(file));
  const texts = await textsOf(
    repository.dir,
    rows.flatMap(({ old, now }) => [old, now].filter((id) => id !== undefined)),
  );
  const changes = rows
    .map(({ file, old, now, isLink }): Change => {
      const text = now && texts.get(now);
      return { file, before: old && texts.get(old), ...(isLink ? { link: text } : { after: text }) };
    })
    .filter((change) => change.before !== change.after || change.link !== undefined);
  return { changes, listing: { before, after } satisfies Listing };
}
