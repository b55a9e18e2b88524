import { hash } from 'node:crypto';

export const sha1 = (text: string): string => hash('sha1', text);

/** 64 bits name a thing within one project without a realistic collision. */
export const shortHash = (text: string): string => sha1(text).slice(0, 16);

/** A commit as people name it. */
export const shortSha = (sha: string): string => sha.slice(0, 7);

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  // Half a surrogate pair is not valid text.
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** With commas between the thousands. Loading Intl for this would slow every start. */
export const count = (number: number): string => String(number).replace(/(?<=^\d+)(?=(\d{3})+$)/g, ',');

export const plural = (number: number, noun: string): string => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

/** The first few names, and how many more there are. */
export const someOf = (names: string[], most: number): string =>
  names.slice(0, most).join(', ') + (names.length > most ? ` and ${count(names.length - most)} more` : '');

/** A cheap model's job can cost less than a cent, which must not read as free. */
export const dollars = (usd: number): string =>
  `$${usd >= 0.00005 && usd < 0.0099 ? Number(usd.toFixed(4)) : usd.toFixed(2)}`;

// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with the escape character
const COLOUR_CODE = /\u001b\[[0-9;?]*[A-Za-z]/g;

export const withoutColour = (text: string): string => text.replace(COLOUR_CODE, '');

const ENCODINGS: Record<string, string> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };

/** Windows PowerShell writes UTF-16, which a byte-order mark announces. Everything else is UTF-8. */
export const decoderFor = (start: Uint8Array) => new TextDecoder(ENCODINGS[start.subarray(0, 2).join()]);

export const firstLine = (text: string): string => /\S[^\r\n]*/.exec(text)?.[0].trimEnd() ?? '';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

/** A duration in words, such as "24 hours" or "7 days". */
export function span(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, length]) => milliseconds >= 2 * length) ?? ['second', 1000];
  return plural(Math.max(0, Math.round(milliseconds / size)), unit);
}

/** By code unit, which unlike a locale's order is the same everywhere. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);

export const iso = (time: number): string => new Date(time).toISOString();

/** An ISO instant, to the minute. */
export const utc = (instant: string): string => `${instant.slice(0, 10)} ${instant.slice(11, 16)} UTC`;

/** Control characters drive terminals, and direction overrides make text read as something else. */
export const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

const MAX_LISTED = 30;

/** A long list cut to what a reader can use. */
export function listed(lines: string[]): string {
  const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more`] : [];
  return [...lines.slice(0, MAX_LISTED), ...more].join('\n');
}
