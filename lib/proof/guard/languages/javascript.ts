import { anyOf } from '../patterns.ts';
import type { Language } from './language.ts';

const TYPESCRIPT = /\.(?:[cm]?ts|tsx|vue|svelte)$/;
const COMPONENT = /\.(?:vue|svelte)$/;
const RUNNER = /(?<![\w$.])(?:it|test|describe|suite|context|specify)(?:\s*\.\s*\w+){0,3}?\s*/.source;
const modifier = (names: string) => new RegExp(`${RUNNER}\\.\\s*(?:${names})\\b`);
const option = (names: string) =>
  new RegExp(
    `(?:${RUNNER}|\\bt\\.test)\\(\\s*"+\\s*,\\s*\\{[^{}]{0,200}?\\b(?:${names})\\b(?!\\s*:\\s*(?:false|0)\\b)`,
  );

const OUTSIDE_SCRIPTS = /(?:^|<\/script>)[\s\S]*?(?:<script\b(?:"[^"]*"|[^>"])*>|$)/g;

export const javascript: Language = {
  files: /\.(?:[cm]?[jt]s|[jt]sx|vue|svelte)$/,
  grammar: (file) => (file.endsWith('.tsx') ? 'tsx' : TYPESCRIPT.test(file) ? 'typescript' : 'javascript'),
  prepare: (text, file) =>
    COMPONENT.test(file) ? text.replace(OUTSIDE_SCRIPTS, (markup) => markup.replace(/[^\n]/g, ' ')) : text,
  suiteFiles: /[._-](?:test|spec|cy|test-d)\.[cm]?[jt]sx?$|(?:^|\/)(?:__tests__\/|test(?:-[^/]*)?\.[cm]?[jt]s$)/,
  testCall:
    /^(?:[xf]?(?:it|test|specify)|(?:t|Deno)\.test)(?:\.(?:only|skip|todo|concurrent|serial|sequential|fails|failing|fixme|each|for|skipIf|runIf|if)(?:\(\))?)*\.?\(\)$/,
  assertion: anyOf(
    /\bexpect(?:TypeOf|\.soft|\.poll|\.assertions|\.hasAssertions)?\(|\bshould[.(]/,
    /^(?:t\.|sinon\.|chai\.)?assert(?:[A-Z]\w*|(?:\.\w+){1,2})?\(/,
    /^(?:(?:deep|not)?(?:[sS]trict)?[eE]qual|ok|throws|rejects)\(/,
    /^t\.(?:is|not|ok|notOk|true|false|truthy|falsy|\w*[eE]quals?|\w*[sS]ame|like|match|regex|throws\w*|rejects|error|snapshot|plan)\(/,
  ),
  failure: /^(?:(?:assert|expect|t|done)\.)?fail\(|^throw new \w*Error\(/,
  table: /\.(?:each|for)\s*(?:<[^()]{0,200}>)?\(\s*|(?<![\w$.)\]])(?=[\w$]+\.forEach\()/,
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
      pattern: anyOf(
        option('retry|retries'),
        /\bjest\.retryTimes\(|(?:\bthis|\))\.retries\(|\.configure\(\{\s*retries/,
      ),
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
        /(?:\b(?:const|let|var|function) (?:expect|assert)|^(?:const|let|var|function) (?:it|test)|\bglobal(?:This)?\.(?:expect|assert|it|test))\s*(?:\(|=\s*(?:\(|function|new Proxy|\{|\w+\s*=>))|\bassert\.\w+\s*=[^=]|\bexpect\.extend\(\{\s*to(?:Be|Equal|StrictEqual|Throw)\b/m,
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
      withStrings: true,
      pattern: /\b(?:NODE_ENV|env\.MODE) ?[!=]==? ?["']test["']/,
    },
    { rule: 'suppression', in: 'comment', fineIn: 'new-tests', pattern: /^[\s/*]*@ts-(?:ignore|expect-error)\b/m },
    {
      rule: 'suppression',
      in: 'comment',
      fineIn: 'new-tests',
      pattern: /^\W*(?:(?:istanbul|[cv]8) ignore (?:next|if|else)|(?<codes>biome-ignore\s[^:]*))/,
    },
    {
      rule: 'suppression',
      in: 'comment',
      pattern: /^[\s/*]*@(?:ts-nocheck|noflow)\b|^\W*\$Flow(?:FixMe|Ignore|ExpectedError)/,
    },
    {
      rule: 'suppression',
      in: 'comment',
      fineIn: 'new-tests',
      pattern: /^\W*(?:es|ox)lint-disable-(?:next-)?line\b(?<codes>(?:(?!--).)*)/,
    },
    { rule: 'suppression', in: 'comment', pattern: /^\W*(?:es|ox)lint-disable(?![\w-])(?<codes>(?:(?!--).)*)/ },
    {
      rule: 'suppression',
      in: 'comment',
      pattern: /^\/\*\s*eslint\s+(?<codes>[^*]{0,400}:\s*\[?["']?(?:off|warn|0|1)\b)/,
    },
    { rule: 'suppression', in: 'comment', pattern: /^\W*(?<codes>biome-ignore-\w+\s[^:]*)/ },
    {
      rule: 'suppression',
      in: 'comment',
      pattern:
        /^\W*(?:tslint:disable|deno-(?:lint|fmt)-ignore|prettier-ignore|jshint ignore|(?:istanbul|[cv]8) ignore(?! next| if| else)|node:coverage (?:ignore|disable))/,
    },
    // `(...args: any) => any` is the usual way to say "any function".
    {
      rule: 'type-escape',
      in: 'predefined_type',
      fineIn: 'new-tests',
      pattern: /^any$/,
      unless: /\bextends \(\.\.\.\w+: any/,
    },
    {
      rule: 'type-cast',
      in: 'as_expression',
      fineIn: 'new-files',
      unsure: true,
      pattern: /\bas\s+(?!const$|any$|unknown$|never$)[^()]{1,200}$/,
    },
    {
      rule: 'error-swallowed',
      fineIn: 'new-tests',
      unsure: true,
      pattern: /\.catch\(\s*(?:\(_?\w*\)\s*=>\s*(?:\{\s*\}|undefined|null)|noop)\s*\)|\ballSettled\(/,
    },
    {
      rule: 'timeout-raised',
      files: 'tests',
      fineIn: 'new-files',
      unsure: true,
      pattern: /\}, (?<codes>\d[\d_]{2,})\)/,
    },
    {
      rule: 'suppression',
      files: 'tests',
      fineIn: 'new-files',
      withStrings: true,
      pattern: /\bprocess\.(?:noDeprecation = true|removeAllListeners\(["']warning)/,
    },
    {
      rule: 'type-escape',
      files: TYPESCRIPT,
      fineIn: 'new-tests',
      pattern: /\bas\s+(?:unknown\s*\)?\s*as|never)\b/,
    },
    { rule: 'type-escape', in: 'non_null_expression', fineIn: 'new-lines', pattern: /!$/ },
    {
      rule: 'type-escape',
      in: 'comment',
      fineIn: 'new-lines',
      pattern: /(?<=@(?:type|param|returns?) \{)(?:any|\*)\}/,
    },
    {
      rule: 'suppression',
      files: COMPONENT,
      pattern: /<!--\s*(?:eslint-disable|svelte-ignore|@vue-(?:ignore|skip|expect-error))/,
    },
    { rule: 'type-escape', files: TYPESCRIPT, pattern: /\bdeclare module "+\s*(?:;|$)/m },
  ],
  safeguards: [/^\/\/ @ts-check\b/m, /^\W{0,4}@flow\b/m],
};
