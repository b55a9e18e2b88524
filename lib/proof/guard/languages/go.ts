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
  markers: {
    conditionalSkip: [
      new RegExp(`${T}Skip\\((?!\\d)|\\.Skip(?:f\\(|Now\\(|\\(")`),
      /\btesting\.Short\(\)|\b[XP](?:It|Describe|Context)\(/,
    ],
    likelySkip: [/(?<!func )\b[sS]kip(?:If|On|Unless|Without)\w*\(/],
    buildTag: [/^\/\/(?:go:build| \+build) (?<codes>.*)/],
    focus: [/\bF(?:It|Describe|Context)\(/],
    exit: [/\bos\.Exit\(0\)|\bruntime\.Goexit\(/],
    swallowedFailure: [/(?:^|\{|_ =)[ \t]*recover\(\)|\brecover\(\); \w+ != nil \{\s*(?:t\.Log|\})/m],
    swallowedError: [/^[ \t]*_ = [\w.]+\(|\brecover\(\)/m],
    droppedError: [/(?<=, )_(?= :?= )/],
    riggedRunner: [
      /\bfunc TestMain\((?![\s\S]{0,4000}?(?:\.Run\(|\(m[,)]))/,
      /\bm\.Run\(\)[^}]{0,2000}?\bos\.Exit\(0\)/,
    ],
    riggedProduct: [/\btesting\.Testing\(\)/],
    lineComment: [/\/\/\s?nolint\b(?::(?<codes>[\w, -]*))?/],
    wideComment: [/^\/\/\s?(?<codes>lint:(?:file-)?ignore \S+|revive:disable\S*)/],
    excludedFile: [/^\/\/(?:go:build ignore\b| Code generated .* DO NOT EDIT)/],
  },
  safeguards: [/^\t\/\/ (?:Unordered o|O)utput:/m],
};
