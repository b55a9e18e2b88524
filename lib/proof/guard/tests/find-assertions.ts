import { type Chain, chainsOf, type Link } from '../syntax/chains.ts';
import { childOf, closest, type Node, type Span } from '../syntax/node.ts';
import { leadOf, type Source } from '../syntax/source.ts';
import { everywhere } from '../util.ts';
import { type Claim, claimsOfCall, claimsOfCondition, FAILS } from './claims.ts';

export interface FoundClaim extends Span {
  node: Node;
  claim: Claim;
}

const HELPER_NAME = /^_?(?:assert|expect|check|verify)(?:[A-Z_]|$)/;
/** Helpers that may check something, or wait until it holds. They can take an assertion's place, but need not be one. */
const LIKELY_HELPER =
  /^_?(?:(?:ensure|validate|compare|eventually|poll|until)(?:[A-Z_]|$)|a?wait_?(?:for|until)|(?:get|find)(?:All)?By[A-Z])/i;

const mayAssert = ({ name }: Link) => HELPER_NAME.test(name) || LIKELY_HELPER.test(name);
const stating = (node: Node, claims: Claim[], { start, end }: Span = node): FoundClaim[] =>
  claims.map((claim) => ({ node, start, end, claim }));

/** One chain may hold several: `get('/').expect(200).expect('ok')`. */
function calledAssertions({ node, links, path }: Chain, pattern: RegExp): FoundClaim[] {
  if (!pattern.test(path)) return [];
  const linkAt = (index: number) => path.slice(0, index + 1).split('.').length - 1;
  const firsts = Array.from(path.matchAll(everywhere(pattern)), ({ index }) => linkAt(index));
  return firsts.flatMap((first, index) => {
    const own = links.slice(first, firsts[index + 1]);
    return stating(node, claimsOfCall(own), { start: own[0]?.start ?? 0, end: own.at(-1)?.end ?? 0 });
  });
}

/** A call or a throw that always fails. Under an `if`, it asserts the opposite of the condition. */
function failure(node: Node): FoundClaim[] {
  const isPassedThrough = (outer?: Node) => /^(?:block|wrapper|exit)$/.test(outer?.role ?? '');
  const { parent: owner, field } = closest(node, ({ parent }) => !isPassedThrough(parent)) ?? node;
  const condition = field === 'consequence' && childOf(owner, 'condition');
  if (owner && condition)
    return stating(owner, claimsOfCondition(condition, true), { start: owner.start, end: condition.end });
  // A bare throw is mostly a stub that acts out an error, unless it is in Rust's `let … else` or in a last arm.
  const isStub = /^(?:throw|raise|panic|unreachable)(?! (?:new )?AssertionError)/.test(node.code);
  const isOtherwise = field === 'alternative' || (owner?.type === 'match_arm' && owner.code[0] === '_');
  return isStub && !isOtherwise ? [] : stating(node, [FAILS]);
}

/** Every assertion that a file makes with a library, a keyword or a branch that fails. */
export function assertionsIn(source: Source): FoundClaim[] {
  const { language } = source;
  const called = chainsOf(source).flatMap((chain) =>
    language.failure.test(chain.path) ? failure(chain.node) : calledAssertions(chain, language.assertion),
  );
  const written = source.withRole('assert_statement', 'element_value_pair', 'throw').flatMap((node) => {
    const [first, second] = node.children;
    if (first && node.type === 'assert_statement')
      return stating(node, claimsOfCondition(first, false), { start: node.start, end: first.end });
    // JUnit 4's `@Test(expected = …)`
    if (second && node.type === 'element_value_pair' && first?.code === 'expected')
      return stating(node, [{ verb: 'throws', negated: false, operands: [second] }]);
    return node.role === 'throw' && language.failure.test(leadOf(node)) ? failure(node) : [];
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
    const isSure = (link: Link) => link === own && (known.has(link.name) || HELPER_NAME.test(link.name));
    const call = links.find((link) => link.args && (isSure(link) || mayAssert(link)));
    if (!call?.args || taken.has(node) || links[0]?.name === 'console' || !isStatement(node)) return [];
    return stating(node, [
      { verb: `helper${isSure(call) ? ':' : '?'}${call.name}`, negated: false, operands: call.args },
    ]);
  });
}
