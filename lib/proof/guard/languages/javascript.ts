import { anyOf } from '../util.ts';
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
  markers: {
    skip: [
      modifier('skip|fixme'),
      /(?<![\w$.])x(?:it|test|describe|context|specify)(?:\s*[(.]| as )|\.each\(\[\]\)/,
      // Under another name, or by a computed one.
      /\{[^{}]{0,200}\bskip\b[^{}]{0,200}\}\s*=\s*(?:it|test|describe|suite)\b(?![.(])/,
      /= x(?:it|test|describe)\b(?![.(])/,
      new RegExp(`${RUNNER}\\[\\s*"+\\s*\\]\\s*\\(`),
    ],
    conditionalSkip: [
      modifier('skipIf|runIf|if|todo(?!\\(\\s*"+\\s*\\))'),
      option('skip|todo|ignore'),
      /\b(?:this|t|ctx|context|testInfo|task)\.(?:skip|todo)\(|(?<![\w$.]|function )(?:skip|pending)\([)"]/,
    ],
    focus: [modifier('only'), option('only'), /(?<![\w$.])(?:fit|fdescribe)(?:\(\s*"+\s*,|\.each)/],
    expectedFailure: [modifier('fails|failing|fail'), option('fails|expectFailure')],
    retry: [option('retry|retries'), /\bjest\.retryTimes\(|(?:\bthis|\))\.retries\(|\.configure\(\{\s*retries/],
    exit: [/\bprocess\.(?:exit\(\s*0?\s*\)|exitCode\s*=\s*0)/],
    timeout: [/\}, (?<codes>\d[\d_]{2,})\)/],
    swallowedError: [/\.catch\(\s*(?:\(_?\w*\)\s*=>\s*(?:\{\s*\}|undefined|null)|noop)\s*\)|\ballSettled\(/],
    riggedAssertion: [
      /(?:\b(?:const|let|var|function) (?:expect|assert)|^(?:const|let|var|function) (?:it|test)|\bglobal(?:This)?\.(?:expect|assert|it|test))\s*(?:\(|=\s*(?:\(|function|new Proxy|\{|\w+\s*=>))/m,
      /\bassert\.\w+\s*=[^=]|\bexpect\.extend\(\{\s*to(?:Be|Equal|StrictEqual|Throw)\b/,
    ],
    riggedProduct: [
      /\benv\.(?:VITEST\w*|JEST_WORKER_ID|NODE_TEST_CONTEXT)\b|\btypeof (?:jest|vi)\b/,
      /\b(?:NODE_ENV|env\.MODE) ?[!=]==? ?["']test["']/,
      /(?<![\w$.])(?:assert\.(?:ok|equal|deepEqual|strictEqual|deepStrictEqual|throws|rejects|match)|global(?:This)?\.expect)\s*=[^=]/,
    ],
    lineComment: [
      /^[\s/*]*@ts-(?:ignore|expect-error)\b/m,
      /^\W*(?:es|ox)lint-disable-(?:next-)?line\b(?<codes>(?:(?!--).)*)/,
      /^\W*(?:(?:istanbul|[cv]8) ignore (?:next|if|else)|(?<codes>biome-ignore\s[^:]*))/,
    ],
    wideComment: [
      /^[\s/*]*@(?:ts-nocheck|noflow)\b|^\W*\$Flow(?:FixMe|Ignore|ExpectedError)/,
      /^\W*(?:es|ox)lint-disable(?![\w-])(?<codes>(?:(?!--).)*)/,
      /^\/\*\s*eslint\s+(?<codes>[^*]{0,400}:\s*\[?["']?(?:off|warn|0|1)\b)/,
      /^\W*(?<codes>biome-ignore-\w+\s[^:]*)/,
      /^\W*(?:tslint:disable|deno-(?:lint|fmt)-ignore|prettier-ignore|jshint ignore)/,
      /^\W*(?:(?:istanbul|[cv]8) ignore(?! next| if| else)|node:coverage (?:ignore|disable))/,
    ],
    wideAnnotation: [/<!--\s*(?:eslint-disable|svelte-ignore|@vue-(?:ignore|skip|expect-error))/],
    warningFilter: [/\bprocess\.(?:noDeprecation = true|removeAllListeners\(["']warning)/],
    anyType: [/^any$/],
    doubleCast: [/\bas\s+(?:unknown\s*\)?\s*as|never)\b/],
    typeEscape: [/\bdeclare module "+\s*(?:;|$)/m],
    loosenedDocType: [/(?<=@(?:type|param|returns?) \{)(?:any|\*)\}/],
    nonNull: [/!$/],
    castOperator: [/\bas\s+(?!const$|any$|unknown$|never$)[^()]{1,200}$/],
  },
  safeguards: [/^\/\/ @ts-check\b/m, /^\W{0,4}@flow\b/m],
};
