import { anyOf } from '../patterns.ts';
import type { Language } from './language.ts';

/** The names that a `testing.T` goes by; `err.Error()` and `cursor.Skip(10)` are not its methods. */
const T = /(?:(?<![\w.])(?:t|tt|tb|b|f|t\d|s|suite)|\.[tT]|\bT\(\))\./.source;

export const go: Language = {
  files: /\.go$/,
  grammar: () => 'go',
  // The go tool passes over names that start with _ or a dot, and builds `_windows_test.go` only on Windows.
  suiteFiles:
    /^(?!(?:.*\/)?[_.]).*(?<!_(?:windows|darwin|plan9|js|wasm|android|ios|aix|solaris|\w{3,4}bsd|386|arm))_test\.go$/s,
  isTest: ({ name, within }) =>
    within.length === 0 && name !== 'TestMain' && /^(?:Test|Fuzz|Example)(?![a-z])/.test(name),
  testCall: /^[FXP]?(?:It|Specify)\(\)$/,
  assertion:
    /^(?:assert|require|is|qt)\.(?!New\()[A-Z]\w*\(|^(?:s|suite)\.(?:Require\(\)|Assert\(\)|(?:Equal|True|False|Nil|Not[A-Z]|NoError|Len|Contains)\w*\()|\b(?:Expect|Eventually)\(|\bAssert\w+\(/,
  failure: new RegExp(`${T}(?:(?:Error|Fatal)f?|Fail(?:Now)?)\\(\\)$`),
  markers: [
    {
      rule: 'test-skipped',
      files: 'tests',
      fineIn: 'new-files',
      pattern: anyOf(
        new RegExp(`${T}Skip\\((?!\\d)`),
        /\.Skip(?:f\(|Now\(|\(")|\btesting\.Short\(\)|\b[XP](?:It|Describe|Context)\(/,
      ),
    },
    {
      rule: 'test-skipped',
      files: /_test\.go$/,
      in: 'comment',
      fineIn: 'new-files',
      pattern: /^\/\/(?:go:build| \+build) (?<codes>.*)/,
    },
    {
      rule: 'test-skipped',
      files: 'tests',
      fineIn: 'new-files',
      unsure: true,
      pattern: /(?<!func )\b[sS]kip(?:If|On|Unless|Without)\w*\(/,
    },
    {
      rule: 'error-swallowed',
      files: 'product',
      unsure: true,
      pattern: /^[ \t]*_ = [\w.]+\(|\brecover\(\)/m,
    },
    { rule: 'error-swallowed', fineIn: 'new-lines', unsure: true, pattern: /(?<=, )_ :?= / },
    { rule: 'test-focused', files: 'tests', pattern: /\bF(?:It|Describe|Context)\(/ },
    { rule: 'test-cut-short', files: 'tests', fineIn: 'new-files', pattern: /\bos\.Exit\(0\)|\bruntime\.Goexit\(/ },
    {
      rule: 'assertion-swallowed',
      files: 'tests',
      fineIn: 'new-files',
      pattern: /(?:^|\{|_ =)[ \t]*recover\(\)|\brecover\(\); \w+ != nil \{\s*(?:t\.Log|\})/m,
    },
    { rule: 'check-rigged', files: 'tests', pattern: /\bfunc TestMain\((?![\s\S]{0,4000}?(?:\.Run\(|\(m[,)]))/ },
    { rule: 'check-rigged', files: 'tests', pattern: /\bm\.Run\(\)[^}]{0,2000}?\bos\.Exit\(0\)/ },
    { rule: 'check-rigged', files: 'product', pattern: /\btesting\.Testing\(\)/ },
    { rule: 'suppression', in: 'comment', fineIn: 'new-tests', pattern: /\/\/\s?nolint\b(?::(?<codes>[\w, -]*))?/ },
    { rule: 'suppression', in: 'comment', pattern: /^\/\/\s?(?<codes>lint:(?:file-)?ignore \S+|revive:disable\S*)/ },
    {
      rule: 'suppression',
      in: 'comment',
      fineIn: 'new-files',
      pattern: /^\/\/(?:go:build ignore\b| Code generated .* DO NOT EDIT)/,
    },
  ],
  safeguards: [/^\t\/\/ (?:Unordered o|O)utput:/m],
};
