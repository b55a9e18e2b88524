import { readFile } from 'node:fs/promises';
import stripJsonComments from 'strip-json-comments';
import type * as z from 'zod';
import { InputError, messageOf } from './errors.ts';
import { parseJson } from './parse.ts';
import { decoderFor } from './text.ts';

/** Settings are JSON as editors save it: comments, trailing commas and a byte-order mark are fine. */
export function parseSettings<T>(schema: z.ZodType<T>, bytes: Uint8Array, source: string): T {
  return parseJson(schema, stripJsonComments(decoderFor(bytes).decode(bytes), { trailingCommas: true }), source);
}

export async function readSettings<T>(schema: z.ZodType<T>, file: string): Promise<T> {
  const bytes = await readFile(file).catch((error) => {
    throw new InputError(`Cannot read ${file}: ${messageOf(error)}`);
  });
  return parseSettings(schema, bytes, file);
}
