import type { Failure } from './failure.ts';
import { firstLine, sha1, withoutColour } from './text.ts';

/** More than this adds nothing to identity, and the bound keeps every mask below cheap. */
const IDENTIFYING_LENGTH = 1000;

const PATH_CHARACTER = String.raw`[^\s'"\`()<>[\]:,]`;

/** What varies between runs of one failure, in the order it must be masked. */
const MASKS: [RegExp, string][] = [
  [/\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi, '<id>'],
  [/\\+/g, '/'],
  [/\bfile:\/\//g, ''],
  // Any part of a temporary path may be random, its last one included.
  [
    new RegExp(`(?<![\\w.])(?:[a-z]:)?(?:/${PATH_CHARACTER}+)*?/(?:_?te?mp|var/folders)/${PATH_CHARACTER}*`, 'gi'),
    '<tmp>',
  ],
  // Where a checkout ends cannot be told from the text, so an absolute path keeps only its file name.
  [new RegExp(`(?<![\\w./:])(?:[a-z]:)?(?:/${PATH_CHARACTER.replace('^', '^/')}+){2,}/`, 'gi'), '<path>/'],
  [/\b0x[0-9a-f]+\b/gi, '<n>'],
  [/(?<![0-9a-z])(?=[a-f]*\d)[0-9a-f]{7,}(?![0-9a-z])/gi, '<n>'],
  [/\d+(?:[.,]\d+)*/g, '<n>'],
  [/\s+/g, ' '],
];

/** The first line of a message, with what varies from run to run masked. */
export function maskedMessage(message = ''): string {
  let line = firstLine(withoutColour(message)).slice(0, IDENTIFYING_LENGTH);
  for (const [pattern, mask] of MASKS) line = line.replace(pattern, mask);
  return line;
}

export const nameOf = (failure: Pick<Failure, 'name'>): string => withoutColour(failure.name ?? '').trim();

export const keyOf = (failure: Failure): string =>
  `${failure.kind}::${failure.file}::${nameOf(failure)}\n${maskedMessage(failure.message)}`;

export const fingerprintOf = (keys: Iterable<string>): string => sha1(JSON.stringify([...new Set(keys)].sort()));
