import type { Node } from '../../../../guard/index.ts';

/**
 * How a test file of one language is replayed. Its prelude defines `_replay`, which does the same in each:
 *
 * - `test` runs a test as it is written, then once for each round of the plan, and then as it is written again. Each
 *   round appends one line of JSON to the log. Writing files, starting programs and opening connections are refused
 *   meanwhile, and a round that takes too long is left out.
 * - `call` makes a call, with the round's arguments if it has any for that call. It notes the result or the error, and
 *   what has become of the arguments when the round ends.
 * - `see` stands in for an assertion, and notes its operands.
 *
 * An argument that is not plain data is known by its position among such arguments, so a callback stays a callback.
 */
export interface Harness {
  files: RegExp;
  /** `plan` and `log` are paths, in quotes. */
  prelude(plan: string, log: string): string;
  /** The node whose code `test` is given, for a test with that body. */
  wraps(body: Node): Node | undefined;
  test(site: number, code: string, lineBreak: string): string;
  call(site: number, callee: string, args: string): string;
  /** A statement that is run as many times as a round says. */
  repeated(site: number, statement: string): string;
}

/** As JSON, which both languages read as they are. */
export const LIMITS = JSON.stringify({
  /** How often one call of a test is noted, where it stands in a loop. */
  maxCalls: 20,
  /** How many items of a value, and how many characters of a text, are noted. */
  maxItems: 1000,
  /** Other arguments may make the code loop for ever. */
  maxRoundMs: 250,
  maxMsAsWritten: 4000,
});
