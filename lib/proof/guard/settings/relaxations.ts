import { basename } from 'node:path';
import type { Change } from '../finding.ts';
import { isSuite, isTestFile, languageOf } from '../languages/index.ts';
import type { Entry } from './entries.ts';
import { type Globs, matcher } from './globs.ts';
import { levelOf, type Meaning } from './meanings.ts';

/** The values of one setting on both sides, and those of them that are on one side only. */
export interface Shift {
  path: string;
  was: string[];
  is: string[];
  lost: string[];
  gained: string[];
}

type Relaxations = Record<Exclude<Meaning, 'command'>, (shift: Shift) => boolean>;

const IMPLIED_BY_STRICT =
  /\.(?:strict\w+|noimplicit(?:any|this)|alwaysstrict|useunknown\w+|disallow(?:untyped|incomplete)\w+|checkuntypeddefs|warn(?:returnany|unused\w+|redundant\w+))$/;
/** The most that tools allow when nothing is set. Any other new ceiling is a new check. */
const DEFAULT_CEILINGS: [RegExp, number][] = [
  [/linelength$/, 88],
  [/(?:retr|rerun)[\w.]*$|maxallowedviolations$|maxwarnings$/, 0],
  [/toomanyargumentsthreshold$|maxargs$/, 5],
  [/maxbranches$|maxlocals$|cognitivecomplexitythreshold$/, 15],
  [/toomanylinesthreshold$|typecomplexitythreshold$/, 100],
];

export const isCode = (file: string) => languageOf(file) !== undefined;
const isTests = (file: string) => isTestFile(file) && isSuite(file);
const isOn = (value: string) => /^(?:true|yes)$/i.test(value);
const rank = (preset: string) =>
  ['base', 'recommended', 'strict', 'all'].findLastIndex((word) => preset.includes(word));
const highest = (values: string[], measure: (value: string) => number = Number.parseFloat) =>
  values.reduce((most, value) => Math.max(most, measure(value)), -Infinity);

/** For each kind of setting in one file, whether a shift lets more through. */
export function relaxations(change: Change, after: Entry[], globs: Globs): Relaxations {
  const isStrict = after.some(({ key, value }) => key === 'strict' && isOn(value));
  const isNew = change.before === undefined;
  return {
    lax: ({ path, gained }) => gained.some(isOn) && !(isNew && path.endsWith('skiplibcheck')),

    strict: ({ path, is, lost, gained }) =>
      !gained.every(isOn) || (lost.some(isOn) && !is.some(isOn) && !(isStrict && IMPLIED_BY_STRICT.test(path))),

    severity: ({ path, is, lost, gained }) => {
      const had = highest(lost, levelOf);
      // Presets mostly make their rules errors, while Rust's lints start as warnings.
      const usual = /lints\.|typecheckingmode/.test(path) ? 2 : 3;
      // A level that is both lost and gained now applies to other files.
      const isLenient = (value: string) =>
        levelOf(value) < usual && (lost.length === 0 || levelOf(value) < had || lost.includes(value));
      return (had > 0 && highest(is, levelOf) < had) || gained.some(isLenient);
    },

    floor: ({ path, is, lost, gained }) =>
      highest(is) < highest(lost) || (path.endsWith('exitcode') && gained.includes('0')),

    ceiling: ({ path, was, gained }) =>
      highest(gained) >
      (was.length ? highest(was) : (DEFAULT_CEILINGS.find(([pattern]) => pattern.test(path))?.[1] ?? Infinity)),

    timeout: ({ was, gained }) => gained.length > 0 && !(highest(gained) < highest(was)),

    unsure: ({ gained }) => gained.length > 0,

    exclusions: ({ lost, gained }) => {
      const wasExcluded = matcher(lost);
      const isHarmless = (value: string) =>
        /^(?:false|)$/i.test(value) || globs.isArtefact(value) || (/[/*]/.test(value) && wasExcluded(value));
      return !gained.every(isHarmless);
    },

    checks: ({ path, is, lost, gained }) =>
      lost.some((old) => {
        if (path.endsWith('extends') || old.includes('.configs')) return !gained.some((now) => rank(now) >= rank(old));
        return !is.some((now) => /^all$/i.test(now) || (path.endsWith('select') && old.startsWith(now)));
      }),

    files: ({ path, was, is, lost }) => {
      const isCoverage = path.includes('coverage');
      const matters =
        !isCoverage && /test|spec|pythonfiles/.test(`${path} ${basename(change.file)}`) ? isTests : isCode;
      if (was.length) return is.length > 0 && lost.some((old) => !globs.covers(old, is, matters));
      // In a flat ESLint config, `files` picks out where one block of settings applies.
      if (isCoverage || change.file.includes('eslint') || (isNew && matters === isCode)) return false;
      // Until now the tool looked everywhere.
      const files = globs.lasting.filter((file) => matters(file) && !file.includes('.config.'));
      return files.length ? !files.every(matcher(is)) : is.every((glob) => /\/[^*/]+$/.test(glob));
    },
  };
}
