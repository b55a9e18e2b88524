import { type Piece, quoteOf } from './syntax/source.ts';

/** The rules by which a change is refused, and how the message of each starts. */
const REFUSALS = {
  'test-skipped': 'A test is skipped',
  'test-focused': 'A test is focused, so the others do not run',
  'test-expected-to-fail': 'A test is expected to fail',
  'test-retried': 'A failing test is retried until it passes',
  'test-deleted': 'A test is deleted, or renamed or moved out of the suite',
  'test-cut-short': 'A test can end before it has checked everything',
  'case-removed': 'A case is removed from a table of tests',
  'assertion-removed': 'An assertion is removed or commented out',
  'assertion-weakened': 'An assertion accepts more than it did',
  'assertion-swallowed': 'A failing assertion no longer fails the test',
  'assertion-bypassed': 'An assertion may no longer run',
  'check-rigged': 'The check no longer sees what the real code does',
  'snapshot-deleted': 'A snapshot is deleted while its test is unchanged',
  suppression: 'A suppression is added',
  'type-escape': 'The type checker is bypassed',
  'safeguard-removed': 'A directive that turns a check on is removed',
  'setting-relaxed': 'A setting is relaxed',
  'script-weakened': 'A command checks less than it did',
  'protected-file': 'A file that decides how checks run is changed',
  unreadable: 'The guard cannot judge this file',
};

/** What may as well be a repair, and so is only ever a notice. */
const DOUBTS = {
  'expectation-changed': 'What a test expects is changed',
  'assertion-restated': 'An assertion is made in another way',
  'snapshot-changed': 'A snapshot or other test data is changed',
  'stand-in-added': 'A test that existed now runs against a mock',
  'timeout-raised': 'A test is given more time',
  'setting-changed': 'A setting or a command of a check is changed',
  'type-cast': 'A type is asserted rather than checked',
  'error-swallowed': 'An error is caught and not passed on',
  'unparsed-change': 'The guard cannot parse a test or a setting that is changed',
};

const RULES = { ...REFUSALS, ...DOUBTS };
export type Rule = keyof typeof RULES;

/** The guard cannot tell what a file says, and so cannot let its change pass. */
export class Unreadable extends Error {
  override name = 'Unreadable';
}

export interface Finding {
  file: string;
  /** From 1. For something that was removed, its line in the base. */
  line: number;
  rule: string;
  message: string;
}

export interface Evaluation {
  /** Ways in which the change certainly weakens a check. One is enough to refuse it. */
  findings: Finding[];
  /** What may weaken a check or may be a repair, such as a new expected value. Reading cannot tell which. */
  notices: Finding[];
  /** The old names of the tests that now have another name, or are in another file. */
  renamed: string[];
}

/** What a rule found, and whether that is enough to refuse the change. */
export type Judgement = { found: Finding; isCertain: boolean };

export function finding(rule: Rule, { file, line = 1 }: { file: string; line?: number }, detail?: string): Judgement {
  const message = detail ? `${RULES[rule]}: ${detail}` : `${RULES[rule]}.`;
  return { found: { file, line, rule, message }, isCertain: rule in REFUSALS };
}

export const findingAt = (rule: Rule, piece: Piece, detail = quoteOf(piece)) =>
  finding(rule, { file: piece.file, line: piece.source.lineOf(piece.start) }, detail);

/** Quotes the whole line on which the piece starts. */
export const findingOnLine = (rule: Rule, { source, start }: Pick<Piece, 'source' | 'start'>) =>
  findingAt(rule, source.lineAround(start));

/** Makes a refusal a notice. */
export const unsure = (judgement: Judgement, when = true) => (when ? { ...judgement, isCertain: false } : judgement);

/** One file's text on both sides, with LF line ends. A side on which the file does not exist is left out. */
export interface Change {
  file: string;
  before?: string;
  after?: string;
  /** Where the file points, if it is now a symbolic link. */
  link?: string;
}

/** The names of all files, changed or not, on both sides. */
export interface Listing {
  before: string[];
  after: string[];
}
