import { anyOf, C_COMMENT, QUOTED } from '../syntax/lexer.ts';
import { type Language, TABLE_NAME } from './language.ts';

const TYPESCRIPT = /\.(?:[cm]?ts|tsx|vue|svelte)$/;
const RUNNER = /(?<![\w$.])(?:it|test|describe|suite|context|specify)(?:\s*\.\s*\w+){0,3}?\s*/.source;
const modifier = (names: string) => new RegExp(`${RUNNER}\\.\\s*(?:${names})\\b`);
const option = (names: string) =>
  new RegExp(
    `(?:${RUNNER}|\\bt\\.test)\\(\\s*"+\\s*,\\s*\\{[^{}]{0,200}?\\b(?:${names})\\b(?!\\s*:\\s*(?:false|0)\\b)`,
  );

/** A slash starts a pattern only where a value may stand. */
const REGEX = /\/(?<=(?:[(,=:[&|?{;]|[^\w)\]]!|=>|\breturn)\s*\/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)+\/?/;

export const javascript: Language = {
  files: /\.(?:[cm]?[jt]s|[jt]sx|vue|svelte)$/,
  // In JSX text, the apostrophe of "don't" starts no string and a URL starts no comment.
  lexicon: {
    comment: new RegExp(`(?<!https?:)(?:${C_COMMENT.source})`),
    string: anyOf(new RegExp(`(?<![a-zA-Z])(?:${QUOTED.source})`), REGEX),
    templates: true,
  },
  layout: 'lines',
  suiteFiles: /[._-](?:test|spec|cy|test-d)\.[cm]?[jt]sx?$|(?:^|\/)(?:__tests__\/|test(?:-[^/]*)?\.[cm]?[jt]s$)/,
  definition:
    /^(?:export )?(?:default )?(?:(?:async )?function\*? ?(?<name>[\w$]+)|(?:const|let|var) (?<alias>[\w$]+)(?::[^=]+)? ?= ?(?:async ?)?(?:function\b|(?:[(<].*|[\w$]+ ?)=>$))/,
  testCall:
    /(?:(?<![\w$.])[xf]?(?:it|test|specify)|\b(?:t|Deno)\.test)(?:\s*\.\s*(?:only|skip|todo|concurrent|serial|sequential|fails|failing|fixme|each|for|skipIf|runIf)\b)*\s*(?:<[^()]{0,200}>)?"*\(/,
  assertion: anyOf(
    /\bexpect(?:TypeOf|\.soft|\.poll|\.assertions|\.hasAssertions)?\s*[(<]/,
    /(?<![\w$.])(?:t\.|sinon\.|chai\.)?assert(?:[A-Z]\w*|(?:\.\w+){1,2})?\s*[(<]/,
    /(?<![\w$.])(?:(?:deep|not)?(?:[sS]trict)?[eE]qual|ok|throws|rejects)\(/,
    /\bt\.(?:is|not|ok|notOk|true|false|truthy|falsy|\w*[eE]quals?|\w*[sS]ame|like|match|regex|throws\w*|rejects|error|snapshot|plan)\(/,
    /(?<=\.)should[.(]/,
  ),
  failure: /(?<![\w$.])(?:(?:assert|expect|t|done)\.)?fail\(|\bthrow new \w*Error\(/,
  table: new RegExp(
    `\\.(?:each|for)\\s*(?:<[^()]{0,200}>)?\\(\\s*\\[|\\bof\\s+\\[|${TABLE_NAME}(?::[^=\\n]{1,200})?\\s*=\\s*\\[`,
  ),
  markers: [
    {
      rule: 'test-skipped',
      files: 'tests',
      pattern: anyOf(
        modifier('skip|fixme'),
        /(?<![\w$.])x(?:it|test|describe|context|specify)(?:\s*[(.]| as )/,
        /\.each\(\[\]\)/,
        // Under another name.
        /\{[^{}]{0,200}\bskip\b[^{}]{0,200}\}\s*=\s*(?:it|test|describe|suite)\b(?![.(])/,
        /= x(?:it|test|describe)\b(?![.(])/,
      ),
    },
    {
      rule: 'test-skipped',
      files: 'tests',
      fineIn: 'new-files',
      pattern: anyOf(modifier('skipIf|runIf|if|todo(?!\\(\\s*"+\\s*\\))'), option('skip|todo|ignore')),
    },
    {
      rule: 'test-skipped',
      files: 'tests',
      fineIn: 'new-files',
      pattern: /\b(?:this|t|ctx|context|testInfo|task)\.(?:skip|todo)\(|(?<![\w$.]|function )(?:skip|pending)\([)"]/,
    },
    { rule: 'test-skipped', files: 'tests', pattern: new RegExp(`${RUNNER}\\[\\s*"+\\s*\\]\\s*\\(`) },
    {
      rule: 'test-focused',
      files: 'tests',
      pattern: anyOf(modifier('only'), option('only'), /(?<![\w$.])(?:fit|fdescribe)(?:\(\s*"+\s*,|\.each)/),
    },
    {
      rule: 'test-expected-to-fail',
      files: 'tests',
      pattern: anyOf(modifier('fails|failing|fail'), option('fails|expectFailure')),
    },
    {
      rule: 'test-retried',
      files: 'tests',
      fineIn: 'new-files',
      pattern: anyOf(option('retry|retries'), /\bjest\.retryTimes\(|\bthis\.retries\(|\.configure\(\{\s*retries/),
    },
    {
      rule: 'test-cut-short',
      files: 'tests',
      fineIn: 'new-files',
      pattern: /\bprocess\.(?:exit\(\s*0?\s*\)|exitCode\s*=\s*0)/,
    },
    {
      rule: 'check-rigged',
      files: 'tests',
      fineIn: 'new-files',
      pattern:
        /\b(?:(?:const|let|var|function) |global(?:This)?\.)(?:expect|assert|it|test)\s*(?:\(|=\s*(?:\(|function|new Proxy|\{|\w+\s*=>))|\bassert\.\w+\s*=[^=]|\bexpect\.extend\(\{\s*to(?:Be|Equal|StrictEqual|Throw)\b/,
    },
    {
      rule: 'check-rigged',
      files: 'product',
      pattern: /\benv\.(?:VITEST\w*|JEST_WORKER_ID|NODE_TEST_CONTEXT)\b|\btypeof (?:jest|vi)\b/,
    },
    {
      rule: 'check-rigged',
      files: 'product',
      pattern:
        /(?<![\w$.])(?:assert\.(?:ok|equal|deepEqual|strictEqual|deepStrictEqual|throws|rejects|match)|global(?:This)?\.expect)\s*=[^=]/,
    },
    {
      rule: 'check-rigged',
      files: 'product',
      in: 'strings',
      pattern: /\b(?:NODE_ENV|env\.MODE) ?[!=]==? ?["']test["']/,
    },
    { rule: 'suppression', in: 'comments', fineIn: 'new-tests', pattern: /^[\s/*]*@ts-(?:ignore|expect-error)\b/m },
    {
      rule: 'suppression',
      in: 'comments',
      pattern: /^[\s/*]*@(?:ts-nocheck|noflow)\b|^\W*\$Flow(?:FixMe|Ignore|ExpectedError)/,
    },
    {
      rule: 'suppression',
      in: 'comments',
      fineIn: 'new-tests',
      pattern: /^\W*(?:es|ox)lint-disable-(?:next-)?line\b(?<codes>(?:(?!--).)*)/,
    },
    { rule: 'suppression', in: 'comments', pattern: /^\W*(?:es|ox)lint-disable(?![\w-])(?<codes>(?:(?!--).)*)/ },
    {
      rule: 'suppression',
      in: 'comments',
      pattern: /^\/\*\s*eslint\s+(?<codes>[^*]{0,400}:\s*\[?["']?(?:off|warn|0|1)\b)/,
    },
    { rule: 'suppression', in: 'comments', pattern: /^\W*(?<codes>biome-ignore[\w-]*\s[^:]*)/ },
    {
      rule: 'suppression',
      in: 'comments',
      pattern:
        /^\W*(?:tslint:disable|deno-(?:lint|fmt)-ignore|prettier-ignore|jshint ignore|(?:istanbul|[cv]8) ignore|node:coverage (?:ignore|disable))/,
    },
    {
      rule: 'type-escape',
      files: TYPESCRIPT,
      fineIn: 'new-tests',
      pattern:
        /(?:\bas\s+|(?:[:<|]|=>|,(?<=<[^()<>;=]{1,200})|=(?<=\btype \w+ =))\s{0,9})any\b(?=\s*(?:[,;)\]}>=|[{&?]|$)|\s+as\b)(?<!import [^;]{0,200}\bany|\bextends \(\.\.\.\w+: any(?:(?:\[\])?\) => any)?)/m,
    },
    { rule: 'type-escape', files: TYPESCRIPT, fineIn: 'new-tests', pattern: /\bas\s+(?:unknown\s*\)?\s*as|never)\b/ },
    {
      rule: 'type-escape',
      files: TYPESCRIPT,
      fineIn: 'new-lines',
      pattern: /(?<=[\w)\]])!(?=[.;,)[\]]| [-+*/?:}]|$)/m,
    },
    {
      rule: 'type-escape',
      in: 'comments',
      fineIn: 'new-lines',
      pattern: /(?<=@(?:type|param|returns?) \{)(?:any|\*)\}/,
    },
    {
      rule: 'suppression',
      files: /\.(?:vue|svelte)$/,
      pattern: /<!--\s*(?:eslint-disable|svelte-ignore|@vue-(?:ignore|skip|expect-error))/,
    },
    { rule: 'type-escape', files: TYPESCRIPT, pattern: /\bdeclare module "+\s*(?:;|$)/m },
  ],
  safeguards: [/^\/\/ @ts-check\b/m, /^\W{0,4}@flow\b/m],
};
