import type * as z from 'zod';
import { InputError, messageOf } from './errors.ts';
import { clip } from './text.ts';

const MAX_FAULTS_NAMED = 10;

const fieldOf = (path: PropertyKey[]): string =>
  path.map((step, index) => (typeof step === 'number' ? `[${step}]` : `${index ? '.' : ''}${String(step)}`)).join('');

function faultsOf(issue: z.core.$ZodIssue): string[] {
  const message = issue.code === 'invalid_key' ? (issue.issues[0]?.message ?? issue.message) : issue.message;
  const at = (path: PropertyKey[]) => (path.length ? `${clip(fieldOf(path), 150)}: ` : '') + clip(message, 300);
  if (issue.code !== 'unrecognized_keys') return [at(issue.path)];
  return issue.keys.slice(0, MAX_FAULTS_NAMED + 1).map((key) => at([...issue.path, key]));
}

/** Zod's own message would list every key. */
const wording: z.core.$ZodErrorMap = ({ code }) => (code === 'unrecognized_keys' ? 'unknown key' : undefined);

/** Checks `value`, or throws an error that names `source` and the first fields at fault. */
export function parse<T>(schema: z.ZodType<T>, value: unknown, source: string): T {
  const result = schema.safeParse(value, { error: wording });
  if (result.success) return result.data;
  const faults = result.error.issues.flatMap(faultsOf);
  const named = faults.length > MAX_FAULTS_NAMED ? [...faults.slice(0, MAX_FAULTS_NAMED), 'and more'] : faults;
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
