import { isTestFile } from '../languages/index.ts';
import type { Language } from '../languages/language.ts';
import { chainsOf } from '../syntax/chains.ts';
import { childOf, closest, type Node, outward, statementOf, targetOf } from '../syntax/node.ts';
import type { Piece, Source } from '../syntax/source.ts';
import { type Assertion, describeClaim } from './assertion.ts';
import { assertionsIn, helperCalls } from './find-assertions.ts';
import { type Hazard, hazardFinder } from './hazards.ts';
import { rowsOf } from './tables.ts';

export interface Test extends Piece {
  node: Node;
  name: string;
  isEmpty: boolean;
  /** What could keep its last statement from failing it. A test without assertions has nothing else to go by. */
  hazards: Hazard[];
  assertions: Assertion[];
}

export type TestCode = ReturnType<typeof readTests>;

const DOES_NOTHING = /^(?:pass|\.\.\.|"+|return;?|;)$/;

const headOf = (source: Source, node: Node) => source.lead(node, childOf(node, 'body'));
const headsAround = (source: Source, node: Node) =>
  outward(node.parent)
    .filter(({ role }) => role === 'function' || role === 'class')
    .map((outer) => headOf(source, outer));

function namedFunctions(source: Source): Map<Node, string> {
  const named = new Map<Node, string>();
  for (const node of source.withRole('function')) {
    const holder = closest(node.parent, ({ role }) => role !== 'wrapper');
    const name = holder?.role === 'definition' ? targetOf(holder) : node.field !== 'value' && childOf(node, 'name');
    // A method of an object and a named callback are called by whoever is handed them.
    if (name && !/^(?:object|arguments)$/.test(holder?.type ?? '')) named.set(node, source.codeOf(name));
  }
  return named;
}

/** Each test's node, with its name and the function that it runs. */
function declaredTests(source: Source, language: Language, functions: Map<Node, string>) {
  const { testCall, isTest, redefines } = language;
  const called = chainsOf(source).flatMap(({ node, path, links }) => {
    // Mocha's `it(…).timeout(9000)`
    const own = path.replace(/(?:\.(?:timeout|slow|retries)\(\))+$/, '');
    const [title, ...rest] = (testCall?.test(own) && links[own.split('.').length - 1]?.args) || [];
    const runs = rest.find(({ role }) => role === 'function');
    return title && rest.length ? [{ node, runs, name: source.tokens(title).join('').replace(/^"/, '') }] : [];
  });
  const defined = [...functions]
    .filter(([node, name]) => isTest?.({ name, head: headOf(source, node), within: headsAround(source, node) }))
    .map(([node, name]) => ({ node, name, runs: node }));
  const keyOf = (test: { node: Node; name: string }) => `${statementOf(test.node).parent?.start} ${test.name}`;
  return [...called, ...(redefines ? new Map(defined.map((test) => [keyOf(test), test])).values() : defined)];
}

function statementsOf(runs: Node | undefined): Node[] | undefined {
  const body = childOf(runs, 'body');
  if (body?.role !== 'block') return body && [body];
  return body.children.flatMap((part) => (part.role === 'block' ? part.children : part));
}

/** Reads the tests of a file, what they assert, and what could keep each assertion from counting. */
export function readTests(file: string, source: Source, language: Language) {
  const isWholeFile = isTestFile(file);
  const isTestCode = (node: Node) =>
    isWholeFile || headsAround(source, node).some((head) => language.inlineTests?.test(head));
  const helpers = namedFunctions(source);
  const declared = declaredTests(source, language, helpers);
  const testNodes = new Set(declared.map(({ node }) => node));
  for (const node of testNodes) helpers.delete(node);
  /** The name of the function around a node, unless that is a test. */
  const helperAround = (from: Node | undefined) => {
    const node = closest(from, (outer) => helpers.has(outer) || testNodes.has(outer));
    return node && helpers.get(node);
  };

  const direct = assertionsIn(source, language);
  const asserting = new Set(direct.flatMap(({ node }) => (isTestCode(node) && helperAround(node)) || []));
  const found = [...direct, ...helperCalls(source, asserting, direct)].filter(({ node }) => isTestCode(node));
  found.sort((a, b) => a.start - b.start);
  const hazardsOf = hazardFinder(source, found);

  const tests = new Map<Node | undefined, Test>();
  for (const { node, name, runs } of declared) {
    const statements = statementsOf(runs);
    const isEmpty = statements?.every((part) => DOES_NOTHING.test(source.codeOf(part))) ?? false;
    const last = statements?.at(-1) ?? node;
    const hazards = hazardsOf(childOf(last, 'body') ?? last).filter(({ rule }) => rule !== 'assertion-bypassed');
    tests.set(node, { file, source, node, start: node.start, end: node.end, name, isEmpty, hazards, assertions: [] });
  }
  const testAround = (from: Node | undefined) => tests.get(closest(from, (node) => tests.has(node)));

  const assertions = found.map(({ node, start, end, claim }): Assertion => {
    const [test, helper, hazards] = [testAround(node), helperAround(node), hazardsOf(node, claim.verb)];
    return Object.assign(describeClaim(source, claim), { file, source, start, end, test, helper, hazards });
  });
  for (const assertion of assertions) assertion.test?.assertions.push(assertion);
  const rows = rowsOf(source, language).filter(isTestCode);
  return {
    tests: [...tests.values()],
    helpers: [...helpers].flatMap(([node, name]) => (isTestCode(node) ? name : [])),
    assertions,
    /** The rows of its tables of cases. */
    rows: rows.map(({ start, end }): Piece => ({ file, source, start, end })),
    testAround,
    helperAround,
    isTestCode,
  };
}
