import { withoutColour } from '../../util/text.ts';
import { Damaged, type Format } from '../format.ts';
import type { Text } from './text.ts';

export interface LineReader {
  /** Returns false for a line that is not of its format, and so may be another tool's. */
  line(text: string): boolean;
  end(): void;
}

/** It is recognised by any line that it claims, since logs start with all sorts of things. */
export type LineFormat = Format<string, LineReader>;

const MAX_LINE_LENGTH = 64 * 2 ** 20;
/** How much of a line, and of those after it, `stopAt` is shown. */
const LOOKAHEAD = 600;

const plainLine = (line: string): string => (line.includes('\u001b') ? withoutColour(line) : line).trimEnd();

/** Reads lines up to the end of the text, or up to one that `stopAt` chooses by how it starts. Returns which. */
export async function readLines(
  text: Text,
  take: (line: string) => void,
  stopAt: (start: string) => boolean = () => false,
): Promise<'ended' | 'stopped'> {
  let unread = '';
  for (let ended = false; !ended; ) {
    const piece = await text.next();
    ended = piece === undefined;
    const checked = unread.length > LOOKAHEAD;
    unread += piece ?? '\n';
    if (unread.length > MAX_LINE_LENGTH) throw new Damaged('has a line of over 64 MB');
    if (checked && piece?.includes('\n') === false) continue;
    let at = 0;
    while (at < unread.length && (ended || unread.length - at > LOOKAHEAD)) {
      if (stopAt(unread.slice(at, at + LOOKAHEAD))) {
        text.putBack(unread.slice(at));
        return 'stopped';
      }
      const end = unread.indexOf('\n', at);
      if (end < 0) break;
      const line = unread.slice(at, end);
      // A progress bar ends its lines with a carriage return alone.
      for (const part of line.includes('\r') ? line.trimEnd().split('\r') : [line]) take(plainLine(part));
      at = end + 1;
    }
    unread = unread.slice(at);
  }
  return 'ended';
}
