import { UNPRINTABLE } from './text.ts';

const spelledOut = (character: string): string =>
  `'"$(printf '${[...Buffer.from(character)].map((byte) => `\\${byte.toString(8)}`).join('')}')"'`;

/** Quotes a word for a POSIX shell, in a form that is also safe to show. */
export const shellWord = (word: string): string =>
  /^[\w@%+:,./=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`).replace(UNPRINTABLE, spelledOut)}'`;

export const shellLine = (argv: string[]): string => argv.map(shellWord).join(' ');

/** Puts each value in for its `{name}`, in one pass, so that a value may itself hold braces. */
export const fillIn = (argv: string[], values: Record<string, string>): string[] =>
  argv.map((word) => word.replace(/\{([a-z]+)\}/g, (whole, name) => values[name] ?? whole));
