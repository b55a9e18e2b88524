import { statSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { changedAmong, type Details, detailsOf, hashedDetailOf, learn } from '../../core/evidence/details.ts';
import { formatOneHashOf, nameOf } from '../../core/evidence/identity.ts';
import { gapsIn } from '../../core/evidence/outline.ts';
import { classify, hashOf, type Tally } from '../../core/evidence/whose-fault.ts';
import { outlineSchema } from '../../protocol/requests.ts';
import { InputError, messageOf } from '../../util/errors.ts';
import { readSettings } from '../../util/settings-file.ts';
import { shortHash } from '../../util/text.ts';
import type { CheckReport } from './checks.ts';
import type { Run, Verdict } from './delivery.ts';

/** One report of the default branch. It holds hashes and no text, since forks can read it. */
const entrySchema = z.object({
  check: z.string(),
  /** The run and attempt that saved it. */
  run: z.string(),
  shard: z.object({ index: z.int(), total: z.int() }).optional(),
  /** Copies by the hash of their key. */
  failures: z.record(z.string(), z.int()),
  /** More about each, by the same hash. The first baselines lack it, and have the hashes of format 1. */
  about: z
    .record(z.string(), z.object({ file: z.string(), test: z.string(), details: z.array(z.string()) }))
    .optional(),
  outline: outlineSchema.optional(),
});
type Entry = z.output<typeof entrySchema>;
type About = NonNullable<Entry['about']>;

const baselineSchema = z.object({ v: z.literal(1), checks: z.array(entrySchema) });

const detailsIn = (about: About = {}): Details =>
  new Map(Object.entries(about).map(([hash, one]) => [hash, one.details]));
const testHash = (test: { file?: string; name?: string }): string => shortHash(`${test.file}\n${nameOf(test)}`);

export async function classifyByBaseline(file: string, { check, failures, outline }: CheckReport): Promise<Verdict> {
  const entries = (await readSettings(baselineSchema, file)).checks.filter((entry) => entry.check === check);
  const tallyOf = (entry: Entry): Tally =>
    new Map(
      entry.about
        ? Object.entries(entry.failures)
        : failures.map((failure) => [hashOf(failure), entry.failures[formatOneHashOf(failure)] ?? 0]),
    );
  const changed = changedAmong(
    failures,
    entries.map(({ about }) => detailsIn(about)),
    hashedDetailOf,
  );
  const excused = new Set(
    classify(
      failures.filter((failure) => !changed.has(failure)),
      ...entries.map(tallyOf),
    ).preExisting,
  );
  return {
    new: failures.filter((failure) => !excused.has(failure)),
    preExisting: [...excused],
    gaps:
      outline &&
      gapsIn(
        outline,
        entries.flatMap((entry) => entry.outline ?? []),
      ),
  };
}

/** `earlier` are the entries that it replaces. What the run did not get to, or skipped, is kept from them. */
function entryOf(report: CheckReport, earlier: Entry[]): Pick<Entry, 'failures' | 'about' | 'outline'> {
  const { failures, partial, passed, skipped, outline } = report;
  const before = earlier.at(-1)?.outline;
  const known: About = Object.assign({}, ...earlier.map((entry) => entry.about));
  const learnt = learn(detailsIn(known), detailsOf(failures, hashedDetailOf));
  const [failed, left] = [new Set(failures.map(testHash)), new Set(skipped.map(testHash))];
  const cleared = new Set(passed.map(shortHash));
  const about = Object.fromEntries(
    Object.entries(known).filter(
      ([, { file, test }]) => !failed.has(test) && (left.has(test) || (partial && !cleared.has(file))),
    ),
  );
  for (const failure of failures) {
    const hash = hashOf(failure);
    about[hash] = { file: shortHash(failure.file), test: testHash(failure), details: learnt.get(hash) ?? [] };
  }
  return {
    failures: Object.fromEntries(Object.entries(about).map(([hash, { details }]) => [hash, details.length])),
    about,
    outline: {
      exitCode: outline?.exitCode ?? (partial ? before?.exitCode : undefined),
      testFiles: outline?.testFiles ?? (partial ? before?.testFiles : undefined),
    },
  };
}

/** Replaces what other runs saved of these checks. As in the service, the reports of one run add up. */
export async function saveBaseline(
  file: string,
  reports: CheckReport[],
  { id, attempt = 1, shard }: Run,
): Promise<void> {
  const run = `${id}#${attempt}`;
  let { checks } = statSync(file, { throwIfNoEntry: false })?.size
    ? await readSettings(baselineSchema, file)
    : { checks: [] };
  for (const report of reports) {
    const { check, partial } = report;
    const otherShard = (entry: Entry) => entry.shard?.total === shard?.total && entry.shard?.index !== shard?.index;
    // An entry of format 1 does not say which files it is about, so only a whole run can replace it.
    const earlier = checks.filter(
      (entry) => entry.check === check && entry.run !== run && !otherShard(entry) && (entry.about || !partial),
    );
    checks = [
      ...checks.filter((entry) => !earlier.includes(entry)),
      { check, run, shard, ...entryOf(report, earlier) },
    ];
  }
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(`${file}.${process.pid}`, `${JSON.stringify({ v: 1, checks })}\n`);
    await rename(`${file}.${process.pid}`, file);
  } catch (error) {
    throw new InputError(`Cannot write ${file}: ${messageOf(error)}`);
  }
}
