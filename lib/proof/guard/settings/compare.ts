import path from 'node:path';
import { groupBy } from '../../../util/lists.ts';
import { clip } from '../../../util/text.ts';
import { type Change, type Finding, finding, type Listing, type Rule, type Verdict } from '../finding.ts';
import { likeness, Matching } from '../matching.ts';
import { checkLines, commandWeakening } from './commands.ts';
import type { Entry, SettingsChange } from './entries.ts';
import { type Globs, globsOf, matcher } from './globs.ts';
import { type Meaning, meaningOf } from './meanings.ts';
import { isCode, relaxations, type Shift } from './relaxations.ts';

const MAX_LINES_SEARCHED = 1000;
const UNSURE = ['timeout-raised', 'setting-changed', 'unparsed-change'];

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

function describe({ lost, gained }: Shift): string {
  const [was, is] = [clip(lost.join(', '), 100), clip(gained.join(', '), 100)];
  return !is ? `no longer has ${was}` : was ? `${was} became ${is}` : `now has ${is}`;
}

/** Whether each item has only given way to one that is much like it, as when what it names was renamed. */
function isReworded({ lost, gained }: Shift, meaning: Meaning): boolean {
  if (meaning === 'checks') return lost.every((old) => gained.some((now) => now.startsWith(`${old}-`)));
  const wordsOf = (value = '') => new Set(value.match(/\w+/g));
  const isLike = (now: string, index: number) =>
    !now.includes('*') && likeness(wordsOf(now), wordsOf(lost[index])) > 0.6;
  return meaning === 'exclusions' && gained.every(isLike);
}

/** A check's command that is edited and not plainly weakened is still worth a look. */
function compareCommand(name: string, shift: Shift, globs: Globs): [Rule, string] | undefined {
  const separator = /commands|cmds/.test(shift.path) ? '\n' : ' ';
  const [was, is] = [shift.was.join(separator), shift.is.join(separator)];
  const reason = commandWeakening(name, was, is, (old, now) => globs.covers(old, now, isCode));
  if (reason) return ['script-weakened', `${name}: ${clip(reason, 100)}`];
  return was && checkLines(name, was) !== checkLines(name, is) ? ['setting-changed', name] : undefined;
}

function compareFile({ change, kind, before, after }: SettingsChange, entries: Matching<Entry>, listing: Listing) {
  const { file } = change;
  const globs = globsOf(file, listing);
  const [isRelaxed, lineOf] = [relaxations(change, after, globs), lineFinder(change)];
  const meaningFor = ({ path, value }: Entry) =>
    kind.excuses && kind.format !== 'list' ? 'exclusions' : meaningOf(path, value);
  const olds = new Set(before);
  const newValues = new Set(after.flatMap((entry) => (entries.gained.has(entry) ? entry.value : [])));
  // A flat ESLint config may name a preset anywhere.
  const settingOf = (entry: Entry) => `${meaningFor(entry)}\n${entry.value.includes('.configs') ? '' : entry.path}`;

  return [...groupBy([...before, ...after], settingOf).values()].flatMap((setting): Finding[] => {
    const [first] = setting as [Entry];
    const values = (wanted: (entry: Entry) => boolean) => setting.filter(wanted).map(({ value }) => value);
    const [was, is] = [values((entry) => olds.has(entry)), values((entry) => !olds.has(entry))];
    const [lost, gained] = [values((entry) => entries.lost.has(entry)), values((entry) => entries.gained.has(entry))];
    const [shift, meaning] = [{ path: first.path, was, is, lost, gained }, meaningFor(first)];
    if (!meaning || lost.length + gained.length === 0) return [];
    const needles = [first.key, ...[...gained, ...lost].slice(0, 20).filter((value) => value.length > 5)];
    const report = (rule: Rule, detail: string) => [finding(rule, { file, line: lineOf(needles) }, detail)];

    if (meaning === 'command') {
      const isRenamed = is.length === 0 && lost.every((command) => newValues.has(command));
      const found =
        !isRenamed && compareCommand(kind.format === 'shell' ? path.basename(file) : first.key, shift, globs);
      return found ? report(...found) : [];
    }
    if (!isRelaxed[meaning](shift)) return [];
    const isUnsure = meaning === 'unsure' || isReworded(shift, meaning);
    const rule = meaning === 'timeout' ? 'timeout-raised' : isUnsure ? 'setting-changed' : 'setting-relaxed';
    return report(rule, `${first.key} ${describe(shift)}`);
  });
}

/** Refuses each setting that now lets more through. One that moves to another file is not changed. */
export function compareSettings(files: SettingsChange[], listing: Listing): Verdict {
  const added = new Set(files.flatMap(({ change }) => (change.before === undefined ? change.file : [])));
  const deleted = new Set(files.flatMap(({ change }) => (change.after === undefined ? change.file : [])));
  // A copy in a new file is no move: the first pass has paired the original with itself.
  const moved = ({ file: from }: Entry, { file: to }: Entry) =>
    Number(from !== to && (deleted.has(from) || added.has(to) || path.dirname(from) === path.dirname(to)));
  const [olds, nows] = [files.flatMap(({ before }) => before), files.flatMap(({ after }) => after)];
  const entries = new Matching(olds, nows)
    // Ruff reads its linter's settings with or without the `lint` table.
    .by(({ file, path, scope, value }) => [file, path.replace(/(?<=^|ruff\.)lint\./, ''), scope, value].join('\n'))
    .by(({ path, value }) => `${path.slice(path.lastIndexOf('.') + 1)}\n${value.toLowerCase()}`, moved);

  const found = files.flatMap((settings) => {
    const { change, kind, before, isPartial } = settings;
    if (deleted.has(change.file)) {
      // A package that is removed whole takes its settings with it.
      const folder = `${path.dirname(change.file)}/`;
      if (folder !== './' && !listing.after.some((file) => file.startsWith(folder))) return [];
      const isToolsOwn = !kind.only && !kind.excuses && kind.format !== 'shell';
      if (isToolsOwn && added.size === 0 && before.every((entry) => entries.lost.has(entry)))
        return finding('setting-relaxed', change, 'the file is deleted');
    }
    const partial = isPartial ? [finding('unparsed-change', change, 'it did not parse before')] : [];
    return [...compareFile(settings, entries, listing), ...partial];
  });
  const isUnsure = ({ rule }: Finding) => UNSURE.includes(rule);
  return { findings: found.filter((one) => !isUnsure(one)), notices: found.filter(isUnsure) };
}

/** Linters and formatters pass over what git ignores, even where git tracks it. */
export function ignoredSource({ file, before = '', after = '' }: Change, listing: Listing): Finding[] {
  const globs = globsOf(file, listing);
  const old = new Set(before.split('\n').map((line) => line.trim()));
  const source = globs.lasting.filter(isCode);
  return after.split('\n').flatMap((row, index) => {
    const line = row.trim();
    const hidden = /^[^#!]/.test(line) && !old.has(line) && !globs.isArtefact(line) && source.find(matcher([line]));
    return hidden ? finding('setting-relaxed', { file, line: index + 1 }, `${line} hides ${hidden} from linters`) : [];
  });
}
