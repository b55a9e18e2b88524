import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { decoderFor } from '../../util/text.ts';

/** Far more than is sent, so that a secret is whole when it is looked for. */
const KEPT_BYTES = 16 * 1024;

/** The end of a log of any length. */
export class Tail {
  bytes: Buffer = Buffer.alloc(0);

  /** As UTF-8, whatever the file is in. */
  static ofFile(file: string): Buffer {
    const handle = openSync(file, 'r');
    const read = (length: number, position: number) => {
      const buffer = Buffer.alloc(length);
      return buffer.subarray(0, readSync(handle, buffer, 0, length, position));
    };
    try {
      const stats = statSync(file);
      // A pipe has been read to its end already.
      if (!stats.isFile()) return Buffer.alloc(0);
      return Buffer.from(decoderFor(read(2, 0)).decode(read(KEPT_BYTES, Math.max(stats.size - KEPT_BYTES, 0))));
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
