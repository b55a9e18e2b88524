import { StringDecoder } from 'node:string_decoder';
import { decoderFor } from '../../util/text.ts';

const SAMPLE_LENGTH = 16 * 1024;

type Bytes = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Decodes a chunk, or with none, what is left. On UTF-8, StringDecoder is several times the speed of TextDecoder. */
function streamDecoder(start: Buffer): (chunk?: Uint8Array) => string {
  const [general, utf8] = [decoderFor(start), new StringDecoder()];
  if (general.encoding !== 'utf-8') return (chunk) => general.decode(chunk, { stream: Boolean(chunk) });
  return (chunk) => (chunk ? utf8.write(chunk) : utf8.end());
}

async function* decode(bytes: Bytes): AsyncGenerator<string, void> {
  let start = Buffer.alloc(0);
  let decoded: ReturnType<typeof streamDecoder> | undefined;
  for await (const chunk of bytes) {
    if (decoded) yield decoded(chunk);
    else {
      start = Buffer.concat([start, chunk]);
      if (start.length < SAMPLE_LENGTH) continue;
      decoded = streamDecoder(start);
      yield decoded(start).replace(/^\ufeff/, '');
    }
  }
  yield decoded ? decoded() : decoderFor(start).decode(start);
}

/** A report's text, piece by piece. The first piece is long enough to tell the format by. */
export class Text {
  readonly #pieces: AsyncGenerator<string, void>;
  #putBack = '';

  constructor(bytes: Bytes) {
    this.#pieces = decode(bytes);
  }

  /** Gives undefined at the end. */
  async next(): Promise<string | undefined> {
    const piece = this.#putBack;
    this.#putBack = '';
    return piece || ((await this.#pieces.next()).value ?? undefined);
  }

  /** Leaves what one reader does not want to the next. */
  putBack(text: string): void {
    this.#putBack = text + this.#putBack;
  }

  async close(): Promise<void> {
    await this.#pieces.return();
  }
}

/** In V8 a slice keeps its whole source string in memory. Joining and cutting again forces a real copy. */
export const copyOf = (text: string): string => ` ${text}`.slice(1);

/** What npm, pnpm and Yarn print around the output of a script. */
export const SCRIPT_BANNER = /^(?:> |\$ |yarn run v|Done in \d|\s*$)/;
