import * as z from 'zod';
import type { Failure } from '../../protocol/failure.ts';
import { shortHash } from '../../util/text.ts';
import type { Moment } from '../decision.ts';
import { storedFailureSchema } from './failure-set.ts';

const counts = {
  /** The hashes of the failures that it is known to recover from. */
  ways: z.array(z.string()),
  failed: z.number(),
  runs: z.number(),
  /** The counts are as of the check's nth complete run. */
  nth: z.number().optional(),
  failedAt: z.number(),
};

/** One test's track record, since it first failed. */
export const trackSchema = z.object({
  ...counts,
  flaky: z.boolean(),
  /** How many of its failures passed on a retry. */
  retried: z.number(),
  /** How often it has passed after only a run or two of failing. */
  blips: z.number(),
  /** While it fails: for how many runs, for how many of the last with this hash, and which branches have passed it. */
  streak: z
    .object({
      runs: z.number(),
      alike: z.number(),
      hash: z.string(),
      sha: z.string().optional(),
      passedOn: z.array(z.string()),
    })
    .optional(),
});
export type Track = z.output<typeof trackSchema>;

/** A test that fails and passes with no change. */
export const flakeSchema = z.object({ ...counts, failure: storedFailureSchema, failing: z.boolean() });
export type Flake = z.output<typeof flakeSchema>;

/** The room for a file's flaky tests in a ledger row. */
export const FLAKES_BYTES = 30_000;

type Test = Pick<Failure, 'kind' | 'name'>;

/** Names a test within its file, however it fails. Takes the name as it is stored. */
export const testOf = ({ kind, name = '' }: Test): string => shortHash(`${kind} ${name}`);

/** Lint and type errors come and go with the code. */
export const canFlake = ({ kind }: Test): boolean => kind === 'test' || kind === 'build';

/** A file that fails as a whole, or does not build, may not have run its tests. */
export const hidesTests = ({ kind, name }: Test): boolean => !name || kind === 'build';

/** As a multiple of `pruneAfter`. A flake that is forgotten between two of its failures is taken for new debt. */
const MEMORY = 4;

export const isRemembered = ({ failedAt }: Pick<Flake, 'failedAt'>, { project, now }: Moment): boolean =>
  now < failedAt + MEMORY * project.timing.pruneAfter;
