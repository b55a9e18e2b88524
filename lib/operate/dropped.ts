import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import type { DropAnswer } from '../core/answers.ts';
import { InputError, messageOf } from '../core/errors.ts';
import type { Drop } from '../core/requests.ts';
import { printable } from '../tracker/words.ts';
import { ask, type Options } from './service.ts';
import { printJson } from './terminal.ts';

const LOG_TAIL_BYTES = 16_000;

async function tailOf(file: string): Promise<string> {
  try {
    const { size } = await stat(file);
    return await text(createReadStream(file, { start: Math.max(0, size - LOG_TAIL_BYTES) }));
  } catch (error) {
    throw new InputError(`Cannot read the log ${file}: ${messageOf(error)}`);
  }
}

export async function dropped({ project, json, log, ...drop }: Options & Drop): Promise<void> {
  // With an id of its own a drop is safe to repeat, so it can wait out a busy minute.
  const body = { id: crypto.randomUUID(), ...drop, log: log && (await tailOf(log)) };
  const answer = await ask<DropAnswer>(project, '/drops', { body, patienceMs: process.stderr.isTTY ? 0 : 70_000 });
  if (json) printJson(answer);
  else console.log(printable(answer.ignored ? `Ignored: ${answer.ignored}` : `Recorded the drop for ${answer.file}.`));
}
