import { isTestFile } from './languages/index.ts';

const TEST_DATA =
  /\.(?:snap|snapshot|golden|ambr|approved\.\w+)$|(?:^|\/)(?:__snapshots__|_*fixtures?_*|testdata|test[-_]?(?:data|helpers?|utils?|support))\//;
const OTHER_LANGUAGE_TEST =
  /(?:_(?:test|spec)\.(?:rb|exs|dart|cc|cpp|c)|(?:Tests?|Spec)\.(?:kt|scala|groovy|cs|php|swift)|\.(?:bats|feature))$/;
const TEST_SETTINGS =
  /(?:^|\/)(?:(?:jest|vitest|playwright|cypress|karma|ava)(?:\.\w+)?\.(?:config|conf|workspace)(?:\.\w+)?\.\w+|\.(?:mocha|tap)rc(?:\.\w+)?|mocha\.opts|\.?pytest\.(?:ini|toml)|tox\.ini|nextest\.toml|testng\.xml|junit-platform\.properties|phpunit\.xml(?:\.dist)?|\.rspec)$/;

/** Whether all of a file belongs to the tests: a test in any language, a helper, a fixture or a snapshot. */
export const isTestCode = (file: string): boolean =>
  isTestFile(file) || TEST_DATA.test(file) || OTHER_LANGUAGE_TEST.test(file);

/** Whether a file does nothing but set up a test runner. `package.json` and `pyproject.toml` do more. */
export const isTestSettings = (file: string): boolean => TEST_SETTINGS.test(file);
