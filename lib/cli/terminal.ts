import { styleText } from 'node:util';
import { UNPRINTABLE } from '../util/text.ts';

/** Node leaves the colour out where the output is no terminal, or NO_COLOR is set. */
export const paint = (style: Parameters<typeof styleText>[0], text: string): string =>
  styleText(style, text, { stream: process.stdout });

/** JSON escapes only the lower control characters, and terminals obey the upper ones too. */
export const printJson = (value: unknown): void =>
  console.log(
    JSON.stringify(value, null, 2).replace(/[\u007f-\u009f]/g, (code) => `\\u00${code.charCodeAt(0).toString(16)}`),
  );

/** For text from a change or its tests, which must not steer a terminal or pass for a command in a CI log. */
export const inert = (text: string): string => text.replace(UNPRINTABLE, '?').replace(/^\s*::|##(?=\[)/gm, '?');

export const indented = (text: string, depth: number): string => text.replace(/^/gm, ' '.repeat(depth));
