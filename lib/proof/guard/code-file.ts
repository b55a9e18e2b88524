import { Unreadable } from './finding.ts';
import { isTestFile } from './languages/index.ts';
import type { Language } from './languages/language.ts';
import { parse } from './syntax/parse.ts';
import { Source } from './syntax/source.ts';
import { readTests, type TestCode } from './tests/inventory.ts';

/** One side of a changed file of code. */
export interface CodeFile {
  file: string;
  language: Language;
  source: Source;
  /** Left out where the file has no test code. */
  testCode?: TestCode;
}

export async function readSource(file: string, text: string, { grammar, prepare }: Language): Promise<Source> {
  // This is what the byte-order mark of UTF-16 decodes to. Compilers read such a file, and the parser would not.
  if (text.startsWith('\ufffd\ufffd')) throw new Unreadable('it is not UTF-8');
  return new Source(text, await parse(grammar(file), prepare?.(text, file) ?? text));
}

export async function readCode(file: string, text: string, language: Language): Promise<CodeFile> {
  const source = await readSource(file, text, language);
  const hasTests = isTestFile(file) || language.inlineTests?.test(source.code);
  return { file, language, source, testCode: hasTests ? readTests(file, source, language) : undefined };
}
