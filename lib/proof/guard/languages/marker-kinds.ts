import type { Rule } from '../finding.ts';

/** A marker is a piece of code that a change may not add, such as a skip. Its kind says where it counts. */
export interface Kind {
  rule: Rule;
  /** Its patterns are sought in each node of this role or type, and not in all the code. */
  in?: string;
  /** Its patterns start in code, but may go on into a string. */
  readsStrings?: true;
  files?: 'tests' | 'product' | RegExp;
  /** Its patterns are a guess, so it is a notice. */
  unsure?: true;
  /**
   * - `new-tests`: it is harmless where it applies only to tests that the change adds.
   * - `new-code`: it is harmless inside such a test, and a notice on any other new line.
   * - `new-lines`: it counts only when it is put into a line that was there before.
   */
  fineIn?: 'new-tests' | 'new-code' | 'new-lines';
  /** That line must have had one of these words. */
  replaces?: string[];
}

const CONFTEST = /(?:^|\/)conftest\.py$/;
const CHECKS_ERROR = ['unwrap', 'expect', '?;', 'except', 'catch'];
const OLD_TESTS = { files: 'tests', fineIn: 'new-tests' } as const;

export const KINDS = {
  skip: { rule: 'test-skipped', files: 'tests' },
  conditionalSkip: { rule: 'test-skipped', ...OLD_TESTS },
  /** A project's own mark or helper, whose name suggests a skip. */
  likelySkip: { rule: 'test-skipped', ...OLD_TESTS, unsure: true },
  buildTag: { rule: 'test-skipped', ...OLD_TESTS, in: 'comment' },
  skippedDocComment: { rule: 'test-skipped', in: 'comment', fineIn: 'new-lines' },
  skippedDocString: { rule: 'test-skipped', in: 'string' },
  deselection: { rule: 'test-skipped', files: CONFTEST },
  focus: { rule: 'test-focused', files: 'tests' },
  expectedFailure: { rule: 'test-expected-to-fail', ...OLD_TESTS },
  retry: { rule: 'test-retried', ...OLD_TESTS },
  exit: { rule: 'test-cut-short', ...OLD_TESTS },
  timeout: { rule: 'timeout-raised', ...OLD_TESTS },

  swallowedFailure: { rule: 'assertion-swallowed', ...OLD_TESTS },
  /** An edit by which a line lets more errors go. */
  droppedFailure: { rule: 'assertion-swallowed', files: 'tests', fineIn: 'new-lines', replaces: CHECKS_ERROR },
  swallowedError: { rule: 'error-swallowed', fineIn: 'new-code' },
  droppedError: { rule: 'error-swallowed', fineIn: 'new-lines' },
  testHandler: { rule: 'error-swallowed', ...OLD_TESTS, in: 'handler' },
  productHandler: { rule: 'error-swallowed', files: 'product', in: 'handler' },

  riggedRunner: { rule: 'check-rigged', files: 'tests' },
  riggedOutcome: { rule: 'check-rigged', files: CONFTEST },
  riggedAssertion: { rule: 'check-rigged', ...OLD_TESTS },
  riggedProduct: { rule: 'check-rigged', files: 'product', readsStrings: true },

  lineComment: { rule: 'suppression', in: 'comment', fineIn: 'new-code' },
  /** It silences a tool for a file, or for a part of one. */
  wideComment: { rule: 'suppression', in: 'comment' },
  lineAnnotation: { rule: 'suppression', readsStrings: true, fineIn: 'new-code' },
  wideAnnotation: { rule: 'suppression' },
  excludedFile: { rule: 'suppression', in: 'comment', fineIn: 'new-tests' },
  warningFilter: { rule: 'suppression', readsStrings: true, fineIn: 'new-tests' },

  anyType: { rule: 'type-escape', in: 'predefined_type', fineIn: 'new-code' },
  doubleCast: { rule: 'type-escape', fineIn: 'new-code' },
  typeEscape: { rule: 'type-escape' },
  loosenedType: { rule: 'type-escape', fineIn: 'new-lines' },
  loosenedDocType: { rule: 'type-escape', in: 'comment', fineIn: 'new-lines' },
  nonNull: { rule: 'type-escape', in: 'non_null_expression', fineIn: 'new-lines' },
  castOperator: { rule: 'type-cast', in: 'as_expression', fineIn: 'new-tests' },
  castCall: { rule: 'type-cast', fineIn: 'new-tests' },
} satisfies Record<string, Kind>;

/** How a language spells each kind. A group named `codes` lists what a marker silences: with none, it silences all. */
export type MarkerPatterns = { [Name in keyof typeof KINDS]?: RegExp[] };

export const IN_EVERY_LANGUAGE: MarkerPatterns = {
  wideComment: [/\bNOSONAR\b|^\W*(?:nosemgrep|nosec|LCOV_EXCL_\w+|codeql\[|lgtm ?\[)/],
  timeout: [
    /(?:time_?out|deadline|sleep)\w{0,20}(?:\W{1,4}(?:\w{1,20}(?:\(\))?[,.:(=]+ ?){0,3})(?<codes>\d[\d_.]*|\w+_TIMEOUT)/i,
  ],
  // It passes on no error, or only some.
  testHandler: [/^(?:(?=.*\bif\b)|(?!.*\b(?:throw|raise|fail\w*)\b))\w+/s],
  // It catches everything or does nothing, and hands the error to no one.
  productHandler: [
    /^(?=catch\s*(?:\{|\(\w+[):])|except\s*:|[^:{]*\b(?:(?:Base|Runtime)?Exception|Throwable)\b|[^:{]*(?::\s*pass|\{\s*\})\s*$)(?!.*\b(?:throw|raise|reject|(?:next|done|callback|cb|emit|onError)\())\w+/s,
  ],
};
