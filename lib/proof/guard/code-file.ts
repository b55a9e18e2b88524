import { isTestFile } from './languages/index.ts';
import type { Language } from './languages/language.ts';
import { Unreadable } from './syntax/lexer.ts';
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

export function readCode(file: string, text: string, language: Language): CodeFile {
  // This is what the byte-order mark of UTF-16 decodes to. Compilers read such a file, and the patterns would not.
  if (text.startsWith('\ufffd\ufffd')) throw new Unreadable('it is not UTF-8');
  const source = new Source(text, language.lexicon);
  const hasTests = isTestFile(file) || language.inlineTests?.test(source.code);
  return { file, language, source, testCode: hasTests ? readTests(file, source, language) : undefined };
}
