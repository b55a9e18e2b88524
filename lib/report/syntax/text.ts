const SAMPLE_LENGTH = 16 * 1024;

/** Windows PowerShell redirects output as UTF-16, whatever an XML declaration in it says. */
const ENCODINGS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Decodes as it reads. The first piece is long enough to tell the format by. */
export async function* decode(bytes: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): AsyncGenerator<string, void> {
  const decoderFor = (start: Buffer) => new TextDecoder(ENCODINGS[start.toString('hex', 0, 2)]);
  let start = Buffer.alloc(0);
  let decoder: ReturnType<typeof decoderFor> | undefined;
  for await (const chunk of bytes) {
    if (!decoder) {
      start = Buffer.concat([start, chunk]);
      if (start.length < SAMPLE_LENGTH) continue;
    }
    const piece = decoder ? chunk : start;
    decoder ??= decoderFor(start);
    yield decoder.decode(piece, { stream: true });
  }
  yield decoder ? decoder.decode() : decoderFor(start).decode(start);
}

/** A slice of a string keeps the whole piece of the report in memory. A copy does not. */
export const copyOf = (text: string): string => Buffer.from(text).toString();

/** What npm, pnpm and Yarn print around the output of a script. */
export const SCRIPT_BANNER = /^(?:> |\$ |yarn run v|Done in \d|\s*$)/;

export function withoutBanner(text: string): string {
  const lines = text.split('\n');
  const first = lines.findIndex((line) => !SCRIPT_BANNER.test(line));
  return first < 0 ? '' : lines.slice(first).join('\n');
}
