import type { Rule } from '../finding.ts';
import type { Grammar } from '../syntax/wasm-files.ts';

/** Something that a change may not add. A group named `codes` lists what it silences; with none it silences all. */
export interface Marker {
  rule: Rule;
  pattern: RegExp;
  /** Looks in each `comment`, each `handler` of errors or each node of another type, and not in all the code. */
  in?: string;
  /** The pattern also sees what is in strings. */
  withStrings?: true;
  /** It does not count on a line that matches this. */
  unless?: RegExp;
  /** It may as well be a repair, so it is pointed out and not refused. */
  unsure?: true;
  files?: 'tests' | 'product' | RegExp;
  /**
   * Where it does no harm. `new-tests`: inside a test that the change adds. `new-files`: there, and wherever it
   * reaches only such tests. `new-lines`: anywhere but in a line that the file already had. With a group
   * named `stem`, that is a line which called a method on the stem.
   * A suppression or an escape that is fine in new tests is only pointed out on any other line that is wholly new.
   */
  fineIn?: 'new-tests' | 'new-files' | 'new-lines';
}

export interface Definition {
  name: string;
  /** Its code up to its body, with annotations. */
  head: string;
  /** The heads of the functions and classes around it, innermost first. */
  within: string[];
}

/** All that the guard knows of a language. Patterns see code without its comments and the content of its strings. */
export interface Language {
  files: RegExp;
  grammar(file: string): Grammar;
  /** Rewrites a text, at the same length, into what the grammar reads best. */
  prepare?(text: string, file: string): string;
  /** Files that runners pick up by default. */
  suiteFiles: RegExp;
  /** Code that makes a test of a file, or of a block in it, whatever its name. */
  inlineTests?: RegExp;
  /** A test is either a function that passes this… */
  isTest?(definition: Definition): boolean;
  /** …or a call whose path matches this, with the title as its first argument. */
  testCall?: RegExp;
  /** Whether a second test of the same name replaces the first. */
  redefines?: boolean;
  /** Where an assertion starts in the path of a call. */
  assertion: RegExp;
  /** The path of a call, or a throw, that always fails. Under an `if`, it asserts the opposite of the condition. */
  failure: RegExp;
  /** What leads up to a table of cases or, with a group named `row`, up to one case. */
  table?: RegExp;
  markers: Marker[];
  /**
   * What makes a check stricter, and so may not be removed. Looked for in comments too. A group named `subject`
   * holds the start of a function, such as `def total(`, and then it may go when that function goes.
   */
  safeguards: RegExp[];
}

/** Markers that look alike in every language. */
export const COMMON_MARKERS: Marker[] = [
  {
    rule: 'suppression',
    in: 'comment',
    pattern: /\bNOSONAR\b|^\W*(?:nosemgrep|nosec|LCOV_EXCL_\w+|codeql\[|lgtm ?\[)/,
  },
  {
    rule: 'timeout-raised',
    files: 'tests',
    fineIn: 'new-files',
    unsure: true,
    pattern:
      /(?:time_?out|deadline|sleep)\w{0,20}(?:\W{1,4}(?:\w{1,20}(?:\(\))?[,.:(=]+ ?){0,3})(?<codes>\d[\d_.]*|\w+_TIMEOUT)/i,
  },
  // In a test, a handler that passes on only some errors counts too.
  {
    rule: 'error-swallowed',
    in: 'handler',
    files: 'tests',
    fineIn: 'new-files',
    unsure: true,
    pattern: /^(?:(?=.*\bif\b)|(?!.*\b(?:throw|raise|fail\w*)\b))\w+/s,
  },
  {
    rule: 'error-swallowed',
    in: 'handler',
    files: 'product',
    unsure: true,
    // It catches everything or does nothing, and hands the error to no one.
    pattern:
      /^(?=catch\s*(?:\{|\(\w+[):])|except\s*:|[^:{]*\b(?:(?:Base|Runtime)?Exception|Throwable)\b|[^:{]*(?::\s*pass|\{\s*\})\s*$)(?!.*\b(?:throw|raise|reject|(?:next|done|callback|cb|emit|onError)\())\w+/s,
  },
];
