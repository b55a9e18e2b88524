import { Damaged } from '../format.ts';

export type Fields = Record<string, unknown>;

// A schema library would take longer to load than a small report takes to read.
export const fields = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});
export const items = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const records = (value: unknown): Fields[] => items(value).map(fields);
export const text = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);

export function parseJsonLine(line: string): Fields {
  try {
    return fields(JSON.parse(line));
  } catch {
    throw new Damaged('is cut off, or has a line that is not JSON');
  }
}
