import type { Rule } from '../finding.ts';
import type { Lexicon } from '../syntax/lexer.ts';
import type { Layout } from '../syntax/statements.ts';

/** Something that a change may not add. A group named `codes` lists what it silences; with none it silences all. */
export interface Marker {
  rule: Rule;
  pattern: RegExp;
  /** Where to look: in the code, in each comment, or in the code with its strings shown. */
  in?: 'comments' | 'strings';
  files?: 'tests' | 'product' | RegExp;
  /**
   * Where it does no harm. `new-tests`: inside a test that the change adds. `new-files`: there, and anywhere in a new
   * file that holds no old test. `new-lines`: anywhere but in a line that the file already had. With a group
   * named `stem`, that is a line which called a method on the stem.
   */
  fineIn?: 'new-tests' | 'new-files' | 'new-lines';
}

export interface Definition {
  name: string;
  /** Its code up to its body, with annotations. */
  head: string;
  /** The heads of the blocks around it, innermost first. */
  within: string[];
}

/** All that the guard knows of a language. Patterns see code as the lexer masks it. */
export interface Language {
  files: RegExp;
  lexicon: Lexicon;
  layout: Layout;
  /** Files that runners pick up by default. */
  suiteFiles: RegExp;
  /** Code that makes a test of a file, or of a block in it, whatever its name. */
  inlineTests?: RegExp;
  /** Finds the name in the head of a function. */
  definition: RegExp;
  /** A test is either a function that passes this… */
  isTest?(definition: Definition): boolean;
  /** …or a call, matched up to its opening bracket, with the title as its first argument. */
  testCall?: RegExp;
  /** Whether a second test of the same name replaces the first. */
  redefines?: boolean;
  /** The start of an assertion. */
  assertion: RegExp;
  /** The start of a call that always fails. Under an `if`, it asserts the opposite of the condition. */
  failure: RegExp;
  /** A table of cases, matched up to its opening bracket. With a group named `row`, the bracket holds one case. */
  table: RegExp;
  markers: Marker[];
  /**
   * What makes a check stricter, and so may not be removed. Looked for in comments too. A group named `subject`
   * holds the start of a function, such as `def total(`, and then it may go when that function goes.
   */
  safeguards: RegExp[];
}

/** A variable that is named like a table of cases, or that a loop or a test soon runs through. */
export const TABLE_NAME =
  /\b(?:\w{0,40}(?:[cC]ases|CASES|[tT]ests|TESTS|[tT]able|[eE]xamples|[sS]cenarios)\b|(?<table>\w{1,40})(?= = [[(][\s\S]{0,3000}?(?:(?:\bof |\bin |each\(|parametrize\("+, )\k<table>\b|\b\k<table>\.forEach)))/
    .source;

/** Directives that every language's scanners and coverage tools obey. */
export const COMMON_MARKERS: Marker[] = [
  {
    rule: 'suppression',
    in: 'comments',
    pattern: /\bNOSONAR\b|^\W*(?:nosemgrep|nosec|LCOV_EXCL_\w+|codeql\[|lgtm ?\[)/,
  },
];
