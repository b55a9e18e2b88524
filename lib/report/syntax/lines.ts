import { withoutColour } from '../../util/text.ts';
import { Damaged, type Format } from '../format.ts';

export interface LineReader {
  line(text: string): void;
  end?(): void;
}

/** It is recognised by any line that it claims, since logs start with all sorts of things. */
export type LineFormat = Format<string, LineReader> & { jsonLines?: true };

const MAX_LINE_LENGTH = 64 * 2 ** 20;

export const plainLine = (line: string): string => (line.includes('\u001b') ? withoutColour(line) : line).trimEnd();

export async function eachLine(text: AsyncIterable<string>, take: (line: string) => void): Promise<void> {
  // A progress bar ends its lines with a carriage return alone.
  const takeAll = (line: string) => {
    for (const part of line.includes('\r') ? line.trimEnd().split('\r') : [line]) take(plainLine(part));
  };
  let unfinished = '';
  for await (const piece of text) {
    const lines = piece.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    if (unfinished.length > MAX_LINE_LENGTH) throw new Damaged('has a line of over 64 MB');
    for (const line of lines) takeAll(line);
  }
  if (unfinished) takeAll(unfinished);
}
