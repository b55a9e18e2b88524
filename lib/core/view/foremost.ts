import { compareText } from '../../util/text.ts';

/**
 * Of any number of items that come in no order, keeps those with the first keys, as far as they fit in `room` bytes.
 * They are kept as JSON, which takes a fraction of the memory that objects do.
 */
export class Foremost<T> {
  /** The first key that there was no room for. */
  firstLeftOut: string | undefined;
  readonly #kept: { key: string; json: Buffer }[] = [];
  readonly #room: number;
  readonly #keyOf: (item: T) => string;

  constructor(room: number, keyOf: (item: T) => string) {
    this.#room = room;
    this.#keyOf = keyOf;
  }

  add(items: T[]): void {
    for (const item of items) {
      const key = this.#keyOf(item);
      if (this.firstLeftOut === undefined || key < this.firstLeftOut)
        this.#kept.push({ key, json: Buffer.from(JSON.stringify(item)) });
    }
    this.#kept.sort((a, b) => compareText(a.key, b.key));
    let used = 0;
    const fitting = this.#kept.findIndex(({ json }) => {
      used += json.length;
      return used > this.#room;
    });
    if (fitting >= 0) this.firstLeftOut = this.#kept.splice(fitting)[0]?.key;
  }

  *[Symbol.iterator](): Generator<T> {
    for (const { json } of this.#kept) yield JSON.parse(json.toString());
  }
}
