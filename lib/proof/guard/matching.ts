import { groupBy } from '../../util/lists.ts';
import { type Piece, wordsOf } from './syntax/source.ts';

export const countShared = (some: Set<string>, others: Set<string>) =>
  [...some].filter((word) => others.has(word)).length;

/** From 0 for nothing in common to 1 for the same words. */
export const likeness = (a: Set<string>, b: Set<string>): number => (2 * countShared(a, b)) / (a.size + b.size || 1);

/** Edits keep their order, so a match is sought only this far ahead. That keeps a huge rewrite linear. */
export const LOOKAHEAD = 50;

export const alike = (a: Piece, b: Piece) => likeness(wordsOf(a), wordsOf(b));
/** `choices` is how many candidates there are. A lone one needs no ranking. */
export const mostAlike = (a: Piece, b: Piece, choices: number) => (choices > 1 ? 1 + alike(a, b) : 1);

/** Pairs what a change lost with what it gained, in passes from the surest to the loosest. */
export class Matching<T> {
  readonly pairs: [before: T, after: T][] = [];
  readonly lost: Set<T>;
  readonly gained: Set<T>;

  constructor(before: Iterable<T>, after: Iterable<T>) {
    this.lost = new Set(before);
    this.gained = new Set(after);
  }

  /** Pairs items with equal keys: in order or, given `score`, each with its best match that is not 0 or false. */
  by(keyOf: (item: T) => string, score?: (before: T, after: T, choices: number) => number | boolean): this {
    if (this.lost.size === 0 || this.gained.size === 0) return this;
    const candidates = groupBy([...this.gained].reverse(), keyOf);
    for (const before of this.lost) {
      const group = candidates.get(keyOf(before));
      if (!group) continue;
      const scores = score ? group.slice(-LOOKAHEAD).map((after) => +score(before, after, group.length)) : [1];
      const best = Math.max(0, ...scores);
      const [after] = best > 0 ? group.splice(scores.lastIndexOf(best) - scores.length, 1) : [];
      if (after === undefined) continue;
      this.pairs.push([before, after]);
      this.lost.delete(before);
      this.gained.delete(after);
    }
    return this;
  }
}

/** The lines of `text` that `other` lacks, whatever their indentation. */
export function linesOnlyIn(text = '', other = '') {
  const known = new Set(other.split('\n').map((row) => row.trim()));
  return text.split('\n').flatMap((row, index) => (known.has(row.trim()) ? [] : { line: index + 1, text: row.trim() }));
}
