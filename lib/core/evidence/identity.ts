import type { Failure, Kind } from '../../protocol/failure.ts';
import { firstLine, sha1, withoutColour } from '../../util/text.ts';

/** Masks change the length, so far more is read than is kept: the cut must not depend on what was masked. */
const LENGTH = { read: 2000, kept: 500 };

const ABSOLUTE_PATH = /(?<![\w./:~>-])(?:file:\/\/)?(?:\/?[a-z]:)?\/[^\s'"`()<>[\]:,]+/gi;
const TEMPORARY = /\/(?:_?te?mp|var\/folders|dev\/shm)\/(.*)/i;
const ON_DISK =
  /^(?:file:|[a-z]:|\/(?:home|users|root|builds?|var|opt|srv|mnt|usr|private|workspace|github|__w)\/)|\.\w{1,8}\.?$/i;
const CHOSEN_NAME = /^(?!te?mp)[a-z_.-]+\.[a-z]+\.?$/;

/** Where a checkout ends cannot be told from the text, so a path keeps only its last step. Routes are left alone. */
function maskedPath(path: string): string {
  const last = path.slice(path.lastIndexOf('/') + 1);
  const inTemporary = TEMPORARY.exec(path)?.[1];
  if (inTemporary === undefined) return ON_DISK.test(path) ? `<path>/${last}` : path;
  // Any step of a temporary path may be random, unless it is a plain file name inside a folder.
  return inTemporary !== last && CHOSEN_NAME.test(last) ? `<path>/${last}` : '<path>';
}

/** How runtimes print an object that has no name. */
const ADDRESS = /(?<= at )0x[0-9a-f]{6,}\b|(?<=[\w;]@)[0-9a-f]{5,8}(?![\w.])/gi;

/** What varies between runs of one failure, in the order it must be masked. */
const MASKS: [RegExp, string][] = [
  [ADDRESS, '#'],
  [/\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b0x[0-9a-f]+\b/gi, '#'],
  [/(?<![0-9a-z])(?:[0-9a-f]{8,}|(?=[a-f]*\d)[0-9a-f]{6,})(?![0-9a-z])/gi, '#'],
  [/\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?:\d\d? )?[A-Z][a-z]{2}(?= +\d)/g, '#'],
  [/(?:(?<![\w#])-)?(?<![a-z\d])\d+(?:[.,]\d+)*(?:e[+-]?\d+)?/gi, '#'],
  // 950ms one day is 1.2s the next.
  [/# ?(?:(?:[nµum]?s|m|h|secs?|(?:milli)?seconds?)(?:[\d.]+m?s?){0,2})\b/g, '#'],
  [/\s+/g, ' '],
];

/** A running test makes up names such as user42 or k3x9q0zp. To a linter or compiler, int32 is not int64. */
const RUNTIME_MASKS: [RegExp, string][] = [
  [/(?<![a-z\d#])(?=[a-z\d#]{8})[a-z]*[\d#]+(?:[a-z]+\d+)+[a-z]*(?![a-z\d])/gi, '#'],
  [/[\d#]+(?:[.,][\d#]+)*/g, '#'],
];

/** The first line of a message, with what varies from run to run masked. */
export function maskedMessage(message = '', kind: Kind = 'test'): string {
  const head = withoutColour(message.trimStart().slice(0, 2 * LENGTH.read));
  let line = firstLine(head).slice(0, LENGTH.read).replace(/\\+/g, '/').replace(ABSOLUTE_PATH, maskedPath);
  for (const [pattern, mask] of kind === 'test' ? [...MASKS, ...RUNTIME_MASKS] : MASKS)
    line = line.replace(pattern, mask);
  return line.slice(0, LENGTH.kept);
}

export const nameOf = (failure: Pick<Failure, 'name'>): string =>
  withoutColour(failure.name ?? '')
    .replace(ADDRESS, '#')
    .trim();

export const keyOf = (failure: Failure): string =>
  `${failure.kind}::${failure.file}::${nameOf(failure)}\n${maskedMessage(failure.message, failure.kind)}`;

export const fingerprintOf = (keys: Iterable<string>): string => sha1(JSON.stringify([...new Set(keys)].sort()));
