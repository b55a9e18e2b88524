import type { Kind } from '../../protocol/failure.ts';

// What varies between runs of one failure. Each list is in the order in which it must be applied.

type Mask = [RegExp, string | ((text: string, ...groups: string[]) => string)];

function masked(text: string, masks: Mask[]): string {
  let result = text;
  for (const [pattern, mask] of masks) result = result.replace(pattern, mask as string);
  return result;
}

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
const ADDRESS: Mask = [/(?<= at )0x[0-9a-f]{6,}\b|(?<=[\w;]@)[0-9a-f]{5,8}(?![\w.])/gi, '#'];
const UUID: Mask = [/\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi, '#'];
const WEEKDAY: Mask = [/\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?:\d\d? )?[A-Z][a-z]{2}(?= +\d)/g, '#'];
const SPACES: Mask = [/\s+/g, ' '];
/** GoogleTest prints the bytes of a value that it cannot show, pointers and padding included. */
const BYTES: Mask = [/(?<=-byte object )<[0-9A-F .-]{1,1000}>/g, '#'];
const PLACES: Mask[] = [[/\\+/g, '/'], [ABSOLUTE_PATH, maskedPath], ADDRESS, UUID];

const sorted = (separator: string) => (list: string) => list.split(separator).sort().join(separator);
const MEMBER = String.raw`(?:"[^"]{0,100}"|\{[^{}]{0,300}\}|\.\.\. \d+ more \.\.\.|[\w.$-]{1,100}(?:<[^<>]{0,200}>)?)(?:\[\])?`;

/** What changes with code far from the failure, or with the length of a value. */
const WORDING: Mask[] = [
  // Compilers suggest the nearest name, and a branch may add a nearer one.
  [
    /[.;,]? \(?(?:[Dd]id you mean|maybe ["'])[^?]{0,300}\?\)?/g,
    (hint) => (/^\. Did you mean[^:]/.test(hint) ? '.' : ''),
  ],
  [/, but does have \w+ \w+(?=\))|: (?:not found in this scope|unknown field)$/g, ''],
  [/(?:Module )?('"[^']{1,300}"' has no exported member)(?: named)?/g, 'Module $1'],
  [/(?<=known properties, )but /g, 'and '],
  // tsc prints a union in the order in which it first met the members, and shortens a long one.
  [
    new RegExp(String.raw`(?<![\w.$-])${MEMBER}(?: \| ${MEMBER})+`, 'g'),
    (union) => (union.includes(' more ...') ? '# | #' : sorted(' | ')(union)),
  ],
  // Python prints a set in the order of its hashes, which differ from run to run.
  [/(?<=\{)'[^']{0,100}'(?:, '[^']{0,100}')+(?=\})/g, sorted(', ')],
  // An id or an address, shortened to fit
  [/(?<![\w-])[0-9a-fx-]{0,40}(?:\.\.\.|…)[0-9a-f-]{0,40}(?!\w)/g, (cut) => (cut.length > 8 ? '#' : cut)],
  BYTES,
  [/─+/g, ''],
];

const NUMBERS: Mask[] = [
  [/\b0x[0-9a-f]+\b/gi, '#'],
  [/(?<![0-9a-z])(?:[0-9a-f]{8,}|(?=[a-f]*\d)[0-9a-f]{6,})(?![0-9a-z])/gi, '#'],
  WEEKDAY,
  [/(?:(?<![\w#])-)?(?<![a-z\d])\d+(?:[.,]\d+)*(?:e[+-]?\d+)?/gi, '#'],
  // 950ms one day is 1.2s the next.
  [/# ?(?:(?:[nµum]?s|m|h|secs?|(?:milli)?seconds?)(?:[\d.]+m?s?){0,2})\b/g, '#'],
  SPACES,
];

/** A running test makes up names such as user42 or k3x9q0zp. To a linter or compiler, int32 is not int64. */
const RANDOM_NAME: Mask = [/(?<![a-z\d#])(?=[a-z\d#]{8})[a-z]*[\d#]+(?:[a-z]+\d+)+[a-z]*(?![a-z\d])/gi, '#'];
const DIGITS_IN_NAMES: Mask[] = [RANDOM_NAME, [/[\d#]+(?:[.,][\d#]+)*/g, '#']];

/** The numbers that differ from run to run by their nature. Any other has to be seen to vary. */
const VOLATILE_NUMBERS: Mask[] = [
  // Addresses and ids, but no colour such as #ff0000
  [
    /\b0x[0-9a-f]{6,}\b|(?<![0-9a-z.])(?:[0-9a-f]{8,}|(?!(?<=#)\w{6}\b)(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{6,7})(?![0-9a-z])/gi,
    '#',
  ],
  // Dates and times
  [/\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?:\d\d? )?[A-Z][a-z]{2} +\d+(?: \d{4})?/g, '#'],
  [/\b\d{4}[-/]\d\d[-/]\d\dT?|\b\d\d?\/\d\d?\/\d{4}\b|(?<=\bdate(?:time)?\()[\d, ]+/g, '#'],
  [/(?<!\d)\d\d?:\d\d:\d\d(?:[.,]\d+)?(?: [AP]M)?/g, '#'],
  // Durations, unless one is a whole string that a test compares, and fractions with more digits than anyone writes
  [
    /(?<![\w.])(?!(?<=['"])\d{1,9} ?[a-z]{1,12}['"])(?:\d[\d.]{0,30}(?:e-\d+)? ?(?:[nµum]?s|m|h|secs?|(?:milli)?seconds?))+\b/g,
    '#',
  ],
  [/(?<![\w.])-?\d+\.\d{7,}(?:e[+-]?\d+)?/g, '#'],
  // Ports, and lines in a file
  [
    /(?<=\.\w{1,8}|localhost|\]|::1?):\d+(?::\d+)?|(?<=\.\w{1,8})\(\d+(?:,\d+)?\)|(?<=['"](?:[\d.]{7,15}|localhost|::1?)['"], )\d+/g,
    '#',
  ],
  [
    /(?<=\b(?:lines?|col|column|port|pid|process|goroutine|thread|worker|seed)[ =:#-]{1,3})\d+|(?<=' \()\d+(?=\) panicked)/gi,
    '#',
  ],
];

const DATE = String.raw`(?:\d{4}-\d\d-\d\d[T _]|\w{3} \w{3} \d\d \d{4} |\d\d?/\d\d?/\d{4},? )`;
/** A time on the minute, or just before it, was chosen by a person. */
const UNCHOSEN_TIME = String.raw`\d\d?:\d\d:(?!00(?!\.0*[1-9])|59(?:\.9+)?(?![.\d]))\d\d(?:\.\d+)?`;

/** Parameters that a test was given at random or by the clock. */
const IN_NAMES: Mask[] = [
  ADDRESS,
  UUID,
  BYTES,
  [/\b0x[0-9a-f]{9,16}\b|\b1[6-9]\d{8}(?:\d{3}|\.\d+)?\b/gi, '#'],
  [new RegExp(String.raw`${DATE}${UNCHOSEN_TIME}(?: [AP]M)?|\b${UNCHOSEN_TIME}(?<=\.\d+)`, 'g'), '#'],
  // Go's monotonic clock, and the JVM's count of lambdas
  [/(?<=m=\+|\$\$Lambda\$)[\d.]+/g, '#'],
  [/(?<=\b(?:localhost|127\.0\.0\.1):)[3-6]\d{4}\b/g, '#'],
  [ABSOLUTE_PATH, (path) => (/^\/(?:tmp|var\/folders)\/.*[\dA-Z]/.test(path) ? maskedPath(path) : path)],
  // Mocha names a hook after whichever test comes first.
  [/("(?:before|after) (?:each|all)" hook.{0,300}?) for ".*"$/g, '$1'],
];

export const withSteadyWording = (text: string): string => masked(text, WORDING);

export const withoutNumbers = (text: string, kind: Kind): string =>
  masked(text, [...PLACES, ...NUMBERS, ...(kind === 'test' ? DIGITS_IN_NAMES : [])]);

export const withoutVolatileValues = (text: string, kind: Kind): string =>
  masked(text, [...PLACES, ...VOLATILE_NUMBERS, ...(kind === 'test' ? [RANDOM_NAME] : [])]);

export const withoutAddresses = (name: string): string => masked(name, [ADDRESS]);

export const withoutRandomParameters = (name: string): string => masked(name, IN_NAMES);
