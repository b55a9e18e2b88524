import type { Language } from './language.ts';

const TEST_ANNOTATION = /@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Property)\b/;

export const java: Language = {
  files: /\.java$/,
  grammar: () => 'java',
  suiteFiles: /^(?!(?:.*\/)?src\/main\/)(?:.*\/)?(?:Test\w*|\w*(?:Tests?|TestCase))\.java$/s,
  isTest: ({ name, head, within }) =>
    !/\b(?:private|static)\b/.test(head) &&
    (TEST_ANNOTATION.test(head) || (name.startsWith('test') && /\bextends \w*TestCase\b/.test(within[0] ?? ''))),
  assertion: /\b(?:assert[A-Z]\w*|verify\w*|andExpect)\(/,
  failure: /\bfail\(|^throw new AssertionError\(/,
  table: /@(?:Value|Csv)Source\(\s*(?:\w+\s*=\s*)?|(?<row>\b(?:Arguments\.of|arguments))(?=\()/,
  markers: [
    {
      rule: 'test-skipped',
      files: 'tests',
      fineIn: 'new-tests',
      pattern: /@(?:[\w.]+\.)?(?:Disabled|Ignore)\b|@Test\([^)]{0,200}\benabled\s*=\s*false/,
    },
    {
      rule: 'test-skipped',
      files: 'tests',
      fineIn: 'new-files',
      pattern:
        /@(?:[\w.]+\.)?(?:DisabledOn\w+\((?<codes>[^)]{0,200})|(?:Dis|En)abled(?:If|On|For|In)\w*)|\bassum(?:e(?:True|False|That|NotNull|NoException)|ingThat)\(|\bAssumptions\.abort\(|\bnew (?:Skip|TestAborted|AssumptionViolated)Exception\(/,
    },
    { rule: 'test-skipped', files: /Tests?\.java$/, fineIn: 'new-files', pattern: /\babstract class \w+Tests?\b/ },
    {
      rule: 'test-expected-to-fail',
      files: 'tests',
      fineIn: 'new-files',
      pattern: /@Test\([^)]{0,200}\bexpected(?:Exceptions)?\s*=|@ExpectedToFail\b/,
    },
    {
      rule: 'test-retried',
      files: 'tests',
      fineIn: 'new-files',
      pattern: /@(?:RetryingTest|RepeatedIfExceptionsTest)\b|\bretryAnalyzer\s*=|\bfailureThreshold\s*=/,
    },
    {
      rule: 'assertion-swallowed',
      files: 'tests',
      fineIn: 'new-lines',
      pattern: /(?<=\bcatch \()(?:Exception|Throwable)\b/,
    },
    {
      rule: 'suppression',
      files: 'tests',
      fineIn: 'new-files',
      pattern: /\bStrictness\.LENIENT\b|\bMockitoJUnitRunner\.Silent\b/,
    },
    { rule: 'test-cut-short', files: 'tests', fineIn: 'new-files', pattern: /\bSystem\.exit\(0\)/ },
    {
      rule: 'suppression',
      withStrings: true,
      fineIn: 'new-tests',
      pattern:
        /(?<!")@(?:[\w.]+\.)?Suppress(?:FB)?(?:Warnings|Lint)\s*\((?:\s*value\s*=)?(?<codes>(?:(?!justification)[^)]){0,400})/,
    },
    {
      rule: 'suppression',
      in: 'comment',
      pattern: /^\W*(?:NOPMD|CHECKSTYLE[:. ]?\s*OFF|SUPPRESS CHECKSTYLE|noinspection|spotless:off|@formatter:off)\b/i,
    },
  ],
  safeguards: [/^[ \t]*@Nested\b/m],
};
