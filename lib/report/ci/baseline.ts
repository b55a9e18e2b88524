import { statSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { classify, hashOf } from '../../core/evidence/whose-fault.ts';
import { InputError, messageOf } from '../../util/errors.ts';
import { tally } from '../../util/lists.ts';
import { readSettings } from '../../util/settings-file.ts';
import type { CheckReport } from './checks.ts';
import type { Run, Verdict } from './delivery.ts';

const baselineSchema = z.object({
  v: z.literal(1),
  checks: z.array(
    z.object({
      check: z.string(),
      /** The run and attempt that saved it. */
      run: z.string(),
      shard: z.object({ index: z.int(), total: z.int() }).optional(),
      /** Copies by the hash of their key. It holds no text, since forks can read it. */
      failures: z.record(z.string(), z.int()),
    }),
  ),
});

export async function classifyByBaseline(file: string, { check, failures }: CheckReport): Promise<Verdict> {
  const { checks } = await readSettings(baselineSchema, file);
  const known = checks.filter((entry) => entry.check === check);
  return classify(failures, ...known.map((entry) => new Map(Object.entries(entry.failures))));
}

/** Replaces what other runs saved of these checks. As in the service, the reports of one run add up. */
export async function saveBaseline(
  file: string,
  reports: CheckReport[],
  { id, attempt = 1, shard }: Run,
): Promise<void> {
  const run = `${id}#${attempt}`;
  const { checks } = statSync(file, { throwIfNoEntry: false })?.size
    ? await readSettings(baselineSchema, file)
    : { checks: [] };
  const kept = checks.filter(
    (entry) =>
      entry.run === run ||
      !reports.some(({ check }) => check === entry.check) ||
      (entry.shard?.total === shard?.total && entry.shard?.index !== shard?.index),
  );
  const saved = reports.map(({ check, failures }) => ({
    check,
    run,
    shard,
    failures: Object.fromEntries(tally(failures.map(hashOf))),
  }));
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(`${file}.${process.pid}`, `${JSON.stringify({ v: 1, checks: [...kept, ...saved] }, null, 1)}\n`);
    await rename(`${file}.${process.pid}`, file);
  } catch (error) {
    throw new InputError(`Cannot write ${file}: ${messageOf(error)}`);
  }
}
