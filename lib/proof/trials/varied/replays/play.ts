import { randomUUID } from 'node:crypto';
import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { groupBy } from '../../../../util/lists.ts';
import { runVaried, type Trial } from '../trial.ts';
import type { Log, Replay, Round, Seen } from './plan.ts';
import type { Script } from './script.ts';

const TEXT = /"(?:[^"\\]|\\.)*"/g;
const SECONDS_IN_A_RUN = 12;
/** Vitest and Jest give up on a test after five. */
const MAX_SECONDS_OF_A_TEST = 3;

/** Runs the script at `commit`. With no `replays`, the tests run once as they are written, and note their arguments. */
export async function play(trial: Trial, script: Script, commit: string, replays: Replay[] = []): Promise<Log> {
  const { dir } = trial.workspace.scratch;
  const stem = path.join(dir, `replay-${randomUUID()}`);
  const [plan, log] = [`${stem}.json`, `${stem}.log`];
  const given = ({ calls }: Round) => Object.fromEntries(calls.map(({ slot, args }) => [slot, args]));
  const seconds = replays.length && Math.min(MAX_SECONDS_OF_A_TEST, SECONDS_IN_A_RUN / replays.length);
  const rounds = Object.fromEntries(replays.map(({ id, rounds }) => [id, rounds.map(given)]));
  await Promise.all([writeFile(plan, JSON.stringify({ seconds, rounds })), writeFile(log, '')]);
  await runVaried(trial, commit, new Map([[trial.debt.file, script.text({ plan, log, asserts: !replays.length })]]));
  const text = await readFile(log, 'utf8');
  await Promise.all([rm(plan), rm(log)]);

  // Each side may be checked out in a folder of its own.
  const withoutPaths = (line: string) =>
    line.includes(dir) ? line.replace(TEXT, (one) => (one.includes(dir) ? '["other","path"]' : one)) : line;
  const entries = text.split('\n').flatMap((line): [[string, string | number, Seen]] | [] => {
    try {
      return [JSON.parse(withoutPaths(line))];
    } catch {
      // A run that was stopped may have written half a line.
      return [];
    }
  });
  return new Map(
    [...groupBy(entries, ([id]) => id)].map(([id, its]) => [id, new Map(its.map(([, round, seen]) => [round, seen]))]),
  );
}
