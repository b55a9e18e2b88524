import { basename } from 'node:path';
import { isCode, isSuite, isTestFile } from '../paths.ts';
import { type Globs, matcher } from './globs.ts';

/** The values of one setting on both sides, and those of them that are on one side only. */
export interface Shift {
  path: string;
  was: string[];
  is: string[];
  lost: string[];
  gained: string[];
}

/** The file that holds a setting. `isStrict` says that it has `strict` on. */
type Context = { file: string; isNew: boolean; isStrict: boolean; globs: Globs };

/** From lax to strict. */
export const LEVELS = [
  'off|allow|none|ignore|false|0',
  'info|information|basic',
  'warn|warning|standard|on|1',
  'error|deny|forbid|strict|true|2',
];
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

const levelOf = (value: string) => LEVELS.findIndex((words) => words.split('|').includes(value));
const isTests = (file: string) => isTestFile(file) && isSuite(file);
export const isOn = (value: string) => /^(?:true|yes)$/i.test(value);
const rank = (preset: string) =>
  ['base', 'recommended', 'strict', 'all'].findLastIndex((word) => preset.includes(word));
const highest = (values: string[], measure: (value: string) => number = Number.parseFloat) =>
  values.reduce((most, value) => Math.max(most, measure(value)), -Infinity);

/** For each kind of setting, whether a shift lets more through. */
export const RELAXATIONS = {
  /** A switch that checks less when it is on. */
  lax: ({ path, gained }, { isNew }) => gained.some(isOn) && !(isNew && path.endsWith('skiplibcheck')),

  /** A switch that checks more when it is on. */
  strict: ({ path, is, lost, gained }, { isStrict }) =>
    !gained.every(isOn) || (lost.some(isOn) && !is.some(isOn) && !(isStrict && IMPLIED_BY_STRICT.test(path))),

  /** A rule's level, such as `error`, `warn` or `off`. */
  severity: ({ path, is, lost, gained }) => {
    const had = highest(lost, levelOf);
    // Presets mostly make their rules errors, while Rust's lints start as warnings.
    const usual = /lints\.|typecheckingmode/.test(path) ? 2 : 3;
    // A level that is both lost and gained now applies to other files.
    const isLenient = (value: string) =>
      levelOf(value) < usual && (lost.length === 0 || levelOf(value) < had || lost.includes(value));
    return (had > 0 && highest(is, levelOf) < had) || gained.some(isLenient);
  },

  /** A number that may not fall. */
  floor: ({ path, is, lost, gained }) =>
    highest(is) < highest(lost) || (path.endsWith('exitcode') && gained.includes('0')),

  /** A number that may not rise. */
  ceiling: ({ path, was, gained }) =>
    highest(gained) >
    (was.length ? highest(was) : (DEFAULT_CEILINGS.find(([pattern]) => pattern.test(path))?.[1] ?? Infinity)),

  timeout: ({ was, gained }) => gained.length > 0 && !(highest(gained) < highest(was)),

  /** A list whose new item may let something off, depending on what else is set. */
  unsure: ({ gained }) => gained.length > 0,

  /** A list of what is let off. */
  exclusions: ({ lost, gained }, { globs }) => {
    const wasExcluded = matcher(lost);
    const isHarmless = (value: string) =>
      /^(?:false|)$/i.test(value) || globs.isArtefact(value) || (/[/*]/.test(value) && wasExcluded(value));
    return !gained.every(isHarmless);
  },

  /** A list of the checks that run. */
  checks: ({ path, is, lost, gained }) =>
    lost.some((old) => {
      if (path.endsWith('extends') || old.includes('.configs')) return !gained.some((now) => rank(now) >= rank(old));
      return !is.some((now) => /^all$/i.test(now) || (path.endsWith('select') && old.startsWith(now)));
    }),

  /** A list of the files that are checked. */
  files: ({ path, was, is, lost }, { file, isNew, globs }) => {
    const isCoverage = path.includes('coverage');
    const matters = !isCoverage && /test|spec|pythonfiles/.test(`${path} ${basename(file)}`) ? isTests : isCode;
    if (was.length) return is.length > 0 && lost.some((old) => !globs.covers(old, is, matters));
    // In a flat ESLint config, `files` picks out where one block of settings applies.
    if (isCoverage || file.includes('eslint') || (isNew && matters === isCode)) return false;
    // Until now the tool looked everywhere.
    const files = globs.lasting.filter((one) => matters(one) && !one.includes('.config.'));
    return files.length ? !files.every(matcher(is)) : is.every((glob) => /\/[^*/]+$/.test(glob));
  },
} satisfies Record<string, (shift: Shift, context: Context) => boolean>;
