import { memoized } from '../util.ts';
import type { Assertion } from './assertion.ts';

/** How much an assertion pins down. */
export const Strength = { nothing: 0, existence: 1, type: 2, truth: 3, part: 4, value: 5 } as const;

export const THROWS = /\b(?:throws?|thrown|raises|rejects|warns|panics)\b/;
export const BOUND = /\b(?:(?<lower>greater|above)|(?<upper>less|below))\b/;
const EXISTENCE =
  /\b(?:defined|exists?|anything|is some|present|called|either|in the document|visible|attached)$|^(?:ok|is ok|is err|err|error)$|\bleast\b(?! of)/;
/** Denied, these leave one outcome. */
const PRESENCE = /\b(?:defined|exists?|present|some|in the document)$/;
const TYPE = /\b(?:(?:instance|type)(?: of)?|isinstance|callable|hasattr)$|^(?:an?|any|some)$/;
const PART =
  /\b(?:contains?(?! exactly)|satisf\w+|containing|includes?|(?<!elements )match(?:es)?(?! (?:inline |file )?snapshot)|regexp?|like|greater|less|above|below|within|between|positive|negative|(?:starts|ends) with|(?:starts|ends)with|prefix|suffix|length|len|size|property|subset|partial|text content|in(?! delta| epsilon)|one of|any call|called (?:times|once)$)\b/;
const APPROXIMATE = /\b(?:close|isclose|allclose|almost|delta|epsilon|approx)/;
const WILDCARD =
  /\bexpect\.(?:any\w*|\w+Containing|stringMatching)\(|\bANY\b|\bmock\.Anything\b|\bat(?:Least|Most)\w*\(|\bany\w*\(\s*(?:\w+\.class)?\)/;
const ONLY_WILDCARD = /^(?:expect\.anything\(\)|(?:\w+\.)*ANY|expect\.\w+Containing\((?:\{\}|\[\]|"")\))$/;
const TYPE_ONLY = /^(?:typeof\b|(?:type|Array\.isArray|isinstance|expect\.any)\()/;
const TRUTH_ONLY = /^(?:Boolean\(|bool\(|!!)|\.is_(?:some|ok)\(\)$/;
const SIZE_ONLY = /^len\(|\.(?:length|call_count|callCount|size|size\(\)|len\(\))$/;
const ANY_ERROR =
  /^(?:None|Error|(?:Base)?Exception|(?:Runtime)?Exception\.class|Throwable\.class|\([\w.]+,[\w.,\s]+\))$/;
const ANY_TEXT = /^(?:match=)?r?(?:["'`]{2}|["'/]\^?(?:\.[*+]?|\(\?:\))\$?["'/]s?)$/;
const NAMED_TOLERANCE = /\b(?:(?:abs|rel|[ar]tol|abs_tol|rel_tol|delta|epsilon) ?= ?|(?:within|offset)\()([\d.e-]+)/g;
const IS_CODE = /^(?:async\b|lambda\b|function\b|\(\) ?[=-]>)/;

/** `abs(a - b) < tolerance` */
const isDistance = (verb: string, [subject = '']: string[]) => verb.includes('less') && /\babs\(/i.test(subject);

/** How far from the expected number the claim lets the result be, if it says. */
export const toleranceOf = memoized(({ verb, snippets }: Assertion): number | undefined => {
  const texts = snippets.map(({ code }) => code);
  const all = texts.join(', ');
  const third = texts.length > 2 ? Number.parseFloat(texts[2] ?? '') : Number.NaN;
  const named = [...all.matchAll(NAMED_TOLERANCE)];
  const places = /\bplaces ?= ?(-?\d+)/.exec(all)?.[1];
  if (isDistance(verb, texts)) return Number.parseFloat(texts[1] ?? '') || undefined;
  if (!APPROXIMATE.test(verb) && !/\bapprox\(/.test(all)) return verb === 'equals' && third >= 0 ? third : undefined;
  if (named.length) return Math.max(...named.slice(0, 9).map(([, number]) => Number(number)));
  if (places) return 10 ** -Number(places);
  // Jest counts digits where Chai, whose matcher has the same name, gives a distance.
  if (verb === 'close' && Number.isNaN(third)) return 0.005;
  if (Number.isNaN(third)) return 1e-6;
  return verb.includes('almost') || (verb === 'close' && Number.isInteger(third)) ? 10 ** -third / 2 : third;
});

export const strengthOf = memoized(({ verb, negated, snippets }: Assertion): number => {
  const [codes, texts] = [snippets.map(({ code }) => code), snippets.map(({ text }) => text)];
  const some = (pattern: RegExp) => codes.some((code) => pattern.test(code));
  if (verb === 'pass') return Strength.nothing;
  if (verb.startsWith('helper')) return Strength.value;
  if (THROWS.test(verb)) {
    const all = /^(?:throw\b|rejects )/.test(verb) ? texts.slice(1) : texts;
    // Python's `raises` may take the function to call, and its arguments, after the error.
    const given = verb === 'raises' ? all.filter((text, index) => index === 0 || text.startsWith('match')) : all;
    const details = given.filter((text) => !IS_CODE.test(text) && !ANY_ERROR.test(text) && !ANY_TEXT.test(text)).length;
    if (negated || details === 0) return Strength.existence;
    return details > 1 || verb.includes('message') ? Strength.value : Strength.part;
  }
  if ((some(TYPE_ONLY) && !EXISTENCE.test(verb)) || TYPE.test(verb)) return Strength.type;
  // `a[0] == x and a[1] == y`, or the other way round.
  if (verb === 'either' && new Set(codes.join().match(/\[\d+\]/g)).size > 1) return Strength.part;
  if (verb === '' || verb === 'truthy' || some(TRUTH_ONLY)) return Strength.truth;
  if (negated && PRESENCE.test(verb)) return Strength.value;
  if (negated) return /\b(?:called|call)\b/.test(verb) ? Strength.part : Strength.existence;
  if (EXISTENCE.test(verb) || some(ONLY_WILDCARD) || (verb === 'and' && some(/\.(?:exists|isNotEmpty)\(\)$/)))
    return Strength.existence;
  if (isDistance(verb, codes)) return Strength.value;
  if (texts.some((text) => text[0] === '/' && ANY_TEXT.test(text))) return Strength.existence;
  // A snapshot that is not written out yet records whatever the code does.
  if (verb.endsWith('snapshot') && codes.length < 2) return Strength.part;
  if (PART.test(verb)) {
    const acceptsAll =
      texts.some((text) => ANY_TEXT.test(text) || /^(?:\{\}|_)$|\(["']{2}\)$/.test(text)) ||
      (verb.includes('greater') && /^(?:0|-1|-Infinity)$/.test(codes[1] ?? ''));
    return acceptsAll ? Strength.existence : Strength.part;
  }
  return some(WILDCARD) || some(SIZE_ONLY) ? Strength.part : Strength.value;
});

/** Whether an assertion pins down a value or a part of one, or calls a function that may do so. */
export const isFirm = (assertion: Assertion): boolean =>
  strengthOf(assertion) >= Strength.part ||
  (assertion.verb === '' && /\b(?!bool|Boolean|len)\w+ \( (?!\))/.test(assertion.subject));
