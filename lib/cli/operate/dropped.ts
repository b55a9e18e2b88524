import type { DropAnswer } from '../../protocol/answers.ts';
import type { Drop } from '../../protocol/requests.ts';
import { Tail } from '../../report/ci/tail.ts';
import { printable } from '../../tracker/words.ts';
import { InputError, messageOf } from '../../util/errors.ts';
import { redactor } from '../../util/secrets.ts';
import { printJson } from '../terminal.ts';
import { ask, type Options } from './service.ts';

const LOG_TAIL_LENGTH = 16_000;

const masked = (text: string): string => redactor(process.env).message(printable(text));

function tailOf(file: string): string {
  try {
    // It reads more than it sends, so that a secret at the edge is whole when it is masked.
    return masked(Tail.ofFile(file, 4 * LOG_TAIL_LENGTH).toString()).slice(-LOG_TAIL_LENGTH);
  } catch (error) {
    throw new InputError(`Cannot read the log ${file}: ${messageOf(error)}`);
  }
}

export async function dropped({ project, json, log, failure, ...drop }: Options & Drop): Promise<void> {
  // With an id of its own a drop is safe to repeat, so it can wait out the rate limit.
  const body = {
    id: crypto.randomUUID(),
    ...drop,
    failure: failure && masked(failure),
    log: log && tailOf(log),
  };
  const answer = await ask<DropAnswer>(project, '/drops', { body, patienceMs: process.stderr.isTTY ? 0 : 70_000 });
  if (json) printJson(answer);
  else
    console.log(
      printable(answer.ignored ? `Ignored: ${answer.ignored}` : `Recorded the drop for ${answer.file ?? drop.branch}.`),
    );
}
