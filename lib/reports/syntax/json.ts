import { messageOf } from '../../core/errors.ts';
import { Damaged, type Format } from '../format.ts';

/** It is given the whole document. */
export type JsonFormat = Format<unknown, (document: unknown) => void>;

export type Fields = Record<string, unknown>;

const MAX_LENGTH = 400 * 2 ** 20;

// A schema library would take longer to load than a small report takes to read.
export const fields = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});
export const items = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const records = (value: unknown): Fields[] => items(value).map(fields);
export const text = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);

export function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    // The engine's message may quote the report, secrets and all.
    const position = /position \d+/.exec(messageOf(error));
    throw new Damaged(`is cut off, or is not JSON${position ? ` at ${position[0]}` : ''}`);
  }
}

export async function readJson(pieces: AsyncIterable<string>): Promise<unknown> {
  let json = '';
  for await (const piece of pieces) {
    json += piece;
    if (json.length > MAX_LENGTH) throw new Damaged('is a JSON document of over 400 MB: have the tool write XML');
  }
  return parseJson(json);
}
