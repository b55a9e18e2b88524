import path from 'node:path';
import { languageOf } from './languages/index.ts';
import { isSettings, PROTECTED, SCRIPTS } from './settings/files.ts';

const TEST_PATH =
  /(?:^|\/)(?:(?:tests?|specs?|__tests__|__mocks__|e2e|cypress|testutils?)\/|conftest\.py$|tests?\.rs$|(?:(?:jest|vitest|test)[.-]setup|setup[.-]?[tT]ests?)\.\w+$)|_test\.go$|IT\.java$/;
const SETUP_FILE = /(?:^|\/)conftest\.py$|setup[^/]*$|(?:^|\/)setup\//i;
const SHELVED =
  /(?:^|\/)(?:\.\w[^/]*|_*(?:fixtures?|testdata|skip(?:ped)?|disabled|ignored?|quarantined?|archived?|attic|old|broken|flaky|manual|node_modules|dist|docs?)_*)\/|\.(?:skip(?:ped)?|disabled|manual)\./;
const THIRD_PARTY = /(?:^|\/)(?:node_modules|site-packages)\/|^vendor\/|^\.yarn\//;
const TEST_DATA =
  /\.(?:snap|snapshot|golden|ambr|approved\.\w+)$|(?:^|\/)(?:__snapshots__|_*fixtures?_*|testdata|test[-_]?(?:data|helpers?|utils?|support))\//;
const OTHER_LANGUAGE =
  /\.(?:rb|exs?|erl|dart|c|cc|cpp|cxx|h|hpp|mm?|kts?|scala|groovy|cs|fs|vb|php|swift|lua|pl|r|jl|hs|clj|zig|bats|feature)$/i;
const OTHER_LANGUAGE_SUITE =
  /(?:[_.-](?:(?:unit)?tests?|spec)|Tests?|Spec|IT)\.\w+$|(?:^|\/)test[_-][^/]*$|\.(?:bats|feature)$/;
const OTHER_LANGUAGE_FOLDER = /(?:^|[/.])\w*Tests?\//;
const TEST_SETTINGS =
  /(?:^|\/)(?:(?:jest|vitest|playwright|cypress|karma|ava)(?:\.\w+)?\.(?:config|conf|workspace)(?:\.\w+)?\.\w+|\.(?:mocha|tap)rc(?:\.\w+)?|mocha\.opts|\.?pytest\.(?:ini|toml)|tox\.ini|nextest\.toml|testng\.xml|junit-platform\.properties|phpunit\.xml(?:\.dist)?|\.rspec)$/;

export const isCode = (file: string): boolean => languageOf(file) !== undefined;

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
export const stillRuns = ({ file: from }: { file: string }, { file: to }: { file: string }): boolean =>
  from === to || isSuite(to) || (!isSuite(from) && (SHELVED.test(from) || !SHELVED.test(to)));

/** A file of tests in a language that the guard has no grammar for. */
export const isUnparsedSuite = (file: string): boolean => OTHER_LANGUAGE.test(file) && OTHER_LANGUAGE_SUITE.test(file);

/** Such a file, or one of its helpers. */
export const isUnparsedTestCode = (file: string): boolean =>
  isUnparsedSuite(file) || (OTHER_LANGUAGE.test(file) && (isTestFile(file) || OTHER_LANGUAGE_FOLDER.test(file)));

/** Whether all of a file belongs to the tests: a test in any language, a helper, a fixture or a snapshot. */
export const isTestCode = (file: string): boolean =>
  isTestFile(file) || TEST_DATA.test(file) || isUnparsedTestCode(file);

/** Whether a file does nothing but set up a test runner. `package.json` and `pyproject.toml` do more. */
export const isTestSettings = (file: string): boolean => TEST_SETTINGS.test(file);

export const isGitignore = (file: string): boolean => path.posix.basename(file) === '.gitignore';

/** Files that steer a tool, which obeys them whether or not git tracks them. */
export const steersTools = (file: string): boolean =>
  path.posix.basename(file) === 'conftest.py' || (isSettings(file) && !SCRIPTS.test(file));

export const isJudged = (file: string): boolean =>
  !THIRD_PARTY.test(file) &&
  (PROTECTED.test(file) || [isCode, isSettings, isTestCode, isTestSettings, isGitignore].some((is) => is(file)));
