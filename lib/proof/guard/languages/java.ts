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
  markers: {
    conditionalSkip: [
      /@(?:[\w.]+\.)?(?:Disabled|Ignore)\b|@Test\([^)]{0,200}\benabled\s*=\s*false|\babstract class \w+Tests?\b/,
      /@(?:[\w.]+\.)?(?:DisabledOn\w+\((?<codes>[^)]{0,200})|(?:Dis|En)abled(?:If|On|For|In)\w*)/,
      /\bassum(?:e(?:True|False|That|NotNull|NoException)|ingThat)\(|\bAssumptions\.abort\(/,
      /\bnew (?:Skip|TestAborted|AssumptionViolated)Exception\(/,
    ],
    expectedFailure: [/@Test\([^)]{0,200}\bexpected(?:Exceptions)?\s*=|@ExpectedToFail\b/],
    retry: [/@(?:RetryingTest|RepeatedIfExceptionsTest)\b|\bretryAnalyzer\s*=|\bfailureThreshold\s*=/],
    exit: [/\bSystem\.exit\(0\)/],
    droppedFailure: [/(?<=\bcatch \()(?:Exception|Throwable)\b/],
    lineAnnotation: [
      /@(?:[\w.]+\.)?Suppress(?:FB)?(?:Warnings|Lint)\s*\((?:\s*value\s*=)?(?<codes>(?:(?!justification)[^)]){0,400})/,
    ],
    wideComment: [
      /^\W*(?:NOPMD|CHECKSTYLE[:. ]?\s*OFF|SUPPRESS CHECKSTYLE|noinspection|spotless:off|@formatter:off)\b/i,
    ],
    warningFilter: [/\bStrictness\.LENIENT\b|\bMockitoJUnitRunner\.Silent\b/],
  },
  safeguards: [/^[ \t]*@Nested\b/m],
};
