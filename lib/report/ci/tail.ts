import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { decoderFor } from '../../util/text.ts';

/** Far more than is sent, so that a secret is whole when it is looked for. */
const KEPT_BYTES = 16 * 1024;

/** The end of a log of any length. */
export class Tail {
  bytes: Buffer = Buffer.alloc(0);

  /** The last bytes of a file, as UTF-8 whatever the file is in. */
  static ofFile(file: string, bytes = KEPT_BYTES): Buffer {
    const handle = openSync(file, 'r');
    const read = (length: number, position: number) => {
      const buffer = Buffer.alloc(length);
      return buffer.subarray(0, readSync(handle, buffer, 0, length, position));
    };
    try {
      const start = Math.max(statSync(file).size - bytes, 0);
      return Buffer.from(decoderFor(read(2, 0)).decode(read(bytes, start)));
    } finally {
      closeSync(handle);
    }
  }

  get text(): string {
    return this.bytes.toString();
  }

  add(chunk: Uint8Array): void {
    this.bytes = Buffer.concat([this.bytes, chunk.subarray(-KEPT_BYTES)]).subarray(-KEPT_BYTES);
  }

  async *through(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      this.add(chunk);
      yield chunk;
    }
  }
}
