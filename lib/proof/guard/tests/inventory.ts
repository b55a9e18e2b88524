import { isTestFile } from '../paths.ts';
import { chainsOf } from '../syntax/chains.ts';
import { childOf, closest, type Node, outward, statementOf, targetOf } from '../syntax/node.ts';
import { leadOf, type Piece, type Source, tokensOf } from '../syntax/source.ts';
import { memoized } from '../util.ts';
import { type Assertion, describeClaim } from './assertion.ts';
import { rowsOf } from './data.ts';
import { assertionsIn, helperCalls } from './find-assertions.ts';
import { type Hazard, hazardFinder } from './hazards.ts';

export interface Test extends Piece {
  node: Node;
  name: string;
  isEmpty: boolean;
  /** What could keep its last statement from failing it. A test without assertions has nothing else to go by. */
  hazards: Hazard[];
  assertions: Assertion[];
}

/** What a piece of test code is in. */
export interface Owners {
  test?: Test;
  /** The name of the innermost function, where that is not the test itself. */
  helper?: string;
}

export type TestCode = ReturnType<typeof readTests>;

const DOES_NOTHING = /^(?:pass|\.\.\.|"+|return;?|;)$/;

const isFunction = ({ role }: Node) => role === 'function';
const headOf = (node: Node) => leadOf(node, childOf(node, 'body'));
const headsAround = (node: Node) =>
  outward(node.parent).flatMap((outer) => (isFunction(outer) || outer.role === 'class' ? headOf(outer) : []));

function namedFunctions(source: Source): Map<Node, string> {
  const named = new Map<Node, string>();
  for (const node of source.withRole('function')) {
    const holder = closest(node.parent, ({ role }) => role !== 'wrapper');
    const name = holder?.role === 'definition' ? targetOf(holder) : node.field !== 'value' && childOf(node, 'name');
    // A method of an object and a named callback are called by whoever is handed them.
    if (name && !/^(?:object|arguments)$/.test(holder?.type ?? '')) named.set(node, name.code);
  }
  return named;
}

/** Each test's node, with its name and its body. */
function declaredTests(source: Source, functions: Map<Node, string>) {
  const { testCall, isTest, redefines } = source.language;
  const called = chainsOf(source).flatMap(({ node, path, links }) => {
    // Mocha's `it(…).timeout(9000)`
    const own = path.replace(/(?:\.(?:timeout|slow|retries)\(\))+$/, '');
    const [title, ...rest] = (testCall?.test(own) && links[own.split('.').length - 1]?.args) || [];
    const body = childOf(rest.find(isFunction), 'body');
    return title && rest.length ? [{ node, body, name: tokensOf(title).join('').replace(/^"/, '') }] : [];
  });
  const defined = [...functions]
    .filter(([node, name]) => isTest?.({ name, head: headOf(node), within: headsAround(node) }))
    .map(([node, name]) => ({ node, name, body: childOf(node, 'body') }));
  const keyOf = (test: { node: Node; name: string }) => `${statementOf(test.node).parent?.start} ${test.name}`;
  return [...called, ...(redefines ? new Map(defined.map((test) => [keyOf(test), test])).values() : defined)];
}

const statementsOf = (body: Node): Node[] => (body.role === 'block' ? body.children.flatMap(statementsOf) : [body]);

/** Reads the tests of a file, what they assert, and what could keep each assertion from counting. */
function readTests(source: Source) {
  const [isWholeFile, inlineTests] = [isTestFile(source.file), source.language.inlineTests];
  const isTestCode = (node: Node) => isWholeFile || headsAround(node).some((head) => inlineTests?.test(head));
  const helpers = namedFunctions(source);
  const declared = declaredTests(source, helpers).sort((a, b) => a.node.start - b.node.start);
  const testNodes = new Set(declared.map(({ node }) => node));
  for (const node of testNodes) helpers.delete(node);
  /** The name of the function around a node, unless that is a test. */
  const helperAround = (from: Node | undefined) => {
    const node = closest(from, (outer) => helpers.has(outer) || testNodes.has(outer));
    return node && helpers.get(node);
  };

  const direct = assertionsIn(source);
  const asserting = new Set(direct.flatMap(({ node }) => (isTestCode(node) && helperAround(node)) || []));
  const found = [...direct, ...helperCalls(source, asserting, direct)].filter(({ node }) => isTestCode(node));
  found.sort((a, b) => a.start - b.start);
  const hazardsOf = hazardFinder(source, found);

  const tests = new Map<Node | undefined, Test>();
  for (const { node, name, body } of declared) {
    const statements = body && statementsOf(body);
    const isEmpty = statements?.every((part) => DOES_NOTHING.test(part.code)) ?? false;
    const last = statements?.at(-1) ?? node;
    const hazards = hazardsOf(childOf(last, 'body') ?? last).filter(({ rule }) => rule !== 'assertion-bypassed');
    tests.set(node, { ...source.piece(node.start, node.end), node, name, isEmpty, hazards, assertions: [] });
  }
  const testAround = (from: Node | undefined) => tests.get(closest(from, (node) => tests.has(node)));
  const ownersOf = (node?: Node): Owners => ({ test: testAround(node), helper: helperAround(node) });

  const assertions = found.map(({ node, start, end, claim }): Assertion => {
    const hazards = hazardsOf(node, claim.verb);
    return Object.assign(source.piece(start, end), ownersOf(node), describeClaim(claim), { hazards });
  });
  for (const assertion of assertions) assertion.test?.assertions.push(assertion);
  return {
    tests: [...tests.values()],
    helpers: [...helpers].flatMap(([node, name]) => (isTestCode(node) ? name : [])),
    assertions,
    /** The rows of its tables of cases. */
    rows: rowsOf(source).filter(isTestCode),
    testAround,
    ownersOf,
    isTestCode,
  };
}

/** Undefined for a file that has no test code. */
export const testCodeOf = memoized((source: Source) =>
  isTestFile(source.file) || source.language.inlineTests?.test(source.code) ? readTests(source) : undefined,
);
