const TEST_FILE =
  /(?:[._-](?:tests?|spec|cy|e2e)|(?:^|\/)(?:test_[^/]*|test-[^/]*|tests?)|[a-z0-9](?:Tests?|Spec|IT|TestCase))\.\w+$|\.(?:bats|feature|t)$/;
const HELPER =
  /(?:^|\/)(?:test[_-](?:helper|util|setup|support|base|common)s?|(?:Abstract|Base)\w*)\.\w+$|helpers?_test\.go$/;
const TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|specs?|e2e)\//;
const HELPER_IN_FOLDER = /helper|util|support|setup|fixture|conftest|common/i;

/** Longer text is no path, and would only slow the patterns down. */
const MAX_PATH_LENGTH = 4096;

/** 2 for a test file, 1 for what may be one, 0 for source code and helpers. */
export function testLikeness(file: string): number {
  if (file.length > MAX_PATH_LENGTH) return 0;
  if (TEST_FILE.test(file) && !HELPER.test(file)) return 2;
  return TEST_FOLDER.test(file) && !HELPER_IN_FOLDER.test(file) ? 1 : 0;
}

export const mayHoldTests = (file: string): boolean => testLikeness(file) > 0;
