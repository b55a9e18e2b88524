import { statSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { InputError, messageOf } from '../core/errors.ts';
import { classify, hashOf, tallyOf } from '../core/whose-fault.ts';
import { readSettings } from '../system/settings-file.ts';
import type { CheckReport } from './checks.ts';
import type { Verdict } from './delivery.ts';
import type { Shard } from './job.ts';

const baselineSchema = z.object({
  v: z.literal(1),
  checks: z.array(
    z.object({
      check: z.string(),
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

/** Replaces these checks in the file and keeps the others, so that a job's lint and tests can share one. */
export async function saveBaseline(file: string, reports: CheckReport[], shard?: Shard): Promise<void> {
  const { checks } = statSync(file, { throwIfNoEntry: false })?.size
    ? await readSettings(baselineSchema, file)
    : { checks: [] };
  const kept = checks.filter(
    (entry) =>
      !reports.some(({ check }) => check === entry.check) ||
      (entry.shard?.total === shard?.total && entry.shard?.index !== shard?.index),
  );
  const saved = reports.map(({ check, failures }) => ({
    check,
    shard,
    failures: Object.fromEntries(tallyOf(failures.map(hashOf))),
  }));
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(`${file}.${process.pid}`, `${JSON.stringify({ v: 1, checks: [...kept, ...saved] }, null, 1)}\n`);
    await rename(`${file}.${process.pid}`, file);
  } catch (error) {
    throw new InputError(`Cannot write ${file}: ${messageOf(error)}`);
  }
}
