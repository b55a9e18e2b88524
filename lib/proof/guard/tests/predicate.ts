import { matchAt, type Span } from '../syntax/lexer.ts';
import type { Source } from '../syntax/source.ts';

/** An assertion in a form common to all libraries: `expect(a).not.toBe(b)` and `assert a != b` come out alike. */
export interface Predicate {
  /** The words of the matcher in lower case, such as `to be close to`. Empty for a bare truth. */
  verb: string;
  negated: boolean;
  operands: Span[];
}

/** The code must not get this far. */
export const FAILS: Predicate = { verb: 'fail', negated: true, operands: [] };

const LINK = /\s*(?:\??\.|::)\s*(?!expect\b|andExpect\b|should\b)(\w+)|!?\s*(?:<[^()\n]{0,200}>)?\(|!\s*\{/y;
const NAME = /\.?(\w+)/y;
const FILLER =
  /^(?:t|s|self|suite|pytest|assert|debug|prop|require|expect|unwrap|soft|that|to|be|is|should|have|has|been|qt|f)$/;
const NEGATION = /^(?:not|ne|never|false|falsy)$/;
const OPERATORS: [RegExp, verb: string, negated: boolean][] = [
  [/!==?|\bis not\b/g, 'equal', true],
  [/===?|\bis\b/g, 'equal', false],
  [/\bnot in\b/g, 'contains', true],
  [/\binstanceof\b/g, 'instance', false],
  [/\bin\b/g, 'contains', false],
  [/ >=? /g, 'greater', false],
  [/ <=? /g, 'less', false],
];

/** Go's `errors.Is` compares errors, and `errors.As` looks for one of a type. */
const wordsOf = (name: string) =>
  /^(?:Error)?[IA]s$/.test(name)
    ? [name.endsWith('Is') ? 'equal' : 'contains']
    : name
        .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
        .toLowerCase()
        .split('_');

/** Reads `a.b(c).d(e)` as its names and the arguments of each call. */
export function readChain(source: Source, start: number) {
  const first = matchAt(NAME, source.code, start);
  const chain = { names: [first?.[1] ?? ''], calls: [] as Span[][], end: start + (first?.[0].length ?? 0) };
  for (let link = matchAt(LINK, source.code, chain.end); link; link = matchAt(LINK, source.code, chain.end)) {
    chain.end += link[0].length;
    if (link[1]) {
      chain.names.push(link[1]);
    } else {
      const inside = source.inside(chain.end - 1);
      chain.calls.push(source.split(inside));
      chain.end = inside.end + 1;
    }
  }
  return chain;
}

/** What a condition claims. `a and b` is two claims, so that dropping either shows. */
export function claimsOfCondition(source: Source, whole: Span, negated: boolean, depth = 0): Predicate[] {
  const span = source.trim(whole);
  const claim = (verb: string, operands = [span], flip = false) => [{ verb, operands, negated: negated !== flip }];
  const within = (part: Span, flip = false) => claimsOfCondition(source, part, negated !== flip, depth + 1);
  if (depth > 20) return claim('');
  if (depth === 0 && !negated && /^false$/i.test(source.codeOf(span))) return [FAILS];

  for (const [operator, isAnd] of [
    [/\|\||\bor\b/g, false],
    [/&&|\band\b/g, true],
  ] as const) {
    const parts = source.split(span, operator);
    if (parts.length < 2) continue;
    if (isAnd !== negated) return parts.flatMap((part) => within(part));
    const always = parts.some((part) => (negated ? /^false$/i : /^(?:true|1)$/i).test(source.codeOf(part)));
    return [{ verb: always ? 'pass' : 'either', operands: parts, negated: false }];
  }
  if (source.code[span.start] === '(' && source.closers.get(span.start) === span.end - 1) {
    // A tuple is always true.
    return source.split(source.inside(span.start)).length > 1 ? claim('pass') : within(source.inside(span.start));
  }
  if (source.code.startsWith('not ', span.start)) return within({ ...span, start: span.start + 4 }, true);
  for (const [operator, verb, flip] of OPERATORS) {
    const sides = source.split(span, operator);
    if (sides.length < 2) continue;
    if (verb === 'greater' || verb === 'less')
      return [{ verb: (verb === 'less') === negated ? 'greater' : 'less', operands: sides, negated: false }];
    return claim(verb, sides, flip);
  }
  if (source.code[span.start] === '!') return within({ ...span, start: span.start + 1 }, true);
  // A pattern without wildcards is as exact as `==`.
  if (/^matches!(?!.*(?:\b_\b|\.\.|\|))/s.test(source.codeOf(span))) return claim('equal');
  const predicate = /(\w{1,80})!?\( *\)$/.exec(source.outline(span).replace(/ {2,}/g, ' '))?.[1] ?? '';
  const known =
    /^(?:\w*equals?|eq|is_?(?:instance|close|some|ok|err|present)|allclose|contains\w*|includes|(?:starts|ends)_?with|has(?:prefix|suffix|attr)|matches|callable|any|some|is|as)$/i;
  return claim(known.test(predicate) ? wordsOf(predicate).join(' ') : '');
}

/** `expect(a)` with no matcher, supertest's `.expect(200)`, and Hamcrest's `assertThat(a, not(empty()))`. */
function claimOfLoneCall(source: Source, operands: Span[]): Predicate {
  const [subject, matcher] = operands;
  if (!matcher)
    return { verb: subject && /^[\d"{]/.test(source.codeOf(subject)) ? 'status' : 'pass', operands, negated: false };
  const words =
    source
      .codeOf(matcher)
      .match(/\b\w+(?=\()/g)
      ?.slice(0, 2)
      .flatMap(wordsOf) ?? [];
  return {
    verb: words.filter((word) => word !== 'not').join(' ') || 'equal',
    operands,
    negated: words.includes('not'),
  };
}

/** JUnit 4 puts a message before the operands, and the others put it after them. */
function withoutMessage(source: Source, name: string, verb: string, operands: Span[]): Span[] {
  const codes = operands.map((span) => source.codeOf(span));
  const isText = (index: number) => /^"+$/.test(codes[index] ?? '');
  const arity = /^(?:deep |strict )*(?:equals?|eq)$/.test(verb)
    ? 2
    : /^(?:true|null|)$/.test(verb)
      ? 1
      : operands.length;
  if (operands.length <= arity || /^[\d.]|^[A-Z_]+$/.test(codes[2] ?? '')) return operands;
  return /^assert[A-Z]/.test(name) && isText(0) && !isText(arity) ? operands.slice(1) : operands.slice(0, arity);
}

/** What a call such as `assertEquals(a, b)` or `expect(a).toBe(b)` claims. */
export function claimsOfCall(source: Source, { names, calls }: ReturnType<typeof readChain>): Predicate[] {
  const [first = '', last = ''] = [names[0], names.at(-1)];
  const words = names
    .flatMap(wordsOf)
    .map((word) => word.replace(/^(equal|true|false|error|nil|len|contains)f$/, '$1'));
  const negated = words.filter((word) => NEGATION.test(word)).length % 2 === 1;
  const named = words.filter((word) => !FILLER.test(word) && !NEGATION.test(word)).join(' ');
  const given = calls.flat().filter((span, index) => index > 0 || !/^(?:t|\w+\.T\(\))$/.test(source.codeOf(span)));
  const isFluent = /^(?:expect|assertThat)$/i.test(first);

  // JUnit 4's `@Test(expected = …)`
  if (first === 'Test')
    return [
      { verb: 'throws', operands: given.slice(0, 1).flatMap((span) => source.split(span, /=/g).slice(1)), negated },
    ];
  if (isFluent && names.length === 1) return [claimOfLoneCall(source, given)];
  // `expect(a).toBe;` names a matcher and never calls it.
  if (isFluent && calls.length === 1 && /^to[A-Z]/.test(last)) return [{ verb: 'pass', operands: given, negated }];

  const verb = named || (given.length > 1 && /(?:^is|Is|^not|Not|_ne|Be|^be)$/.test(last) ? 'equal' : '');
  const operands = isFluent ? given : withoutMessage(source, first, verb, given);
  const [subject, expected] = operands;
  if (subject && /^(?:true|ok|truthy|)$/.test(verb)) {
    const bare = /truthy|falsy/i.test(last) ? 'truthy' : '';
    return claimsOfCondition(source, subject, negated).map((claim) => ({ ...claim, verb: claim.verb || bare }));
  }
  if (subject && expected && /equal|eq/.test(verb) && /^(?:true|false)$/i.test(source.codeOf(expected))) {
    const claims = claimsOfCondition(source, subject, negated !== /false/i.test(source.codeOf(expected)));
    if (claims.some((claim) => claim.verb)) return claims;
  }
  return [{ verb, operands, negated }];
}
