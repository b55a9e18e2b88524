import { diffArrays } from 'diff';
import type { Failure } from '../../protocol/failure.ts';
import { groupBy, tally } from '../../util/lists.ts';
import { sha1 } from '../../util/text.ts';
import { keyOf } from './identity.ts';
import { hashOf } from './whose-fault.ts';
import { wordingOf } from './wording.ts';

// The fine level of identity: to be excused, a failure must match in whatever has stayed the same on the default branch.

/**
 * The words of a message, with spaces between them. A number starts with "=", and any other word with ".". Where reports
 * have differed, "#" stands for any number and "*" for any words. A message that was cut short ends in "*".
 */
export type Detail = string;

/** One detail for each copy of a failure, by the hash of its key. */
export type Details = Map<string, Detail[]>;

type DetailOf = (failure: Failure) => Detail;

const WORD = /-?\d+(?:\.\d+)?|[\p{L}_]+|\S/gu;
const MAX_WORDS = 400;

const isNumber = (word = ''): boolean => word[0] === '=' || word === '#';

function detailWith(failure: Failure, spell: (word: string) => string): Detail {
  const { text, cut } = wordingOf(failure);
  const all = text.match(WORD) ?? [];
  const words = all.slice(0, MAX_WORDS).map((word) => (/\d/.test(word) ? '=' : '.') + spell(word));
  return (cut || all.length > MAX_WORDS ? [...words, '*'] : words).join(' ');
}

const detailOf: DetailOf = (failure) => detailWith(failure, (word) => word);

/** For a file that strangers can read. The key, which is not stored, is the salt. */
export const hashedDetailOf: DetailOf = (failure) => {
  const salt = sha1(`salt ${keyOf(failure)}`);
  return detailWith(failure, (word) => sha1(salt + word).slice(0, 5));
};

export const detailsOf = (failures: Failure[], detail = detailOf): Details =>
  new Map([...groupBy(failures, hashOf)].map(([hash, copies]) => [hash, copies.map(detail)]));

/** Matches as a glob does: on a mismatch, the last "*" takes one more word. */
function fits(known: Detail, detail: Detail): boolean {
  const [pattern, words] = [known.split(' '), detail.split(' ')];
  let [at, wordAt] = [0, 0];
  let star: { at: number; wordAt: number } | undefined;
  while (wordAt < words.length) {
    const [wanted, word] = [pattern[at], words[wordAt]];
    if (word === '*') return true;
    if (wanted === '*') star = { at: ++at, wordAt };
    else if (wanted === word || (wanted === '#' && isNumber(word))) [at, wordAt] = [at + 1, wordAt + 1];
    else if (star) [at, wordAt] = [star.at, ++star.wordAt];
    else return false;
  }
  return pattern.slice(at).every((wanted) => wanted === '*');
}

/** Gives each detail a known one that it fits, and none of those twice. */
function pairUp(known: Detail[], details: Detail[]): { partners: (Detail | undefined)[]; unused: Detail[] } {
  const left = tally(known);
  const take = (one: Detail | undefined) => {
    const copies = one === undefined ? 0 : (left.get(one) ?? 0);
    if (one === undefined || !copies) return undefined;
    left.set(one, copies - 1);
    return one;
  };
  const exact = details.map(take);
  const loose = [...left.keys()].filter((one) => /(?:^| )[#*]/.test(one));
  const partners = details.map((detail, index) => {
    const candidates = detail.endsWith(' *') ? [...left.keys()] : loose;
    return exact[index] ?? take(candidates.find((one) => left.get(one) && fits(one, detail)));
  });
  return { partners, unused: [...left].flatMap(([one, copies]) => Array<Detail>(copies).fill(one)) };
}

/** What two details have in common. */
function merged(known: Detail, detail: Detail): Detail {
  const words: string[] = [];
  let gap: string[][] = [];
  const end = { value: [], added: false, removed: false };
  for (const { value, added, removed } of [...diffArrays(known.split(' '), detail.split(' ')), end]) {
    if (added || removed) gap.push(value);
    else {
      const onlyNumbers = gap.length === 2 && gap[0]?.length === gap[1]?.length && gap.flat().every(isNumber);
      words.push(...(onlyNumbers ? (gap[0] ?? []).map(() => '#') : gap.length ? ['*'] : []), ...value);
      gap = [];
    }
  }
  return words.join(' ');
}

/** The failures of the default branch's next report, each with what has stayed the same in it since `earlier`. */
export function learn(earlier: Details, report: Details): Details {
  const learnt = (hash: string, details: Detail[]) => {
    const { partners, unused } = pairUp(earlier.get(hash) ?? [], details);
    return details.map((detail, index) => {
      const changed = partners[index] === undefined ? unused.pop() : undefined;
      return partners[index] ?? (changed === undefined ? detail : merged(changed, detail));
    });
  };
  return new Map([...report].map(([hash, details]) => [hash, learnt(hash, details)]));
}

/** Those of a branch's failures that share their key with one of the default branch's, but say something else. */
export function changedAmong<F extends Failure>(failures: F[], views: Details[], detail = detailOf): Set<F> {
  const changed = new Set<F>();
  for (const [hash, copies] of groupBy(failures, hashOf)) {
    const known = views.flatMap((view) => (view.has(hash) ? [view.get(hash) ?? []] : []));
    const details = known.length ? copies.map(detail) : [];
    const pairings = known.map((one) => pairUp(one, details).partners);
    for (const [index, copy] of known.length ? copies.entries() : [])
      if (pairings.every((partners) => partners[index] === undefined)) changed.add(copy);
  }
  return changed;
}
