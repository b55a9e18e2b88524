import path from 'node:path';
import { clip } from '../../core/text.ts';
import { groupBy, Matching } from '../bag.ts';
import { type Change, type Finding, finding, type Listing } from '../finding.ts';
import { isTestFile, languageOf, standing } from '../languages/index.ts';
import { commandWeakening } from './commands.ts';
import type { Entry } from './entries.ts';
import type { SettingsKind } from './files.ts';
import { globsOf } from './globs.ts';
import { LEVELS, type Meaning, meaningOf } from './meanings.ts';

export interface SettingsChange {
  change: Change;
  kind: SettingsKind;
  before: Entry[];
  after: Entry[];
}

/** The values of one setting on both sides, and those of them that are on one side only. */
interface Shift {
  path: string;
  was: string[];
  is: string[];
  lost: string[];
  gained: string[];
}

const IMPLIED_BY_STRICT =
  /\.(?:strict\w+|noimplicit(?:any|this)|alwaysstrict|useunknown\w+|disallow(?:untyped|incomplete)\w+|checkuntypeddefs|warn(?:returnany|unused\w+|redundant\w+))$/;
/** The most that tools allow when nothing is set. Any other new ceiling is a new check. */
const DEFAULT_CEILINGS: [RegExp, number][] = [
  [/linelength$/, 88],
  [/(?:retr|rerun)[\w.]*$/, 0],
  [/toomanyargumentsthreshold$/, 7],
  [/max(?:args)$/, 5],
];

const isOn = (value: string) => /^(?:true|yes)$/i.test(value);
const isCode = (file: string) => languageOf(file) !== undefined;
const isSuite = (file: string) => isTestFile(file) && standing(file) > 1;
const rank = (preset: string) =>
  ['base', 'recommended', 'strict', 'all'].findLastIndex((word) => preset.includes(word));

function judges(
  { change, after }: SettingsChange,
  listing: Listing,
): Record<Exclude<Meaning, 'command'>, (shift: Shift) => boolean> {
  const globs = globsOf(change.file, listing);
  const isStrict = after.some(({ key, value }) => key === 'strict' && isOn(value));
  const isNew = change.before === undefined;
  const number = Number.parseFloat;
  const level = (value: string) => LEVELS[value] ?? 0;
  const highest = (values: string[], measure: (value: string) => number) =>
    values.reduce((most, value) => Math.max(most, measure(value)), -Infinity);

  return {
    lax: ({ gained, path }) => gained.some(isOn) && !(isNew && path.endsWith('skiplibcheck')),
    strict: ({ path, was, is, gained }) =>
      gained.some((value) => !isOn(value)) ||
      (was.filter(isOn).length > 0 && !is.some(isOn) && !(isStrict && IMPLIED_BY_STRICT.test(path))),
    severity: ({ path, was, is, lost, gained }) => {
      if (lost.length && highest(is, level) < highest(lost, level) && highest(lost, level) > 0) return true;
      // Presets mostly make their rules errors, while Rust's lints start as warnings.
      const usual = /lints\.|typecheckingmode/.test(path) ? 2 : 3;
      return gained.some(
        (value) =>
          level(value) <
          (lost.length ? Math.min(...lost.slice(0, 99).map(level)) : was.length ? highest(was, level) : usual),
      );
    },
    floor: ({ lost, is, gained, path }) =>
      (lost.length > 0 && highest(is, number) < highest(lost, number)) ||
      (path.endsWith('exitcode') && gained.includes('0')),
    ceiling: ({ path, was, gained }) =>
      highest(gained, number) >
      (was.length ? highest(was, number) : (DEFAULT_CEILINGS.find(([pattern]) => pattern.test(path))?.[1] ?? Infinity)),
    exclusions: ({ gained, lost }) =>
      gained.some(
        (value) =>
          !globs.isArtefact(value) &&
          !/^(?:false|)$/i.test(value) &&
          !(/[/*]/.test(value) && lost.some((old) => globs.matcher([old])(value))),
      ),
    checks: ({ path, lost, gained, is }) =>
      lost.some((old) => {
        if (/extends$/.test(path) || old.includes('.configs')) return !gained.some((now) => rank(now) >= rank(old));
        return !is.some((now) => /^all$/i.test(now) || (/select$/.test(path) && old.startsWith(now)));
      }),
    files: ({ path, was, is, lost }) => {
      const matters = /test|spec|pythonfiles/.test(path) || /test/.test(change.file) ? isSuite : isCode;
      if (was.length)
        return (
          is.length > 0 && lost.some((old) => !globs.covers(old, is, path.includes('coverage') ? isCode : matters))
        );
      if ((isNew && matters === isCode) || path.includes('coverage')) return false;
      const matches = globs.matcher(is);
      const files = globs.lasting.filter((file) => matters(file) && !/\.config\./.test(file));
      return files.length ? files.some((file) => !matches(file)) : is.every((glob) => /\/[^*]+$/.test(glob));
    },
  };
}

/** Parsers give no positions, so this is the first changed line that names the setting or its value. */
function lineOf({ before = '', after = '' }: Change, needles: string[]): number {
  for (const [text, other] of [
    [after, before],
    [before, after],
  ] as const) {
    const unchanged = new Set(other.split('\n'));
    const index = text
      .split('\n')
      .findIndex((line) => !unchanged.has(line) && needles.some((needle) => needle && line.includes(needle)));
    if (index >= 0) return index + 1;
  }
  return 1;
}

/** Refuses each setting that now lets more through. One that moves to another file is not changed. */
export function compareSettings(files: SettingsChange[], listing: Listing): Finding[] {
  const lastKey = (entry: Entry) => entry.path.slice(entry.path.lastIndexOf('.') + 1);
  const isAdded = new Set(files.filter(({ change }) => change.before === undefined).map(({ change }) => change.file));
  const isDeleted = new Set(files.filter(({ change }) => change.after === undefined).map(({ change }) => change.file));
  const moved = (old: Entry, now: Entry) =>
    Number(
      old.file !== now.file &&
        (isDeleted.has(old.file) || isAdded.has(now.file) || path.dirname(old.file) === path.dirname(now.file)),
    );
  const { lost, gained } = new Matching(
    files.flatMap(({ before }) => before),
    files.flatMap(({ after }) => after),
  )
    .by(({ file, path, scope, value }) => [file, path, scope, value].join('\n'))
    .by((entry) => `${lastKey(entry)}\n${entry.value.toLowerCase()}`, moved);
  const folders = new Set(listing.after.map((file) => path.dirname(file)));

  return files.flatMap((settings) => {
    const { change, kind, before, after } = settings;
    const { file } = change;
    // A package that is removed whole takes its settings with it.
    if (change.after === undefined && !folders.has(path.dirname(file))) return [];
    const judge = judges(settings, listing);
    const meaning = ({ path, value }: Entry) =>
      kind.excuses ? (kind.format === 'list' ? meaningOf(path, value) : 'exclusions') : meaningOf(path, value);
    const sides = new Set(before);
    const groups = groupBy(
      [...before, ...after],
      (entry) => `${meaning(entry)}\n${entry.value.includes('.configs') ? '' : entry.path}`,
    );
    const values = (entries: Entry[]) => entries.map(({ value }) => value);

    return [...groups.values()].flatMap((entries) => {
      const [first] = entries;
      const is = meaningOrNothing(first, meaning);
      const shift = {
        path: first?.path ?? '',
        was: values(entries.filter((entry) => sides.has(entry))),
        is: values(entries.filter((entry) => !sides.has(entry))),
        lost: values(entries.filter((entry) => lost.has(entry))),
        gained: values(entries.filter((entry) => gained.has(entry))),
      };
      if (!first || !is || shift.lost.length + shift.gained.length === 0) return [];
      const place = () => ({
        file,
        line: lineOf(
          change,
          [...shift.gained, ...shift.lost]
            .slice(0, 20)
            .filter((value) => value.length > 5)
            .concat(first.key),
        ),
      });
      if (is === 'command') {
        const name = kind.format === 'shell' ? path.basename(file) : first.key;
        const joined = (parts: string[]) => parts.join(/commands|cmds/.test(first.path) ? '\n' : ' ');
        const isRenamed =
          shift.is.length === 0 && after.some((entry) => gained.has(entry) && shift.lost.includes(entry.value));
        const reason =
          !isRenamed &&
          commandWeakening(name, joined(shift.was), joined(shift.is), (old, now) =>
            globsOf(file, listing).covers(old, now, isCode),
          );
        return reason ? [finding('script-weakened', place(), `${name}: ${clip(reason, 100)}`)] : [];
      }
      if (!judge[is](shift)) return [];
      const list = (items: string[]) => clip(items.join(', '), 100);
      const what = shift.gained.length
        ? `${shift.lost.length ? `${list(shift.lost)} became` : 'now has'} ${list(shift.gained)}`
        : `no longer has ${list(shift.lost)}`;
      return [finding('setting-relaxed', place(), `${first.key} ${what}`)];
    });
  });
}

const meaningOrNothing = (entry: Entry | undefined, meaning: (entry: Entry) => Meaning | undefined) =>
  entry && meaning(entry);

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
