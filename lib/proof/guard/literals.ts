import { readCode } from './code-file.ts';
import { languageOf } from './languages/index.ts';
import { unquoted } from './syntax/source.ts';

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
}

/** The values that a file of code spells out, in order, but for titles of tests and paths of imports. */
export async function literalsIn(file: string, text: string): Promise<Literal[]> {
  const language = languageOf(file);
  if (!language) return [];
  const { source, testCode } = readCode(file, text, language);
  const found = source.code.matchAll(
    /(?<!\b(?:from |import |(?:require|it|test|describe)\()|")"+|\b(?:\d[\w.]*|[tT]rue|[fF]alse)\b/g,
  );
  return Array.from(found, ({ 0: token, index: start }) => ({
    kind: token[0] === '"' ? 'string' : /^\d/.test(token) ? 'number' : 'boolean',
    start,
    end: start + token.length,
    value: unquoted(text.slice(start, start + token.length)),
    test: testCode?.testAt(start)?.name,
    isAsserted: testCode?.assertions.some((assertion) => assertion.start <= start && start < assertion.end) ?? false,
  }));
}
