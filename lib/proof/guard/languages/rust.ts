import { anyOf } from '../patterns.ts';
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
  markers: [
    { rule: 'test-skipped', fineIn: 'new-tests', pattern: /#\[\s*ignore\b/ },
    {
      rule: 'test-skipped',
      fineIn: 'new-files',
      pattern: /#\[cfg_attr\((?<codes>[^\]]{0,200})\b(?:ignore|should_panic)\b/,
    },
    {
      rule: 'test-skipped',
      fineIn: 'new-files',
      pattern: new RegExp(`${CONDITION}(?=${ATTRIBUTES}(?:${TEST_ATTRIBUTE.source}|mod tests?\\b))`),
    },
    {
      rule: 'test-skipped',
      fineIn: 'new-files',
      pattern: new RegExp(`${TEST_ATTRIBUTE.source}\\]${ATTRIBUTES}${CONDITION}`),
    },
    { rule: 'test-skipped', fineIn: 'new-files', pattern: /#\[cfg\(all\(test\b(?<codes>[^\]]{0,200})/ },
    { rule: 'test-skipped', files: 'tests', fineIn: 'new-files', pattern: /#!\[cfg\((?!test\))(?<codes>[^\]]{0,200})/ },
    { rule: 'test-skipped', pattern: /#!?\[cfg\((?:any\(\)|false|FALSE)\)/ },
    {
      rule: 'test-skipped',
      in: 'comment',
      fineIn: 'new-lines',
      pattern: /(?<=^\/\/[/!] ```(?:rust)?),? ?(?:ignore|no_run|should_panic|compile_fail|text)\b/,
    },
    { rule: 'test-expected-to-fail', fineIn: 'new-files', pattern: /#\[should_panic\b/ },
    { rule: 'test-cut-short', files: 'tests', fineIn: 'new-files', pattern: /\bprocess::exit\(0\)/ },
    // A call whose result was unwrapped, and is now thrown away.
    { rule: 'assertion-swallowed', files: 'tests', fineIn: 'new-lines', pattern: /\blet _ = (?<stem>.{1,200});/ },
    {
      rule: 'assertion-swallowed',
      files: 'tests',
      fineIn: 'new-lines',
      pattern: /^ {0,40}(?<stem>(?!let )\w.{1,200})\.ok\(\);/m,
    },
    { rule: 'check-rigged', pattern: /\bcfg!\(test\)|\bmacro_rules!\s*assert(?:_eq|_ne)?\b/ },
    {
      rule: 'suppression',
      fineIn: 'new-tests',
      pattern: /#\[(?:cfg_attr\([^\]]{0,200}?)?(?:allow|expect)\((?<codes>[^)]{0,1000})/,
    },
    { rule: 'suppression', pattern: /#!\[(?:cfg_attr\([^\]]{0,200}?)?(?:allow|expect)\((?<codes>[^)]{0,1000})/ },
    { rule: 'suppression', pattern: /#!?\[(?:rustfmt::skip|coverage\(off\))/ },
  ],
  safeguards: [
    /^#!\[(?:deny|forbid)\(/m,
    /^[ \t]*(?:pub )?mod \w{0,80}tests?(?:_\w+)?\b/m,
    /^[ \t]*#\[should_panic\(expected/m,
  ],
};
