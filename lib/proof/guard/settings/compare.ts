import path from 'node:path';
import { groupBy } from '../../../util/lists.ts';
import { clip } from '../../../util/text.ts';
import { Matching } from '../bag.ts';
import { type Change, type Finding, finding, type Listing, type Verdict } from '../finding.ts';
import { addedTimeout, commandWeakening } from './commands.ts';
import type { Entry, SettingsChange } from './entries.ts';
import { globsOf } from './globs.ts';
import { meaningOf } from './meanings.ts';
import { isCode, relaxations, type Shift } from './relaxations.ts';

const MAX_LINES_SEARCHED = 1000;

/** Parsers give no positions, so a setting is placed at the first changed line that names it or its value. */
function lineFinder({ before = '', after = '' }: Change) {
  const onlyIn = (text: string, other: string) => {
    const unchanged = new Set(other.split('\n'));
    return [...text.split('\n').entries()].filter(([, line]) => !unchanged.has(line)).slice(0, MAX_LINES_SEARCHED);
  };
  const changed = [...onlyIn(after, before), ...onlyIn(before, after)];
  return (needles: string[]) =>
    (changed.find(([, line]) => needles.some((needle) => line.includes(needle)))?.[0] ?? 0) + 1;
}

const values = (entries: Entry[]) => entries.map(({ value }) => value);
const list = (items: string[]) => clip(items.join(', '), 100);

function describe({ lost, gained }: Shift): string {
  if (gained.length === 0) return `no longer has ${list(lost)}`;
  return lost.length ? `${list(lost)} became ${list(gained)}` : `now has ${list(gained)}`;
}

/** Whether each new item is an old one with one word of several changed, as when what it names was renamed. */
function isReworded({ lost, gained }: Shift): boolean {
  const wordsOf = (value: string) => value.split(/[^\w*]+/);
  const isNear = (was: string[], is: string[]) =>
    is.length > 2 &&
    was.length === is.length &&
    is
      .filter((word, index) => word !== was[index])
      .join()
      .match(/^\w+$/);
  return gained.length <= lost.length && gained.every((now, index) => isNear(wordsOf(lost[index] ?? ''), wordsOf(now)));
}

function compareFile(
  { change, kind, before, after }: SettingsChange,
  { lost, gained }: Matching<Entry>,
  listing: Listing,
): Finding[] {
  const { file } = change;
  const globs = globsOf(file, listing);
  const isRelaxed = relaxations(change, after, globs);
  const meaningFor = ({ path, value }: Entry) =>
    kind.excuses && kind.format !== 'list' ? 'exclusions' : meaningOf(path, value);
  const lineOf = lineFinder(change);
  const olds = new Set(before);
  const newValues = new Set(values(after.filter((entry) => gained.has(entry))));
  const isOfNewTarget = ({ path, scope }: Entry) =>
    path.endsWith('requiredfeatures') && !listing.before.some((name) => name.includes(`/${scope}`));
  // A flat ESLint config may name a preset anywhere.
  const settings = groupBy(
    [...before, ...after].filter((entry) => !isOfNewTarget(entry)),
    (entry) => `${meaningFor(entry)}\n${entry.value.includes('.configs') ? '' : entry.path}`,
  );

  return [...settings.values()].flatMap((entries) => {
    const [first] = entries;
    const meaning = first && meaningFor(first);
    if (!first || !meaning) return [];
    const shift = {
      path: first.path,
      was: values(entries.filter((entry) => olds.has(entry))),
      is: values(entries.filter((entry) => !olds.has(entry))),
      lost: values(entries.filter((entry) => lost.has(entry))),
      gained: values(entries.filter((entry) => gained.has(entry))),
    };
    const changed = [...shift.gained, ...shift.lost];
    if (changed.length === 0) return [];
    const place = () => ({
      file,
      line: lineOf([first.key, ...changed.slice(0, 20).filter((value) => value.length > 5)]),
    });
    if (meaning !== 'command') {
      const rule =
        meaning === 'timeout'
          ? 'timeout-raised'
          : meaning === 'exclusions' && isReworded(shift)
            ? 'setting-changed'
            : 'setting-relaxed';
      return isRelaxed[meaning](shift) ? [finding(rule, place(), `${first.key} ${describe(shift)}`)] : [];
    }

    const isRenamed = shift.is.length === 0 && shift.lost.every((command) => newValues.has(command));
    const name = kind.format === 'shell' ? path.basename(file) : first.key;
    const [was, is] = [shift.was, shift.is].map((parts) => parts.join(/commands|cmds/.test(first.path) ? '\n' : ' '));
    const reason =
      !isRenamed && commandWeakening(name, was ?? '', is ?? '', (old, now) => globs.covers(old, now, isCode));
    if (reason) return [finding('script-weakened', place(), `${name}: ${clip(reason, 100)}`)];
    const timeout = was && addedTimeout(name, was, is ?? '');
    return timeout ? [finding('timeout-raised', place(), `${name}: ${clip(timeout, 100)}`)] : [];
  });
}

/** Refuses each setting that now lets more through. One that moves to another file is not changed. */
export function compareSettings(files: SettingsChange[], listing: Listing): Verdict {
  const namesOf = (side: 'before' | 'after') =>
    new Set(files.filter(({ change }) => change[side] === undefined).map(({ change }) => change.file));
  const [added, deleted] = [namesOf('before'), namesOf('after')];
  // A copy in a new file is no move: the first pass has paired the original with itself.
  const moved = (old: Entry, now: Entry) =>
    Number(
      old.file !== now.file &&
        (deleted.has(old.file) || added.has(now.file) || path.dirname(old.file) === path.dirname(now.file)),
    );
  const entries = new Matching(
    files.flatMap(({ before }) => before),
    files.flatMap(({ after }) => after),
  )
    // Ruff reads its linter's settings with or without the `lint` table.
    .by(({ file, path, scope, value }) => [file, path.replace(/(?<=^|ruff\.)lint\./, ''), scope, value].join('\n'))
    .by(({ path, value }) => `${path.slice(path.lastIndexOf('.') + 1)}\n${value.toLowerCase()}`, moved);

  const found = files.flatMap((settings) => {
    const { change, kind } = settings;
    if (!deleted.has(change.file)) return compareFile(settings, entries, listing);
    // A package that is removed whole takes its settings with it.
    const folder = `${path.dirname(change.file)}/`;
    if (folder !== './' && !listing.after.some((file) => file.startsWith(folder))) return [];
    const isToolsOwn = !kind.only && !kind.excuses && kind.format !== 'shell';
    const isReplaced = added.size > 0 || settings.before.some((entry) => !entries.lost.has(entry));
    return isToolsOwn && !isReplaced
      ? [finding('setting-relaxed', change, 'the file is deleted')]
      : compareFile(settings, entries, listing);
  });
  const unsure = files.flatMap(({ change, isPartial }) =>
    isPartial ? finding('unparsed-change', change, 'it did not parse before') : [],
  );
  const isUnsure = ({ rule }: Finding) => rule === 'timeout-raised' || rule === 'setting-changed';
  return { findings: found.filter((one) => !isUnsure(one)), notices: [...found.filter(isUnsure), ...unsure] };
}

/** Linters and formatters pass over what git ignores, even where git tracks it. */
export function ignoredSource({ file, before = '', after = '' }: Change, listing: Listing): Finding[] {
  const globs = globsOf(file, listing);
  const old = new Set(before.split('\n').map((line) => line.trim()));
  const source = globs.lasting.filter(isCode);
  return after.split('\n').flatMap((row, index) => {
    const line = row.trim();
    const matches = /^[^#!]/.test(line) && !old.has(line) && !globs.isArtefact(line) && globs.matcher([line]);
    const hidden = matches && source.find((name) => matches(name));
    return hidden
      ? [finding('setting-relaxed', { file, line: index + 1 }, `${line} hides ${hidden} from linters`)]
      : [];
  });
}
