import { messageOf } from '../../../util/errors.ts';
import { firstLine } from '../../../util/text.ts';
import { MAX_NESTING, Unreadable } from '../syntax/lexer.ts';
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

const OVERRIDE = /(?:^|\.)overrides$/;
/** golangci-lint's names for one linter, old and new. Linters that were merged into a larger one are not the same. */
const RENAMED_LINTERS = new Map([
  ['gas', 'gosec'],
  ['goerr113', 'err113'],
  ['gomnd', 'mnd'],
  ['logrlint', 'loggercheck'],
  ['vet', 'govet'],
]);

export function readEntries(file: string, text: string, { format, only }: SettingsKind): Entry[] {
  const entries: Entry[] = [];
  const visit = (value: unknown, path: string, key: string, scope: string, depth: number): void => {
    if (depth > MAX_NESTING) throw new Error(`it nests more than ${MAX_NESTING} deep`);
    if (Array.isArray(value)) {
      for (const item of value) visit(item, path, key, scope, depth + 1);
    } else if (typeof value === 'object' && value !== null) {
      const fields = Object.entries(value);
      const isOverride = OVERRIDE.test(path) || 'rules' in value;
      const selector = isOverride ? fields.find(([name]) => /^(?:files|module|includes?)$/.test(name)) : undefined;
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
  try {
    visit(READERS[format](text), '', '', '', 0);
  } catch (error) {
    throw new Unreadable(firstLine(messageOf(error)));
  }
  return entries;
}
