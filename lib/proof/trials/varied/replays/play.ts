import { randomUUID } from 'node:crypto';
import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { groupBy } from '../../../../util/lists.ts';
import { secretsIn } from '../../../../util/secrets.ts';
import { runVaried, type Trial } from '../trial.ts';
import type { Log, Replay, Round, Seen } from './plan.ts';
import type { Script } from './script.ts';

const TEXT = /"(?:[^"\\]|\\.)*"/g;
const SECONDS_IN_A_RUN = 12;
/** Vitest and Jest give up on a test after five. */
const MAX_SECONDS_OF_A_TEST = 3;

/** A text that holds any of `hidden` is read as if it were no plain data, so it is neither varied, compared nor shown. */
function logIn(text: string, hidden: string[]): Log {
  const hides = (part: string) => hidden.some((one) => part.includes(one));
  const entries = text.split('\n').flatMap((line): [[string, string | number, Seen]] | [] => {
    try {
      return [JSON.parse(hides(line) ? line.replace(TEXT, (one) => (hides(one) ? '["other",null]' : one)) : line)];
    } catch {
      // A run that was stopped may have written half a line.
      return [];
    }
  });
  return new Map(
    [...groupBy(entries, ([id]) => id)].map(([id, its]) => [id, new Map(its.map(([, round, seen]) => [round, seen]))]),
  );
}

/** Runs the script at `commit`. With no `replays`, the tests run once as they are written, and note their arguments. */
export async function play(trial: Trial, script: Script, commit: string, replays: Replay[] = []): Promise<Log> {
  const { scratch, env } = trial.workspace;
  const stem = path.join(scratch.dir, `replay-${randomUUID()}`);
  const [plan, log] = [`${stem}.json`, `${stem}.log`];
  const given = ({ calls }: Round) => Object.fromEntries(calls.map(({ slot, args }) => [slot, args]));
  const seconds = replays.length && Math.min(MAX_SECONDS_OF_A_TEST, SECONDS_IN_A_RUN / replays.length);
  const rounds = Object.fromEntries(replays.map(({ id, rounds }) => [id, rounds.map(given)]));
  await Promise.all([writeFile(plan, JSON.stringify({ seconds, rounds })), writeFile(log, '')]);
  await runVaried(trial, commit, new Map([[trial.debt.file, script.text({ plan, log, asserts: !replays.length })]]));
  const text = await readFile(log, 'utf8');
  await Promise.all([rm(plan), rm(log)]);

  // Each side may be checked out in a folder of its own. And a secret that was varied could no longer be redacted.
  return logIn(text, [scratch.dir, ...secretsIn(env)]);
}
