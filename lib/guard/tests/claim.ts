import { matchAt, type Span } from '../syntax/lexer.ts';
import { isLiteral, type Source } from '../syntax/source.ts';

/** An assertion in a form common to all libraries: `expect(a).not.toBe(b)` and `assert a != b` come out alike. */
export interface Claim {
  /** The words of the matcher in lower case, such as `to be close to`. Empty for a bare truth. */
  verb: string;
  negated: boolean;
  operands: Span[];
}

const LINK = /\s*(?:\??\.|::)\s*(?!expect\b|andExpect\b|should\b)(\w+)|!?\s*(?:<[^()\n]{0,200}>)?\(|!\s*\{/y;
const NAME = /\.?(\w+)/y;
const FILLER =
  /^(?:t|s|self|suite|pytest|assert|assertions|debug|prop|require|expect|soft|that|to|be|is|should|have|has|been|qt|f)$/;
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

const wordsOf = (name: string) =>
  name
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
export function claimsOfCondition(source: Source, whole: Span, negated: boolean, depth = 0): Claim[] {
  const span = source.trim(whole);
  const claim = (verb: string, operands = [span], flip = false) => [{ verb, operands, negated: negated !== flip }];
  const within = (part: Span, flip = false) => claimsOfCondition(source, part, negated !== flip, depth + 1);
  if (depth > 20) return claim('');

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
  const predicate = /(\w{1,80})!?\( *\)$/.exec(source.outline(span).replace(/ {2,}/g, ' '))?.[1] ?? '';
  const known =
    /^(?:\w*equals?|eq|is_?(?:instance|close|some|ok|err|present)|allclose|contains\w*|includes|(?:starts|ends)_?with|has(?:prefix|suffix|attr)|matches|callable)$/i;
  return claim(known.test(predicate) ? wordsOf(predicate).join(' ') : '');
}

/** What a call such as `assertEquals(a, b)` or `expect(a).toBe(b)` claims. */
export function claimsOfCall(source: Source, { names, calls }: ReturnType<typeof readChain>): Claim[] {
  const isText = (span?: Span) => span !== undefined && /^"+$/.test(source.codeOf(span));
  const words = names
    .flatMap(wordsOf)
    .map((word) => word.replace(/^(equal|true|false|error|nil|len|contains)f$/, '$1'));
  const negated = words.filter((word) => NEGATION.test(word)).length % 2 === 1;
  const verb = words.filter((word) => !FILLER.test(word) && !NEGATION.test(word)).join(' ');
  let operands = calls.flat().filter((span, index) => index > 0 || !/^(?:t|\w+\.T\(\))$/.test(source.codeOf(span)));
  const isFluent = /^(?:expect|assertThat)$/i.test(names[0] ?? '');

  if (isFluent && names.length === 1) {
    const [, matcher] = operands;
    const isUnfinished =
      operands.length === 1 &&
      source.code[(calls[0]?.[0]?.start ?? 0) - 1] !== undefined &&
      !isLiteral(source.tokens(operands[0] as Span)[0] ?? '');
    if (!matcher) return [{ verb: isUnfinished ? 'pass' : 'status', operands, negated }];
    const inner =
      source
        .codeOf(matcher)
        .match(/\w+(?=\()/g)
        ?.slice(0, 2)
        .flatMap(wordsOf) ?? [];
    return [
      { verb: inner.filter((word) => word !== 'not').join(' ') || 'equal', operands, negated: inner.includes('not') },
    ];
  }
  // `expect(a).toBe;` names a matcher and never calls it.
  if (isFluent && calls.length === 1 && /^to[A-Z]/.test(names.at(-1) ?? ''))
    return [{ verb: 'pass', operands, negated }];
  // JUnit 4 puts the message first, and the others put it last.
  if (
    !isFluent &&
    isText(operands[0]) &&
    /^assert[A-Z]/.test(names[0] ?? '') &&
    operands.length > (verb.includes('equal') ? 2 : 1) &&
    /^(?:true|equals|null)?$/.test(verb) &&
    !isText(operands[2])
  )
    operands = operands.slice(1);

  const [subject] = operands;
  if (
    subject &&
    /^(?:true|ok|truthy|)$/.test(verb) &&
    (operands.length === 1 || !isFluent) &&
    !(names.at(-1) === 'is' || names.at(-1) === 'not')
  ) {
    const isLoose = /truthy|falsy/.test(words.join());
    return claimsOfCondition(source, subject, negated).map((claim) =>
      isLoose && !claim.verb ? { ...claim, verb: 'truthy' } : claim,
    );
  }
  if (
    !isFluent &&
    /^(?:deep |strict )*(?:equals?|eq)$/.test(verb) &&
    operands.length > 2 &&
    !/^[\d.]|^[A-Z_]+$/.test(source.codeOf(operands[2] as Span))
  )
    operands = operands.slice(0, 2);
  return [{ verb: verb || 'equal', operands, negated }];
}
