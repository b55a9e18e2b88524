import type * as z from 'zod';
import { InputError, messageOf } from './errors.ts';
import { clip } from './text.ts';

const MAX_FAULTS_NAMED = 30;

const fieldOf = (path: PropertyKey[]): string =>
  path.map((step, index) => (typeof step === 'number' ? `[${step}]` : `${index ? '.' : ''}${String(step)}`)).join('');

function faultsOf(issue: z.core.$ZodIssue): string[] {
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => `${fieldOf([...issue.path, key])}: unknown key`);
  const message = issue.code === 'invalid_key' ? (issue.issues[0]?.message ?? issue.message) : issue.message;
  return [issue.path.length ? `${fieldOf(issue.path)}: ${message}` : message];
}

/** Checks `value`, or throws an error that names `source` and every field at fault. */
export function parse<T>(schema: z.ZodType<T>, value: unknown, source: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.flatMap(faultsOf);
  const named = faults.slice(0, MAX_FAULTS_NAMED).map((fault) => clip(fault, 300));
  if (faults.length > named.length) named.push(`and ${faults.length - named.length} more`);
  throw new InputError(`${source} is not valid:\n  ${named.join('\n  ')}`);
}

export function parseJson<T>(schema: z.ZodType<T>, text: string, source: string): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${source} is not JSON: ${messageOf(error)}`);
  }
  return parse(schema, value, source);
}
