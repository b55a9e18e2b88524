import type { Language } from '../languages/language.ts';
import { type Chain, chainsOf } from '../syntax/chains.ts';
import { childOf, closest, type Node, type Span } from '../syntax/node.ts';
import type { Source } from '../syntax/source.ts';
import { everywhere } from '../util.ts';
import { type Claim, claimsOfCall, claimsOfCondition, FAILS } from './claims.ts';

export interface FoundClaim extends Span {
  node: Node;
  claim: Claim;
}

const KEYWORDS = new Set(['assert_statement', 'element_value_pair']);
const HELPER_NAME = /^_?(?:assert|expect|check|verify)(?:[A-Z_]|$)/;
/** Helpers that may check something, or wait until it holds. They can take an assertion's place, but need not be one. */
const LIKELY_HELPER =
  /^_?(?:(?:ensure|validate|compare|eventually|poll|until)(?:[A-Z_]|$)|a?wait_?(?:for|until)|(?:get|find)(?:All)?By[A-Z])/i;

const stating = (node: Node, claims: Claim[], { start, end }: Span = node): FoundClaim[] =>
  claims.map((claim) => ({ node, start, end, claim }));

/** One chain may hold several: `get('/').expect(200).expect('ok')`. */
function calledAssertions(source: Source, { node, links, path }: Chain, pattern: RegExp): FoundClaim[] {
  if (!pattern.test(path)) return [];
  const firsts = Array.from(
    path.matchAll(everywhere(pattern)),
    ({ index }) => path.slice(0, index + 1).split('.').length - 1,
  );
  return firsts.flatMap((first, index) => {
    const own = links.slice(first, firsts[index + 1]);
    return stating(node, claimsOfCall(source, own), { start: own[0]?.start ?? 0, end: own.at(-1)?.end ?? 0 });
  });
}

/** A call or a throw that always fails. Under an `if`, it asserts the opposite of the condition. */
function failure(source: Source, node: Node): FoundClaim[] {
  const isPassedThrough = (outer?: Node) => /^(?:block|wrapper|exit)$/.test(outer?.role ?? '');
  const { parent: owner, field } = closest(node, ({ parent }) => !isPassedThrough(parent)) ?? node;
  const condition = field === 'consequence' && childOf(owner, 'condition');
  if (owner && condition)
    return stating(owner, claimsOfCondition(source, condition, true), { start: owner.start, end: condition.end });
  // A bare throw is mostly a stub that acts out an error, unless it is in Rust's `let … else` or in a last arm.
  const isStub = /^(?:throw|raise|panic|unreachable)(?! (?:new )?AssertionError)/.test(source.codeOf(node));
  const isOtherwise = field === 'alternative' || (owner?.type === 'match_arm' && source.code[owner.start] === '_');
  return isStub && !isOtherwise ? [] : stating(node, [FAILS]);
}

/** Every assertion that a file makes with a library, a keyword or a branch that fails. */
export function assertionsIn(source: Source, language: Language): FoundClaim[] {
  const called = chainsOf(source).flatMap((chain) =>
    language.failure.test(chain.path)
      ? failure(source, chain.node)
      : calledAssertions(source, chain, language.assertion),
  );
  const written = source.nodes
    .filter(({ role, type }) => role === 'throw' || KEYWORDS.has(type))
    .flatMap((node) => {
      const [first, second] = node.children;
      if (first && node.type === 'assert_statement')
        return stating(node, claimsOfCondition(source, first, false), { start: node.start, end: first.end });
      // JUnit 4's `@Test(expected = …)`
      if (second && node.type === 'element_value_pair' && source.codeOf(first) === 'expected')
        return stating(node, [{ verb: 'throws', negated: false, operands: [second] }]);
      return node.role === 'throw' && language.failure.test(source.lead(node)) ? failure(source, node) : [];
    });
  // A branch that fails in two ways asserts its condition once.
  const keyOf = ({ start, claim }: FoundClaim) => `${start} ${claim.operands.map((operand) => operand.start)}`;
  return [...new Map([...called, ...written].map((stated) => [keyOf(stated), stated])).values()];
}

/** Statements that call a helper which asserts: one of those in `known`, or one whose name says so. */
export function helperCalls(source: Source, known: ReadonlySet<string>, direct: FoundClaim[]): FoundClaim[] {
  const taken = new Set(direct.map(({ node }) => node));
  const isStatement = (node: Node) =>
    closest(node.parent, ({ role, type }) => !/wrapper|exit|await|try_expression/.test(role ?? type))?.role === 'block';
  return chainsOf(source).flatMap(({ node, links }) => {
    const own = links[/^(?:self|this|s|suite)$/.test(links[0]?.name ?? '') ? 1 : 0];
    const call = links.find(
      (link) =>
        link.args &&
        ((link === own && known.has(link.name)) || HELPER_NAME.test(link.name) || LIKELY_HELPER.test(link.name)),
    );
    if (!call?.args || taken.has(node) || links[0]?.name === 'console' || !isStatement(node)) return [];
    const isGuess = !(call === own && (known.has(call.name) || HELPER_NAME.test(call.name)));
    return stating(node, [{ verb: `helper${isGuess ? '?' : ':'}${call.name}`, negated: false, operands: call.args }]);
  });
}
