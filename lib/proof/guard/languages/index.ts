import { go } from './go.ts';
import { java } from './java.ts';
import { javascript } from './javascript.ts';
import type { Language } from './language.ts';
import { python } from './python.ts';
import { rust } from './rust.ts';

export const LANGUAGES = { javascript, python, go, rust, java };

const TEST_PATH =
  /(?:^|\/)(?:(?:tests?|specs?|__tests__|__mocks__|e2e|cypress|testutils?)\/|conftest\.py$|tests?\.rs$|(?:(?:jest|vitest|test)[.-]setup|setup[.-]?[tT]ests?)\.\w+$)|_test\.go$|IT\.java$/;
const SHELVED =
  /(?:^|\/)(?:\.\w[^/]*|_*(?:fixtures?|testdata|skip(?:ped)?|disabled|ignored?|quarantined?|archived?|attic|old|broken|flaky|manual|node_modules|dist|docs?)_*)\/|\.(?:skip(?:ped)?|disabled|manual)\./;

export const languageOf = (file: string): Language | undefined =>
  Object.values(LANGUAGES).find(({ files }) => files.test(file));

/** Whether all of a file is test code, be it tests or their helpers. */
export function isTestFile(file: string): boolean {
  const language = languageOf(file);
  return TEST_PATH.test(file) || (language !== undefined && !language.inlineTests && language.suiteFiles.test(file));
}

/** How surely a runner picks a file up. A test may move, but not to a file that stands lower. */
export function standing(file: string): number {
  if (SHELVED.test(file)) return 0;
  return languageOf(file)?.suiteFiles.test(file) ? 2 : 1;
}
