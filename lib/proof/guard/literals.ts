import { readCode } from './code-file.ts';
import { languageOf } from './languages/index.ts';
import { LOOKAHEAD } from './matching.ts';
import { holds } from './syntax/node.ts';
import { unquoted } from './syntax/source.ts';
import { valuesIn } from './syntax/values.ts';
import { countUpTo } from './util.ts';

export interface Literal {
  kind: 'number' | 'string' | 'boolean';
  /** `text.slice(start, end)` is the literal as it is written, with its quotes and without a minus sign. */
  start: number;
  end: number;
  /** As it is written, without the quotes. Escapes are not decoded. */
  value: string;
  /** The name of the test that it is in. */
  test?: string;
  /** Whether it is inside an assertion. */
  isAsserted: boolean;
  /** Whether it is a part of what an assertion expects, and so no input. */
  isExpected: boolean;
}

/** The values that a file of code spells out, in order. None for a language that the guard cannot parse. */
export async function literalsIn(file: string, text: string): Promise<Literal[]> {
  const language = languageOf(file);
  if (!language) return [];
  const { source, testCode } = await readCode(file, text, language);
  const assertions = testCode?.assertions ?? [];
  return valuesIn(source).map((node) => {
    const count = countUpTo(assertions, node.start, ({ start }) => start);
    // One statement may make several claims.
    const around = assertions
      .slice(Math.max(0, count - LOOKAHEAD), count)
      .filter((assertion) => holds(assertion, node));
    return {
      kind: node.role as Literal['kind'],
      start: node.start,
      end: node.end,
      value: unquoted(source.textOf(node)),
      test: testCode?.testAround(node)?.name,
      isAsserted: around.length > 0,
      isExpected: around.some(({ expected }) => expected.some((operand) => holds(operand, node))),
    };
  });
}
