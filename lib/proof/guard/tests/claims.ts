import { chainAt, type Link } from '../syntax/chains.ts';
import { type Node, unwrapped } from '../syntax/node.ts';
import { leadOf } from '../syntax/source.ts';

/** An assertion in a form common to all libraries: `expect(a).not.toBe(b)` and `assert a != b` come out alike. */
export interface Claim {
  /**
   * The words of the matcher in lower case, such as `close`. Empty for a bare truth, and `pass` if it cannot fail.
   * A call of a helper is `helper:` and its name, or `helper?` where it is only a guess that the helper asserts.
   */
  verb: string;
  negated: boolean;
  operands: Node[];
}

/** The code must not get this far. */
export const FAILS: Claim = { verb: 'fail', negated: true, operands: [] };

const FILLER =
  /^(?:t|s|self|suite|pytest|assert|debug|prop|require|expect|unwrap|soft|that|to|be|is|should|have|has|been|qt|f)$/;
const MESSAGE = /^(?:assertWithMessage|withFailMessage|as|describedAs)$/;
const GOMEGA = /^(?:To|NotTo|ToNot|Should|ShouldNot)$/;
const NEGATION = /^(?:not|ne|never|false|falsy)$/;
const KNOWN_PREDICATE =
  /^(?:\w*equals?|eq|is_?(?:instance|close|some|ok|err|present)|allclose|contains\w*|includes|(?:starts|ends)_?with|has(?:prefix|suffix|attr)|matches|callable|any|some|is|as)$/i;
const COMPARISONS: [operator: RegExp, verb: string][] = [
  [/^(?:[!=]==?|is|is not)$/, 'equal'],
  [/^(?:not )?in$/, 'contains'],
  [/^instanceof$/, 'instance'],
  [/^>=?$/, 'greater'],
  [/^<=?$/, 'less'],
];

/** Go's `errors.Is` compares errors, `errors.As` looks for one of a type, and testify's `Equalf` is `Equal`. */
const wordsOf = (names: string) =>
  names
    .replace(/(?<![^_])(?:Error)?([IA])s(?![^_])/g, (_, letter) => (letter === 'I' ? 'equal' : 'contains'))
    .replace(/(?<=Equal|True|False|Error|Nil|Len|Contains)f$|(?<=[a-z])(?=[A-Z])/g, (suffix) => (suffix ? '' : '_'))
    .toLowerCase()
    .split('_');

function comparison(operator: string, operands: Node[], negated: boolean): Claim[] {
  const verb = COMPARISONS.find(([pattern]) => pattern.test(operator))?.[1];
  if (verb !== 'greater' && verb !== 'less')
    return verb ? [{ verb, operands, negated: negated !== /!|not/.test(operator) }] : [];
  // `0 < a` says that `a` is greater.
  const isTurned = operands[0]?.role === 'number';
  const isLess = ((verb === 'less') !== negated) !== isTurned;
  return [{ verb: isLess ? 'less' : 'greater', operands: isTurned ? operands.toReversed() : operands, negated: false }];
}

/** What a condition claims. `a and b` is two claims, so that dropping either shows. */
export function claimsOfCondition(condition: Node, negated: boolean): Claim[] {
  const node = unwrapped(condition);
  const { children } = node;
  const [first] = children;
  const claim = (verb: string) => [{ verb, operands: [node], negated }];
  const operatorAfter = (left: Node) => leadOf({ ...left, start: left.end }, children[left.index + 1]);
  if (!negated && /^false$/i.test(node.code)) return [FAILS];
  if (node.type === 'tuple') return claim('pass');
  if (first && node.role === 'unary' && /^(?:!|not)$/.test(leadOf(node, first)))
    return claimsOfCondition(first, !negated);

  if (first && node.role === 'binary') {
    const [isAnd, isOr] = [/^(?:&&|and)$/, /^(?:\|\||or)$/].map((operator) => operator.test(operatorAfter(first)));
    if (negated ? isOr : isAnd) return children.flatMap((part) => claimsOfCondition(part, negated));
    const always = children.some((part) => (negated ? /^false$/i : /^(?:true|1)$/i).test(part.code));
    if (isAnd || isOr) return [{ verb: always ? 'pass' : 'either', operands: children, negated: false }];
    // Python chains comparisons: `0 < a < 9`.
    const claims = children
      .slice(0, -1)
      .flatMap((left, index) => comparison(operatorAfter(left), children.slice(index, index + 2), negated));
    if (claims.length) return claims;
  }
  // A pattern without wildcards is as exact as `==`.
  if (/^matches!(?!.*(?:\b_\b|\.\.|\|))/s.test(node.code)) return claim('equal');
  const called = node.role === 'call' ? (chainAt(node).links.at(-1)?.name ?? '') : '';
  return claim(KNOWN_PREDICATE.test(called) ? wordsOf(called).join(' ') : '');
}

/** `expect(a)` with no matcher, supertest's `.expect(200)`, and Hamcrest's `assertThat(a, not(empty()))`. */
function claimOfLoneCall(operands: Node[]): Claim {
  const [subject, matcher] = operands.map(({ code }) => code);
  if (!matcher) return { verb: /^[\d"{]/.test(subject ?? '') ? 'status' : 'pass', operands, negated: false };
  const words = (matcher.match(/\b\w+(?=\()/g) ?? []).slice(0, 2).flatMap(wordsOf);
  const verb = words.filter((word) => word !== 'not').join(' ') || 'equal';
  return { verb, operands, negated: words.includes('not') };
}

/** JUnit 4 puts a message before the operands, and the others put it after them. */
function withoutMessage(name: string, verb: string, operands: Node[]): Node[] {
  const isText = (index: number) => operands[index]?.role === 'string';
  const isEquality = /^(?:deep |strict )*(?:equals?|eq)$/.test(verb);
  const arity = isEquality ? 2 : /^(?:true|null|)$/.test(verb) ? 1 : operands.length;
  if (operands.length <= arity || /^[\d.]|^[A-Z_]+$/.test(operands[2]?.code ?? '')) return operands;
  return /^assert[A-Z]/.test(name) && isText(0) && !isText(arity) ? operands.slice(1) : operands.slice(0, arity);
}

/** What a call such as `assertEquals(a, b)` or `expect(a).toBe(b)` claims. */
export function claimsOfCall(written: Link[]): Claim[] {
  const links = written.flatMap((link): Link[] => {
    const [matcher] = link.args ?? [];
    if (MESSAGE.test(link.name)) return link === written[0] ? [{ ...link, name: 'assertThat', args: [] }] : [];
    // Gomega's `To(Equal(1))` is Jest's `toEqual(1)`.
    return matcher && GOMEGA.test(link.name) ? [{ ...link, args: [] }, ...chainAt(matcher).links] : [link];
  });
  const [first = '', last = ''] = [links[0]?.name, links.at(-1)?.name];
  const words = wordsOf(links.map(({ name }) => name).join('_'));
  const negated = words.filter((word) => NEGATION.test(word)).length % 2 === 1;
  const named = words.filter((word) => !FILLER.test(word) && !NEGATION.test(word)).join(' ');
  const given = links
    .flatMap(({ args = [] }) => args)
    .filter((argument, index) => index > 0 || !/^(?:t|\w+\.T\(\))$/.test(argument.code));
  const isFluent = /^(?:expect|assertThat)$/i.test(first);

  if (isFluent && links.length === 1) return [claimOfLoneCall(given)];
  // `expect(a).toBe;` names a matcher and never calls it.
  if (isFluent && !links.at(-1)?.args && /^to[A-Z]/.test(last)) return [{ verb: 'pass', operands: given, negated }];

  const verb = named || (given.length > 1 && /(?:^is|Is|^not|Not|_ne|Be|^be)$/.test(last) ? 'equal' : '');
  const operands = isFluent ? given : withoutMessage(first, verb, given);
  const [subject, expected] = operands;
  if (subject && /^(?:true|ok|truthy|)$/.test(verb)) {
    const bare = /truthy|falsy/i.test(last) ? 'truthy' : '';
    return claimsOfCondition(subject, negated).map((claim) => ({ ...claim, verb: claim.verb || bare }));
  }
  if (subject && expected?.role === 'boolean' && /equal|eq/.test(verb)) {
    const claims = claimsOfCondition(subject, negated !== /false/i.test(expected.code));
    if (claims.some((claim) => claim.verb)) return claims;
  }
  return [{ verb, operands, negated }];
}
