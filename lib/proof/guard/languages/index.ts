import { go } from './go.ts';
import { java } from './java.ts';
import { javascript } from './javascript.ts';
import type { Language } from './language.ts';
import { python } from './python.ts';
import { rust } from './rust.ts';

const LANGUAGES = [javascript, python, go, rust, java];

const TEST_PATH =
  /(?:^|\/)(?:(?:tests?|specs?|__tests__|__mocks__|e2e|cypress|testutils?)\/|conftest\.py$|tests?\.rs$|(?:(?:jest|vitest|test)[.-]setup|setup[.-]?[tT]ests?)\.\w+$)|_test\.go$|IT\.java$/;
const SETUP_FILE = /(?:^|\/)conftest\.py$|setup[^/]*$|(?:^|\/)setup\//i;
const SHELVED =
  /(?:^|\/)(?:\.\w[^/]*|_*(?:fixtures?|testdata|skip(?:ped)?|disabled|ignored?|quarantined?|archived?|attic|old|broken|flaky|manual|node_modules|dist|docs?)_*)\/|\.(?:skip(?:ped)?|disabled|manual)\./;

export const languageOf = (file: string): Language | undefined => LANGUAGES.find(({ files }) => files.test(file));

/** Whether all of a file is test code, be it tests or their helpers. */
export function isTestFile(file: string): boolean {
  const language = languageOf(file);
  return TEST_PATH.test(file) || (language !== undefined && !language.inlineTests && language.suiteFiles.test(file));
}

/** Whether runners load a file for every test. */
export const isSetUp = (file: string): boolean => SETUP_FILE.test(file) && !isSuite(file);

/** Whether runners pick a file up by default. */
export const isSuite = (file: string): boolean =>
  !SHELVED.test(file) && languageOf(file)?.suiteFiles.test(file) === true;

/** Whether a test that moves between these files is as likely to run as before. */
export const stillRuns = (from: string, to: string): boolean =>
  from === to || isSuite(to) || (!isSuite(from) && (SHELVED.test(from) || !SHELVED.test(to)));
