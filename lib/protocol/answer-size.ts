/** A Lambda may answer with 6 MB, which includes its headers. */
export const MAX_ANSWER_BYTES = 5_500_000;

/** What a text takes up in a Lambda's answer, where the body is a string inside JSON. */
export const bytesInAnswer = (text: string): number => Buffer.byteLength(JSON.stringify(text));

/** Hands out the room in one answer. */
export class Room {
  #left: number;

  constructor(bytes = MAX_ANSWER_BYTES) {
    this.#left = bytes;
  }

  /** Once one value has not fitted, no other does, so what was taken of a list is its beginning. */
  take(value: object): boolean {
    if (this.#left >= 0) this.#left -= bytesInAnswer(JSON.stringify(value));
    return this.#left >= 0;
  }
}
