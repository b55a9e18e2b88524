import { pathToFileURL } from 'node:url';
import { redactor } from '../util/secrets.ts';
import { clip, withoutColour } from '../util/text.ts';
import { copyOf } from './syntax/text.ts';

export interface Tidier {
  name(text: string | undefined): string | undefined;
  message(text: string | undefined): string | undefined;
  /** Keeps the end, where a log says what went wrong. */
  log(text: string): string;
}

const MAX_NAME_LENGTH = 1000;
const MAX_MESSAGE_LENGTH = 1000;
const MAX_LOG_LENGTH = 1300;

/** Redaction looks this far past the cut, so that no secret survives by being cut in two. */
const MARGIN = 4000;

const FOREIGN_FRAME = /^\s*(?:at |❯ )?.{0,300}?(?:node_modules[\\/]|node:internal\/)/;
const FRAME = /^\s+(?:at|❯) /;

/** A first line such as `expect(received).toBe(expected)` fits any failure, so the next lines are joined to it. */
const ANNOUNCEMENT = /(?::|^(?:\w*Error: )?(?:expect|assert\.\w+)\(.*\)(?: \/\/ .*)?|^Assert\.\w+\(\) Failure.*)$/;
const MAX_LINES_ANNOUNCED = 8;
const END_OF_DETAILS = /^(?:at |❯ |>? ?\d+ \||note: run with|stack backtrace|Call log|Require stack|Error Trace)|:\d+$/;

/** Makes a report's text fit to leave the job: plain, short, free of secrets, and the same in any checkout. */
export function tidier(repository: string, env: NodeJS.ProcessEnv): Tidier {
  const redact = redactor(env);
  const checkout = [pathToFileURL(repository).href, repository].map((prefix) => prefix.replace(/\W/g, '\\$&'));
  const inCheckout = new RegExp(`(?<![\\w./-])(?:${checkout.join('|')})[\\\\/]`, 'g');
  const plain = (text: string) =>
    withoutColour(text.replaceAll('#x1B[', '\u001b['))
      .replace(/\r\n?/g, '\n')
      .replace(/[^\P{Cc}\n\t]/gu, '')
      .replace(inCheckout, '');
  // JSON can hold half of a surrogate pair, which is not valid text.
  const copy = (text: string) => copyOf(text).toWellFormed() || undefined;
  return {
    name: (text = '') =>
      copy(clip(redact.name(plain(text.slice(0, MAX_NAME_LENGTH + MARGIN))).trim(), MAX_NAME_LENGTH)),
    log(text) {
      const safe = redact.message(plain(text)).trim();
      return copyOf(
        safe.length > MAX_LOG_LENGTH ? safe.slice(-MAX_LOG_LENGTH).replace(/^.*\n/, '') : safe,
      ).toWellFormed();
    },
    message(text = '') {
      const safe = redact.message(plain(withErrorEarly(text.trimStart()).slice(0, MAX_MESSAGE_LENGTH + MARGIN)));
      const [first = '', ...rest] = safe.trim().split('\n');
      const lines = rest.filter((line) => !(FRAME.test(line) && FOREIGN_FRAME.test(line)));
      return copy(clip(withHeadline(first.trimEnd(), lines), MAX_MESSAGE_LENGTH));
    },
  };
}

/** Python names the error under its frames, where a cut would take it. The middle goes instead. */
function withErrorEarly(text: string): string {
  if (text.length < MAX_MESSAGE_LENGTH || !text.startsWith('Traceback (')) return text;
  const lines = text.trimEnd().split('\n');
  const error = lines.findLastIndex((line) => line.startsWith('  File "'));
  return error > MAX_LINES_ANNOUNCED
    ? lines.toSpliced(MAX_LINES_ANNOUNCED + 1, error - MAX_LINES_ANNOUNCED - 1).join('\n')
    : text;
}

function withHeadline(first: string, rest: string[]): string {
  const headline = [first];
  let taken = 0;
  if (ANNOUNCEMENT.test(first.slice(0, 300))) {
    for (const line of rest.map((text) => text.trim())) {
      if (END_OF_DETAILS.test(line) || headline.length > MAX_LINES_ANNOUNCED) break;
      if (line) headline.push(line);
      taken++;
    }
  }
  return [headline.join(' '), ...rest.slice(taken)].join('\n');
}
