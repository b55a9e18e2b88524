import { clip, firstLine } from './text.ts';

/** Marks text as data for a model. No line of it can pass for a heading, or for a closing line if it is echoed. */
export const quoted = (text: string, length: number): string => clip(text, length).replace(/^/gm, '> ');

/** What follows the last `LABEL:` that starts a line of a model's answer. */
export function closingLine(answer: string, label: string): string | undefined {
  const text = [...answer.matchAll(new RegExp(`^[ *_\`-]{0,5}${label}[*_]{0,2}:[*_]{0,2}(.*)`, 'gm'))].at(-1)?.[1];
  // A program that echoes its input repeats the prompt's placeholders.
  return text && !/^\s*<.*>\W*$/.test(text) ? firstLine(text) || undefined : undefined;
}
