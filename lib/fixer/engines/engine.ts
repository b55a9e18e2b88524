import type * as z from 'zod';
import { dollars } from '../../util/text.ts';
import { type Command, type Ended, tailOf } from '../workspace/command.ts';

/** One call of an engine. */
export interface Call {
  /** False for a review, where the model may only read its prompt and answer. */
  hasTools: boolean;
  budgetUsd: number;
  maxTurns: number;
  /** The fixer's own environment, with the keys. */
  env: NodeJS.ProcessEnv;
  /** An empty folder for the program's own state. */
  home: string;
  /** Runs a program with the prompt as its input. `env` is added to an environment with no secrets. */
  run(command: Pick<Command, 'argv' | 'env' | 'onLine'>): Promise<Ended>;
}

export interface Attempt {
  answer: string;
  /** Missing where it cannot be known. */
  costUsd?: number;
  /** Why the agent did not finish, where another job would end the same way: a limit, a crash. */
  stopped?: string;
  /** Why it could not work, where the runner or the model's provider is at fault. */
  fault?: string;
}

export interface Engine {
  name: string;
  /** What must be installed. */
  program: string;
  /** The variable that must hold its key. */
  key?: string;
  run(call: Call): Promise<Attempt>;
}

export const overBudget = (call: Call): string => `used up its budget of ${dollars(call.budgetUsd)}`;

export const outOfTurns = (call: Call): string => `used up its ${call.maxTurns} turns`;

export const withNoResult = (program: string, { failed = 'ended', stderr }: Ended): string =>
  `${program} ${failed} with no result. ${tailOf(stderr)}`;

/** Counts of tokens, or dollars per million of them. */
export interface Tokens {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export const costOf = (tokens: Tokens, prices: Tokens): number =>
  (tokens.input * prices.input +
    tokens.cacheRead * prices.cacheRead +
    tokens.cacheWrite * prices.cacheWrite +
    tokens.output * prices.output) /
  1e6;

/** Agents print many more kinds of line than the fixer reads. */
export function eventIn<T>(line: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}
