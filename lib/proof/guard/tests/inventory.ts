import { countUpTo } from '../bag.ts';
import { isTestFile } from '../languages/index.ts';
import type { Language } from '../languages/language.ts';
import type { Span } from '../syntax/lexer.ts';
import type { Source } from '../syntax/source.ts';
import { blocksAround, Outline, type Statement } from '../syntax/statements.ts';
import { everywhere, helperCalls, type Stated, statedAssertions } from './assertions.ts';
import { type Hazard, hazardFinder } from './hazards.ts';
import { isHollow } from './hollow.ts';
import { type Grade, gradeOf, Strength } from './strength.ts';

export interface Piece extends Span {
  file: string;
  source: Source;
}

export interface Test extends Piece {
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
  /** The tokens of each operand. */
  tokens: string[][];
  hazards: Hazard[];
}

export interface TestCode {
  tests: Test[];
  testAt(position: number): Test | undefined;
  /** The names of its other functions. */
  helpers: string[];
  assertions: Assertion[];
  /** The rows of its tables of cases. */
  rows: Piece[];
}

const DOES_NOTHING = /^(?:pass|\.\.\.|"+|return;?|;)$/;

function calledTests({ source }: Outline, testCall: RegExp) {
  return Array.from(source.code.matchAll(everywhere(testCall))).flatMap(({ index: start, 0: call }) => {
    let args = source.inside(start + call.length - 1);
    // `it.each(rows)(title, body)`
    if (source.code[args.end + 1] === '(') args = source.inside(args.end + 1);
    const [title, ...rest] = source.split(args);
    if (!title || rest.length === 0) return [];
    const isEmpty = rest.some(
      (argument) =>
        /(?:=>|\))\s*\{\s*\}$/.test(source.codeOf(argument).slice(-200)) && source.tokens(argument).length < 9,
    );
    return [{ start, end: args.end + 1, name: source.tokens(title).join('').replace(/^"/, ''), isEmpty }];
  });
}

/** The test or function, of those in order of their start, that is innermost at a position. */
function locator<T extends Span>(spans: T[]) {
  const starts = spans.map(({ start }) => start);
  const outers = new Map<T, T | undefined>();
  const outward = (from: T | undefined, at: number) => {
    let span = from;
    while (span && span.end <= at) span = outers.get(span);
    return span;
  };
  for (const [index, span] of spans.entries()) outers.set(span, outward(spans[index - 1], span.start));
  return (at: number) => outward(spans[countUpTo(starts, at) - 1], at);
}

/** Reads the tests of a file, what they assert, and what could keep each assertion from counting. */
export function readTests(file: string, source: Source, language: Language): TestCode {
  const outline = new Outline(source, language.layout);
  const headsAround = (statement?: Statement) =>
    [...blocksAround(statement)].filter(({ owner }) => owner).map((block) => outline.head(block));
  const isTestCode = (at: number) =>
    isTestFile(file) || headsAround(outline.statementAt(at)).some((head) => language.inlineTests?.test(head));

  const functions = outline.statements.flatMap((statement) => {
    const head = statement.body
      ? outline.head(statement.body)
      : (/^const .*?=>/.exec(outline.opening(statement))?.[0] ?? '');
    const groups = language.definition.exec(head)?.groups;
    const name = groups?.name ?? groups?.alias;
    if (!name) return [];
    const within = headsAround(statement);
    const isEmpty =
      statement.body?.statements.every(
        (inner) => inner.end - inner.start < 4000 && DOES_NOTHING.test(source.codeOf(inner)),
      ) ?? true;
    const id = language.redefines ? `${statement.block.start} ${name}` : `${statement.start}`;
    return [
      {
        start: statement.start,
        end: statement.end,
        name,
        id,
        isEmpty,
        isTest: language.isTest?.({ name, head, within }),
      },
    ];
  });
  const surviving = new Set(new Map(functions.map((defined) => [defined.id, defined])).values());
  const declared = language.testCall
    ? calledTests(outline, language.testCall)
    : functions.filter((defined) => defined.isTest && surviving.has(defined));
  const tests = declared.map(
    ({ start, end, name, isEmpty }): Test => ({
      file,
      source,
      start,
      end,
      name,
      block: outline.statementAt(start)?.block.start,
      isEmpty,
      assertions: [],
      hazards: [],
    }),
  );
  const [testAt, functionAt] = [locator(tests), locator(functions)];
  const helperAt = (at: number) => (functionAt(at)?.isTest ? undefined : functionAt(at)?.name);

  const direct = statedAssertions(outline, language).filter(({ start }) => isTestCode(start));
  const asserting = new Set(direct.flatMap(({ start }) => helperAt(start) ?? []));
  const indirect = helperCalls(outline, asserting, new Set(direct.map(({ start }) => start))).filter(({ start }) =>
    isTestCode(start),
  );
  const stated = [...direct, ...indirect].sort((a, b) => a.start - b.start);
  const hazardsOf = hazardFinder(
    outline,
    stated.map(({ start }) => start),
  );

  for (const test of tests) {
    const start = outline.lastStatementBy(test.end - 1)?.start ?? test.start;
    test.hazards = hazardsOf(start).filter(({ rule }) => rule !== 'assertion-bypassed');
  }

  const describe = ({ start, end, claim }: Stated): Assertion => {
    const tokens = claim.operands.map((operand) => source.tokens(operand));
    const operands = tokens.map((operand) => operand.join(' '));
    const isHelper = claim.verb.startsWith('helper:');
    const hollow = !isHelper && isHollow(outline, claim, tokens);
    const { strength, tolerance, yesOrNo } = gradeOf(source, claim);
    const described = {
      verb: claim.verb,
      negated: claim.negated,
      strength: isHelper ? Strength.value : hollow ? Strength.nothing : strength,
      tolerance,
      yesOrNo,
      file,
      source,
      start,
      end,
      operands,
      tokens,
      test: testAt(start),
      helper: helperAt(start),
      key: [claim.negated, claim.verb, hollow, ...operands].join('\n'),
      hazards: hazardsOf(start, claim.verb),
    };
    described.test?.assertions.push(described);
    return described;
  };

  const rows = Array.from(source.code.matchAll(everywhere(language.table))).flatMap(({ index, 0: found, groups }) => {
    const table = source.inside(index + found.length - 1);
    if (!isTestCode(table.start)) return [];
    return (groups?.row ? [table] : source.split(table)).map((row) => ({ file, source, ...row }));
  });
  const helpers = functions.filter(({ isTest, end }) => !isTest && isTestCode(end - 1)).map(({ name }) => name);
  return { tests, testAt, helpers, assertions: stated.map(describe), rows };
}
