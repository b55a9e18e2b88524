import { messageOf } from '../../../util/errors.ts';
import { firstLine } from '../../../util/text.ts';
import { type Change, Unreadable } from '../finding.ts';
import { SHARED } from './files.ts';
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
/** Linters that golangci-lint has renamed. */
const NEW_NAMES = new Map(Object.entries({ gas: 'gosec', goerr113: 'err113', gomnd: 'mnd', vet: 'govet' }));

async function readEntries(file: string, text?: string) {
  const read = READERS.find(([files]) => files.test(file))?.[1];
  const only = SHARED.find(({ files }) => files.test(file))?.only;
  const entries: Entry[] = [];
  const visit = (value: unknown, path: string, key: string, scope: string, depth: number): void => {
    if (depth > MAX_NESTING) throw new Error(`it nests more than ${MAX_NESTING} deep`);
    if (Array.isArray(value)) {
      for (const item of value) visit(item, path, key, scope, depth + 1);
    } else if (typeof value === 'object' && value !== null) {
      const fields = Object.entries(value);
      const selector = fields.find(([name]) => SELECTOR.test(name) && (OVERRIDE.test(path) || 'rules' in value));
      for (const inner of selector ? [selector[1]].flat(3).slice(0, 100) : [scope]) {
        for (const [name, field] of fields.filter((other) => other !== selector)) {
          const step = name.toLowerCase().replace(/[-_]/g, '');
          visit(field, path && step ? `${path}.${step}` : path || step, name, `${inner}`, depth + 1);
        }
      }
    } else if (value !== undefined && value !== null && (only?.test(path) ?? true)) {
      const renamed = path.includes('linters') ? NEW_NAMES.get(`${value}`) : undefined;
      entries.push({ file, path, key, scope, value: renamed ?? `${value}` });
    }
  };
  const errors: string[] = [];
  try {
    if (text !== undefined) visit(await read?.(text, (message) => errors.push(message), file), '', '', '', 0);
  } catch (error) {
    errors.push(messageOf(error));
  }
  return { entries, error: errors[0] };
}

export interface SettingsChange {
  change: Change;
  before: Entry[];
  after: Entry[];
  /** The base does not parse, and more than its punctuation has changed. */
  isPartial: boolean;
}

/** Reads both sides. Mending a base that does not parse is a fix, so it is compared as far as it can be made out. */
export async function readSettings(change: Change): Promise<SettingsChange> {
  const [old, now] = [await readEntries(change.file, change.before), await readEntries(change.file, change.after)];
  if (now.error) throw new Unreadable(firstLine(now.error));
  if (!old.error) return { change, before: old.entries, after: now.entries, isPartial: false };

  // What the mistake hid from the reader, or made it misplace, still stands in the text.
  const wordsOf = (text = '') => ` ${text.match(/\w+/g)?.join(' ') ?? ''} `;
  const [had, has] = [wordsOf(change.before), wordsOf(change.after)];
  const standsIn = (words: string, { key, value }: Entry) =>
    had === has || words.includes(wordsOf(/^(?:true|false|off|warn|[\d.]+)$/i.test(value) ? `${key} ${value}` : value));
  const kept = now.entries.filter((entry) => standsIn(had, entry)).map((entry) => ({ ...entry }));
  const gone = old.entries.filter((entry) => !standsIn(has, entry));
  return { change, before: [...kept, ...gone], after: now.entries, isPartial: had !== has };
}
