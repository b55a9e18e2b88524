import { isSame } from '../../../../core/decision.ts';
import { isSafeFor } from '../safe-texts.ts';
import { type Call, shapeOf } from './novelty.ts';
import { type Group, heldBy, isKeyed, itemsOf, kindOf, partsOf, type Value } from './values.ts';

/** A number may be a size, so it stays below this, or below ten times the largest that the tests use. */
const MIN_LIMIT = 1000;
/** A large one may also leap so far that asking for that much memory fails at once. */
const LARGE = 100_000;
const TOO_LARGE_FOR_A_SIZE = 2 ** 41;
/** How much longer one change may make a text or a list, and all the changes of a round its JSON. */
const MAX_GROWTH = 100;
const MAX_ADDED_CHARACTERS = 1000;
const TOKEN = /\d+|\p{L}+|./gsu;
const CHARACTER = /./gsu;
/** Groups whose items may change, but not their count or order. */
const FIXED = ['arguments', 'tuple', 'pair'];

const mapItems = (value: Value, change: (item: Value) => Value[]): Value =>
  itemsOf(value).length ? [(value as Group)[0], ...itemsOf(value).flatMap(change)] : value;

/** Puts `to` in the place of `text` at any depth. As a `twin`, it only comes in as a second key beside it. */
function replaced(value: Value, text: Value, to: Value, twin: boolean): Value {
  if (value === text && !twin) return to;
  return mapItems(value, (item) => {
    const [key = null, held = null] = itemsOf(item);
    if (kindOf(value) === 'arguments') return [['pair', key, replaced(held, text, to, twin)]];
    return twin && isKeyed(value) && key === text ? [['pair', to, held], item] : [replaced(item, text, to, twin)];
  });
}

/** A list in a list, or an object in an object, may be a tree. The branch then becomes a copy of its parent. */
const deeper = (value: Value): Value =>
  mapItems(value, (item) => {
    const isBranch = kindOf(heldBy(item)) === kindOf(value) && !FIXED.includes(kindOf(value));
    return [isBranch ? (isKeyed(value) ? ['pair', itemsOf(item)[0] ?? null, value] : value) : deeper(item)];
  });

/** Makes small random changes to the arguments of calls. The same examples always give the same changes. */
export class Mutator {
  private seed = 1;
  private readonly numbers: number[];
  private readonly texts: string[];
  private readonly thresholds: number[];
  private readonly words: string[];
  private readonly limit: number;

  /** `examples` are calls that tests make. `constants` are values that mean something to the code. */
  constructor(examples: Call[], constants: string[]) {
    const parts = examples.flatMap(({ args }) => itemsOf(args).map(heldBy).flatMap(partsOf));
    this.numbers = parts.filter((part) => typeof part === 'number');
    this.texts = parts.filter((part) => typeof part === 'string');
    this.limit = this.numbers.reduce((most, number) => Math.max(most, 10 * Math.abs(number)), MIN_LIMIT);
    this.thresholds = constants.map(Number).filter((number) => number > 1 && number <= this.limit);
    this.words = constants.filter((text) => /^[^\d\\]{1,12}$/.test(text));
  }

  /** Those of `calls` that one or more changes have given other arguments. */
  vary(calls: Call[]): Call[] {
    let all: Value = ['tuple', ...calls.map(({ args }) => args)];
    const maxLength = JSON.stringify(all).length + MAX_ADDED_CHARACTERS;
    do {
      const next: Value = this.below(5) ? this.somewhere(all) : this.everywhere(all);
      if (JSON.stringify(next).length <= maxLength) all = next;
    } while (this.below(5) < 3);
    const varied = itemsOf(all);
    return calls.flatMap((call, at) => (isSame(call.args, varied[at]) ? [] : { ...call, args: varied[at] ?? null }));
  }

  /** Changes one part of `value`, at any depth. */
  private somewhere(value: Value): Value {
    const items = itemsOf(value);
    if (!items.length || (!FIXED.includes(kindOf(value)) && !this.below(3))) return this.changed(value);
    const at = kindOf(value) === 'pair' ? 1 : this.below(items.length);
    return (value as Group).with(at + 1, this.somewhere(items[at] ?? null)) as Group;
  }

  /** Changes all the calls in the same way, so that a key which one of them sets is still the key that another reads. */
  private everywhere(value: Value): Value {
    const text = this.pick(
      partsOf(value).filter((part) => this.texts.includes(part as string)),
      null,
    );
    return text === null || !this.below(5) ? deeper(value) : replaced(value, text, this.changed(text), !this.below(2));
  }

  private changed(value: Value): Value {
    if (typeof value === 'string') return this.text(value);
    // Code that takes 0 for a missing option does the same to `false`.
    if (typeof value === 'number')
      return !value && this.numbers.includes(0) && !this.below(8) ? false : this.number(value);
    if (typeof value === 'boolean') return !value;
    if (!value || !itemsOf(value).length) return value;
    const another = (item: Value): Value =>
      isKeyed(value) ? ['pair', this.changed(itemsOf(item)[0] ?? null), heldBy(item)] : this.somewhere(item);
    return [value[0], ...this.sequence(itemsOf(value), another)];
  }

  private number(old: number): number {
    const decimals = Math.min(6, String(old).split('.')[1]?.length ?? 0);
    const [unit, size] = [10 ** -decimals, Math.abs(old)];
    if (size >= LARGE && size < TOO_LARGE_FOR_A_SIZE && !this.below(10))
      return Math.sign(old) * (TOO_LARGE_FOR_A_SIZE + this.below(TOO_LARGE_FOR_A_SIZE));
    const nudge = () => unit * (this.below(3) - 1);
    const threshold = () => this.pick(this.thresholds, 10);
    const next = this.oneOf(
      () => size + unit * (this.below(7) - 3),
      () => unit * this.below((2 * size) / unit + 3),
      () => unit * this.below(size / unit),
      () => this.limit ** (this.below(1000) / 1000),
      () => this.below(this.limit),
      () => Math.abs(this.pick(this.numbers, old)) + nudge(),
      () => threshold() * (1 + this.below(2) * this.below(8)) + nudge(),
      () => size + threshold() * (this.below(5) - 2),
    );
    const sign = (old < 0 ? -1 : 1) * (this.below(12) ? 1 : -1);
    return Math.abs(next) > this.limit ? old : Number((sign * next).toFixed(decimals));
  }

  private text(old: string): string {
    const alike = (pattern: RegExp) => (piece: string) => {
      const pieces = this.pick(this.below(4) ? this.texts : this.words, old).match(pattern) ?? [];
      return this.pick(
        pieces.filter((one) => shapeOf(one) === shapeOf(piece)),
        piece,
      );
    };
    const token = (piece: string) =>
      /^\d{1,6}$/.test(piece)
        ? String(Math.abs(this.number(Number(piece)))).padStart(piece.startsWith('0') ? piece.length : 0, '0')
        : alike(TOKEN)(piece);
    const tokens: string[] = old.match(TOKEN) ?? [];
    const at = this.below(tokens.length);
    const separator = this.pick(old.match(/[^\p{L}\p{N}]/gu) ?? [], '');
    const part = separator ? (one: string) => this.text(one) : alike(CHARACTER);
    const mark = () => this.pick(this.pick([...this.texts, ...this.words], old).match(/[^\p{L}\p{N}]/gu) ?? [], '');
    const next = this.oneOf(
      () => (this.below(2) ? this.pick(this.texts, old) : alike(/.+/gs)(old)),
      () => tokens.toSpliced(at, 1, token(tokens[at] ?? '')).join(''),
      () => tokens.map((one) => (this.below(2) ? token(one) : one)).join(''),
      () => tokens.toSpliced(at, this.below(2), mark()).join(''),
      () => this.sequence(tokens, token).join(''),
      () => this.sequence([...old], alike(CHARACTER)).join(''),
      () => this.sequence(old.split(separator), part).join(separator),
    );
    // A number in a text may be a size too, unless it is as long as an id.
    const digitsIn = (text: string) => Math.max(4, ...(text.match(/\d+/g) ?? []).map(({ length }) => length));
    const staysSmall = next.length <= old.length + MAX_GROWTH && (digitsIn(next) <= digitsIn(old) || digitsIn(old) > 9);
    return staysSmall && isSafeFor(old, next) ? next : old;
  }

  /** Repeats, drops, moves or replaces a stretch. `another` makes an item that is like the one it is given. */
  private sequence<T>(items: T[], another: (item: T) => T): T[] {
    const from = this.below(items.length);
    const count = this.below(2) ? 1 : 1 + this.below(items.length - from);
    const [stretch, rest] = [items.slice(from, from + count), items.toSpliced(from, count)];
    const upToThreshold = () => {
      const length = Math.min(MAX_GROWTH, this.pick(this.thresholds, 8) + this.below(3) - 1);
      return Array.from({ length }, (_, at) => items[at] ?? another(items[at % items.length] as T));
    };
    return this.oneOf(
      () => items.toSpliced(from, 0, ...stretch),
      () => items.toSpliced(from, 0, ...stretch.map(another)),
      () => [...items, ...stretch.map(another)],
      () => items.toSpliced(from, count, ...stretch.map(another)),
      () => rest.toSpliced(this.below(rest.length + 1), 0, ...stretch),
      () => rest,
      () => (items.length && !this.below(3) ? upToThreshold() : items.toReversed()),
    );
  }

  /** Park and Miller's generator. */
  private below(count: number): number {
    this.seed = (this.seed * 48271) % 0x7fffffff;
    return Math.floor((this.seed / 0x7fffffff) * count);
  }

  private pick<T>(items: T[], otherwise: T): T {
    return items[this.below(items.length)] ?? otherwise;
  }

  private oneOf<T>(...ways: [() => T, ...(() => T)[]]): T {
    return this.pick(ways, ways[0])();
  }
}
