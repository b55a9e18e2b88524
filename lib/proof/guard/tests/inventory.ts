import { isTestFile } from '../languages/index.ts';
import type { Language } from '../languages/language.ts';
import { chainsOf } from '../syntax/chains.ts';
import { spelledOut } from '../syntax/constants.ts';
import { childOf, closest, type Node, outward, type Span, statementOf, targetOf } from '../syntax/node.ts';
import { isLiteral, isWord, type Source, tokensOf } from '../syntax/source.ts';
import { helperCalls, type Stated, statedAssertions } from './assertions.ts';
import { type Hazard, hazardFinder } from './hazards.ts';
import { isHollow } from './hollow.ts';
import { type Grade, gradeOf, Strength } from './strength.ts';
import { rowsOf } from './tables.ts';

export interface Piece extends Span {
  file: string;
  source: Source;
}

export interface Test extends Piece {
  node: Node;
  name: string;
  /** Where the block that holds it starts. */
  block?: number;
  isEmpty: boolean;
  /** What could keep its last statement from failing it. A test without assertions has nothing else to go by. */
  hazards: Hazard[];
  assertions: Assertion[];
}

export interface Assertion extends Piece, Grade {
  test?: Test;
  /** The function that it is in, where that is not the test itself. */
  helper?: string;
  verb: string;
  negated: boolean;
  /** Equal for assertions that claim the same, however they are laid out. */
  key: string;
  operands: string[];
  /** The tokens of each operand, with constants written out. */
  tokens: string[][];
  /** Which operand is looked at, or -1 if all of them are expected values. */
  subject: number;
  expected: Span[];
  hazards: Hazard[];
}

export interface TestCode {
  tests: Test[];
  testAround(node: Node | undefined): Test | undefined;
  /** The name of the function around a node, unless that is a test. */
  helperAround(node: Node | undefined): string | undefined;
  isTestCode(node: Node): boolean;
  /** The names of its other functions. */
  helpers: string[];
  assertions: Assertion[];
  /** The rows of its tables of cases. */
  rows: Piece[];
}

const WRITTEN_OUT = /^(?:[[{]|new |map\[|vec!|(?:\w+\.)?(?:of|asList)\()/;

const headOf = (source: Source, node: Node) => source.lead(node, childOf(node, 'body'));
const headsAround = (source: Source, node: Node) =>
  [...outward(node.parent)]
    .filter(({ role }) => role === 'function' || role === 'class')
    .map((outer) => headOf(source, outer));

function namedFunctions(source: Source): Map<Node, string> {
  const named = source.nodes.flatMap((node): [Node, string][] => {
    if (node.role !== 'function') return [];
    const holder = closest(node.parent, ({ role }) => role !== 'wrapper');
    const name = holder?.role === 'definition' ? targetOf(holder) : node.field !== 'value' && childOf(node, 'name');
    // A method of an object and a named callback are called by whoever is handed them.
    return name && !/^(?:object|arguments)$/.test(holder?.type ?? '') ? [[node, source.codeOf(name)]] : [];
  });
  return new Map(named);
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
  const blockOf = (node: Node) => statementOf(node).parent?.start;
  const surviving = new Map(defined.map((test) => [redefines ? `${blockOf(test.node)} ${test.name}` : test, test]));
  return [...called, ...surviving.values()].map((test) => ({ ...test, block: blockOf(test.node) }));
}

function statementsOf(runs: Node | undefined): Node[] | undefined {
  const body = childOf(runs, 'body');
  if (body?.role !== 'block') return body && [body];
  return body.children.flatMap((part) => (part.role === 'block' ? part.children : part));
}

/** Reads the tests of a file, what they assert, and what could keep each assertion from counting. */
export function readTests(file: string, source: Source, language: Language): TestCode {
  const isWholeFile = isTestFile(file);
  const isTestCode = (node: Node) =>
    isWholeFile || headsAround(source, node).some((head) => language.inlineTests?.test(head));
  const functions = namedFunctions(source);
  const declared = declaredTests(source, language, functions);
  const testNodes = new Set(declared.map(({ node }) => node));
  const helperAround = (from: Node | undefined) => {
    const node = closest(from, (outer) => functions.has(outer) || testNodes.has(outer));
    return node && !testNodes.has(node) ? functions.get(node) : undefined;
  };

  const direct = statedAssertions(source, language);
  const asserting = new Set(direct.flatMap(({ node }) => (isTestCode(node) && helperAround(node)) || []));
  const stated = [...direct, ...helperCalls(source, asserting, direct)]
    .filter(({ node }) => isTestCode(node))
    .sort((a, b) => a.start - b.start);
  const hazardsOf = hazardFinder(
    source,
    stated.map(({ start }) => start),
  );

  const tests = new Map<Node | undefined, Test>();
  for (const { node, name, block, runs } of declared) {
    const statements = statementsOf(runs);
    const isEmpty = statements?.every((part) => /^(?:pass|\.\.\.|"+|return;?|;)$/.test(source.codeOf(part))) ?? false;
    const last = statements?.at(-1) ?? node;
    const hazards = hazardsOf(childOf(last, 'body') ?? last).filter(({ rule }) => rule !== 'assertion-bypassed');
    tests.set(node, {
      file,
      source,
      node,
      start: node.start,
      end: node.end,
      name,
      block,
      isEmpty,
      hazards,
      assertions: [],
    });
  }
  const testAround = (from: Node | undefined) => tests.get(closest(from, (node) => tests.has(node)));

  const describe = ({ node, start, end, claim }: Stated): Assertion => {
    const { verb, negated } = claim;
    const snippets = claim.operands.map((operand) => spelledOut(source, operand));
    const tokens = snippets.map(tokensOf);
    const operands = tokens.map((operand) => operand.join(' '));
    const hollow = isHollow(source, claim, tokens);
    const subject = snippets.findIndex(
      ({ code }, index) => !WRITTEN_OUT.test(code) && !tokens[index]?.filter(isWord).every(isLiteral),
    );
    const described = {
      ...{ file, source, start, end, verb, negated, operands, tokens, subject },
      expected: claim.operands.filter((_, index) => index !== subject),
      ...gradeOf(claim, snippets),
      ...(hollow && { strength: Strength.nothing }),
      test: testAround(node),
      helper: helperAround(node),
      key: [negated, verb, hollow, ...operands].join('\n'),
      hazards: hazardsOf(node, verb),
    };
    described.test?.assertions.push(described);
    return described;
  };

  return {
    ...{ testAround, helperAround, isTestCode },
    tests: [...tests.values()],
    helpers: [...functions].flatMap(([node, name]) => (!testNodes.has(node) && isTestCode(node) ? name : [])),
    assertions: stated.map(describe),
    rows: rowsOf(source, language).flatMap((row) =>
      isTestCode(row) ? { file, source, start: row.start, end: row.end } : [],
    ),
  };
}
