import path from 'node:path';
import { groupBy } from '../../../util/lists.ts';
import { clip } from '../../../util/text.ts';
import { type Change, finding, type Judgement, type Listing, type Rule } from '../finding.ts';
import { likeness, linesOnlyIn, Matching } from '../matching.ts';
import { isCode } from '../paths.ts';
import { checkLines, commandWeakening } from './commands.ts';
import type { Entry, SettingsChange } from './entries.ts';
import { EXCUSES, SCRIPTS, TOOLS_OWN } from './files.ts';
import { globsOf, matcher } from './globs.ts';
import { type Meaning, meaningOf } from './meanings.ts';
import { isOn, RELAXATIONS, type Shift } from './relaxations.ts';

const MAX_LINES_SEARCHED = 1000;

/** Parsers give no positions, so a setting is placed at the first changed line that names it or its value. */
function lineFinder({ before, after }: Change) {
  const sides = [linesOnlyIn(after, before), linesOnlyIn(before, after)];
  const changed = sides.flatMap((lines) => lines.slice(0, MAX_LINES_SEARCHED));
  return (needles: string[]) => changed.find(({ text }) => needles.some((needle) => text.includes(needle)))?.line;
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

function compareFile({ change, before, after }: SettingsChange, entries: Matching<Entry>, listing: Listing) {
  const { file } = change;
  const [globs, lineOf] = [globsOf(file, listing), lineFinder(change)];
  const isStrict = after.some(({ key, value }) => key === 'strict' && isOn(value));
  const meaningFor = ({ path, value }: Entry) => meaningOf(EXCUSES.test(file) ? 'excludes' : path, value);
  const olds = new Set(before);
  const newValues = new Set(after.flatMap((entry) => (entries.gained.has(entry) ? entry.value : [])));
  // A flat ESLint config may name a preset anywhere.
  const settingOf = (entry: Entry) => `${meaningFor(entry)}\n${entry.value.includes('.configs') ? '' : entry.path}`;

  return [...groupBy([...before, ...after], settingOf).values()].flatMap((setting): Judgement[] => {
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
      if (isRenamed) return [];
      const name = SCRIPTS.test(file) ? path.basename(file) : first.key;
      const [old = '', now = ''] = [was, is].map((parts) => parts.join(/commands|cmds/.test(first.path) ? '\n' : ' '));
      const reason = commandWeakening(name, old, now, globs);
      if (reason) return report('script-weakened', `${name}: ${clip(reason, 100)}`);
      // A check's command that is edited and not plainly weakened is still worth a look.
      return old && checkLines(name, old) !== checkLines(name, now) ? report('setting-changed', name) : [];
    }
    if (!RELAXATIONS[meaning](shift, { file, isNew: change.before === undefined, isStrict, globs })) return [];
    const isUnsure = meaning === 'unsure' || isReworded(shift, meaning);
    const rule = meaning === 'timeout' ? 'timeout-raised' : isUnsure ? 'setting-changed' : 'setting-relaxed';
    return report(rule, `${first.key} ${describe(shift)}`);
  });
}

/** Refuses each setting that now lets more through. One that moves to another file is not changed. */
export function compareSettings(files: SettingsChange[], listing: Listing): Judgement[] {
  const added = new Set(files.flatMap(({ change }) => (change.before === undefined ? change.file : [])));
  const deleted = new Set(files.flatMap(({ change }) => (change.after === undefined ? change.file : [])));
  // A copy in a new file is no move: the first pass has paired the original with itself.
  const moved = ({ file: from }: Entry, { file: to }: Entry) =>
    from !== to && (deleted.has(from) || added.has(to) || path.dirname(from) === path.dirname(to));
  const [olds, nows] = [files.flatMap(({ before }) => before), files.flatMap(({ after }) => after)];
  const entries = new Matching(olds, nows)
    // Ruff reads its linter's settings with or without the `lint` table.
    .by(({ file, path, scope, value }) => [file, path.replace(/(?<=^|ruff\.)lint\./, ''), scope, value].join('\n'))
    .by(({ path, value }) => `${path.slice(path.lastIndexOf('.') + 1)}\n${value.toLowerCase()}`, moved);

  return files.flatMap((settings) => {
    const { change, before, isPartial } = settings;
    if (deleted.has(change.file)) {
      // A package that is removed whole takes its settings with it.
      const folder = `${path.dirname(change.file)}/`;
      if (folder !== './' && !listing.after.some((file) => file.startsWith(folder))) return [];
      const isToolsOwn = TOOLS_OWN.test(change.file) && !EXCUSES.test(change.file);
      if (isToolsOwn && added.size === 0 && before.every((entry) => entries.lost.has(entry)))
        return finding('setting-relaxed', change, 'the file is deleted');
    }
    const partial = isPartial ? [finding('unparsed-change', change, 'it did not parse before')] : [];
    return [...compareFile(settings, entries, listing), ...partial];
  });
}

/** Linters and formatters pass over what git ignores, even where git tracks it. */
export function ignoredSource({ file, before, after }: Change, listing: Listing): Judgement[] {
  const globs = globsOf(file, listing);
  const source = globs.lasting.filter(isCode);
  return linesOnlyIn(after, before).flatMap(({ line, text }) => {
    const hidden = /^[^#!]/.test(text) && !globs.isArtefact(text) && source.find(matcher([text]));
    return hidden ? finding('setting-relaxed', { file, line }, `${text} hides ${hidden} from linters`) : [];
  });
}
