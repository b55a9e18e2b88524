import { messageOf } from '../../../util/errors.ts';
import { firstLine } from '../../../util/text.ts';
import { type Change, Unreadable } from '../finding.ts';
import type { SettingsKind } from './files.ts';
import { READERS } from './formats.ts';

/** One value of a settings file. Each item of a list is an entry of its own. */
export interface Entry {
  file: string;
  /** Keys joined by dots, in lower case and without `-` or `_`, since tools differ in how they spell one setting. */
  path: string;
  /** The last key, as it is written. */
  key: string;
  value: string;
  /** The files or module that an override applies to. */
  scope: string;
}

const MAX_NESTING = 200;
const SELECTOR = /^(?:files|module|includes?)$/;
const OVERRIDE = /(?:^|\.)overrides$/;
/** golangci-lint's names for one linter, old and new. Linters that were merged into a larger one are not the same. */
const RENAMED_LINTERS = new Map([
  ['gas', 'gosec'],
  ['goerr113', 'err113'],
  ['gomnd', 'mnd'],
  ['logrlint', 'loggercheck'],
  ['vet', 'govet'],
]);

async function readEntries(file: string, text: string, { format, only }: SettingsKind) {
  const entries: Entry[] = [];
  const visit = (value: unknown, path: string, key: string, scope: string, depth: number): void => {
    if (depth > MAX_NESTING) throw new Error(`it nests more than ${MAX_NESTING} deep`);
    if (Array.isArray(value)) {
      for (const item of value) visit(item, path, key, scope, depth + 1);
    } else if (typeof value === 'object' && value !== null) {
      const fields = Object.entries(value);
      const isOverride = OVERRIDE.test(path) || 'rules' in value || 'required-features' in value;
      const selector = isOverride
        ? fields.find(([name]) => ('required-features' in value ? name === 'name' : SELECTOR.test(name)))
        : undefined;
      for (const inner of selector ? [selector[1]].flat(3).slice(0, 100) : [scope]) {
        for (const [name, field] of fields.filter((other) => other !== selector)) {
          const step = name.toLowerCase().replace(/[-_]/g, '');
          visit(field, path && step ? `${path}.${step}` : path || step, name, `${inner}`, depth + 1);
        }
      }
    } else if (value !== undefined && value !== null && (only?.test(path) ?? true)) {
      const renamed = path.includes('linters') ? RENAMED_LINTERS.get(`${value}`) : undefined;
      entries.push({ file, path, key, scope, value: renamed ?? `${value}` });
    }
  };
  const errors: string[] = [];
  try {
    visit(await READERS[format](text, (message) => errors.push(message), file), '', '', '', 0);
  } catch (error) {
    errors.push(messageOf(error));
  }
  return { entries, error: errors[0] };
}

export interface SettingsChange {
  change: Change;
  kind: SettingsKind;
  before: Entry[];
  after: Entry[];
  /** The base does not parse, and more than its punctuation has changed. */
  isPartial: boolean;
}

/** Reads both sides. Mending a base that does not parse is a fix, so it is compared as far as it can be made out. */
export async function readSettings(change: Change, kind: SettingsKind): Promise<SettingsChange> {
  const read = async (text?: string) =>
    text === undefined ? { entries: [], error: undefined } : readEntries(change.file, text, kind);
  const [old, now] = [await read(change.before), await read(change.after)];
  if (now.error) throw new Unreadable(firstLine(now.error));
  const sides = { change, kind, before: old.entries, after: now.entries };
  if (!old.error) return { ...sides, isPartial: false };

  const wordsOf = (text = '') => ` ${text.match(/\w+/g)?.join(' ') ?? ''} `;
  const had = wordsOf(change.before);
  if (had === wordsOf(change.after))
    return { ...sides, before: now.entries.map((entry) => ({ ...entry })), isPartial: false };
  // What the mistake hid from the reader, or made it misplace, still stands in the text.
  const pairOf = ({ key, value }: Entry) =>
    wordsOf(/^(?:true|false|off|warn|[\d.]+)$/i.test(value) ? `${key} ${value}` : value);
  const kept = now.entries.filter((entry) => had.includes(pairOf(entry)));
  const has = wordsOf(change.after);
  const gone = old.entries.filter((entry) => !has.includes(pairOf(entry)));
  return { ...sides, before: [...kept.map((entry) => ({ ...entry })), ...gone], isPartial: true };
}
