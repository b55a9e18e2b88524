import type { MarkerPatterns } from './marker-kinds.ts';
import type { Grammar } from './wasm-files.ts';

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
  /**
   * Whether a function is a test. `head` is its code up to its body, with annotations, and `within` are the heads of
   * the functions and classes around it, innermost first.
   */
  isTest?(definition: { name: string; head: string; within: string[] }): boolean;
  /** The path of a call that declares a test, with the title as its first argument. */
  testCall?: RegExp;
  /** Whether a second test of the same name replaces the first. */
  redefines?: boolean;
  /** Where an assertion starts in the path of a call. */
  assertion: RegExp;
  /** The path of a call, or a throw, that always fails. Under an `if`, it asserts the opposite of the condition. */
  failure: RegExp;
  /** What leads up to a table of cases or, with a group named `row`, up to one case. */
  table?: RegExp;
  markers: MarkerPatterns;
  /**
   * What makes a check stricter, and so may not be removed. Looked for in comments too. A group named `subject`
   * holds the start of a function, such as `def total(`, and then it may go when that function goes.
   */
  safeguards: RegExp[];
}
