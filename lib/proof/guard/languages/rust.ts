import { anyOf } from '../util.ts';
import type { Language } from './language.ts';

const TEST_ATTRIBUTE = /#\[(?:\w+::)*(?:test|rstest|test_case|quickcheck|wasm_bindgen_test)\b/;
const ATTRIBUTES = /(?:\s*#\[[^\]]{0,200}\]){0,5}?\s*/.source;
const CONDITION = /#\[cfg\((?!test\))(?<codes>[^\]]{0,200})\]/.source;

export const rust: Language = {
  files: /\.rs$/,
  grammar: () => 'rust',
  // The grammar leaves the arguments of a macro unparsed, so these are shown to it as a call and an array.
  prepare: (text) => text.replace(/(?<=assert(?:_eq|_ne)?)!(?=\()/g, ' ').replace(/(?<![:\w])vec!(?=\[)/g, '    '),
  suiteFiles: /(?:^|\/)(?:src|tests)\//,
  inlineTests: anyOf(TEST_ATTRIBUTE, /#\[cfg\((?:all\()?test\b/),
  isTest: ({ head, within }) => TEST_ATTRIBUTE.test(head) && !within.some((outer) => /\bfn /.test(outer)),
  assertion: /^(?:\w+\.)?(?:debug_|prop_)?assert\w*\(|\b(?:unwrap|expect)_err\(/,
  failure: /^(?:panic|unreachable)\(/,
  table: /(?<row>#\[(?:test_)?case(?:::\w+)?)(?=\()/,
  markers: {
    skip: [/#!?\[cfg\((?:any\(\)|false|FALSE)\)/],
    conditionalSkip: [
      /#\[\s*ignore\b/,
      /#\[cfg_attr\((?<codes>[^\]]{0,200})\b(?:ignore|should_panic)\b/,
      /#(?:\[cfg\(all\(test\b|!\[cfg\((?!test\)))(?<codes>[^\]]{0,200})/,
      new RegExp(`${CONDITION}(?=${ATTRIBUTES}(?:${TEST_ATTRIBUTE.source}|mod tests?\\b))`),
      new RegExp(`${TEST_ATTRIBUTE.source}\\]${ATTRIBUTES}${CONDITION}`),
    ],
    skippedDocComment: [/(?<=^\/\/[/!] ```(?:rust)?),? ?(?:ignore|no_run|should_panic|compile_fail|text)\b/],
    expectedFailure: [/#\[should_panic\b/],
    exit: [/\bprocess::exit\(0\)/],
    droppedFailure: [/\blet _ = (?!.*(?:unwrap|expect\(|\?))|\.ok\(\);(?<!=.{0,200})/],
    riggedProduct: [/\bcfg!\(test\)/],
    riggedRunner: [/\bmacro_rules!\s*assert(?:_eq|_ne)?\b/],
    lineAnnotation: [/#\[(?:cfg_attr\([^\]]{0,200}?)?(?:allow|expect)\((?<codes>[^)]{0,1000})/],
    wideAnnotation: [
      /#!\[(?:cfg_attr\([^\]]{0,200}?)?(?:allow|expect)\((?<codes>[^)]{0,1000})/,
      /#!?\[(?:rustfmt::skip|coverage\(off\))/,
    ],
  },
  safeguards: [
    /^#!\[(?:deny|forbid)\(/m,
    /^[ \t]*(?:pub )?mod \w{0,80}tests?(?:_\w+)?\b/m,
    /^[ \t]*#\[should_panic\(expected/m,
  ],
};
