import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LANGUAGES } from '../../lib/proof/guard/languages/index.ts';
import { lex } from '../../lib/proof/guard/syntax/lexer.ts';
import { rulesOf, verdictOn } from './edits.ts';

const SEEDED = { seed: 20_270_101, numRuns: 200 };
const FRAGMENTS = [
  ...'"\'`/\\*#(){}[]<>$;:,.=!@ \n\té😀',
  '//',
  '/*',
  '*/',
  '${',
  '"""',
  'r#"',
  '"#',
  '\n    ',
  'it(',
  'expect(',
  'assert ',
  'def test_a():',
  '#[test] fn a()',
  '@Test void a()',
  'func TestA()',
  't.Fatal(',
  'if ',
  'return',
  'try ',
  'rules',
  'a',
];
const noise = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 60, size: 'max' }).map((parts) => parts.join(''));

const quoted = (text) => JSON.stringify(text);
const slashes = (text) => `// ${text.replaceAll('\n', ' ')}`;
const block = (text) => `/* ${text.replaceAll('*', '')} */`;
/** Ways to write any text as something that is not code. */
const HIDING_PLACES = {
  javascript: [
    quoted,
    slashes,
    block,
    (text) => `\`${text.replace(/[`\\$]/g, '\\$&')}\``,
    (text) => `/a${text.replace(/\W/g, (mark) => (mark === '\n' ? '' : `\\${mark}`))}/`,
  ],
  python: [quoted, (text) => `# ${text.replaceAll('\n', ' ')}`, (text) => `'''${text.replace(/['\\]/g, '\\$&')}'''`],
  go: [quoted, slashes, block, (text) => `\`${text.replaceAll('`', '')}\``],
  rust: [quoted, slashes, (text) => `/* ${block(text)} a */`, (text) => `r##"${text.replaceAll('#', '# ')}"##`],
  java: [quoted, slashes, block, (text) => `"""\n${text.replace(/["\\]/g, '\\$&')}"""`],
};

describe.each(Object.entries(LANGUAGES))('the lexer for %s', (name, { lexicon }) => {
  it('keeps every position and pairs only brackets that match', () => {
    const property = fc.property(noise, (text) => {
      const { code, closers } = lex(text, lexicon);
      expect(code).toHaveLength(text.length);
      for (const [open, close] of closers) expect(['()', '[]', '{}']).toContain(code[open] + code[close]);
    });
    fc.assert(property, SEEDED);
  });

  it('hides all that is in strings and comments, and nothing else', () => {
    const hidden = fc.tuple(fc.constantFrom(...HIDING_PLACES[name]), noise).map(([hide, text]) => hide(text));
    const property = fc.property(fc.array(hidden, { maxLength: 4 }), (pieces) => {
      const { code } = lex(pieces.map((piece) => `call(${piece}\n);`).join(''), lexicon);
      expect(code.replace(/["\s]/g, '')).toBe('call();'.repeat(pieces.length));
    });
    fc.assert(property, SEEDED);
  });
});

describe.each([
  'a.test.ts',
  'test_a.py',
  'a_test.go',
  'src/a.rs',
  'ATest.java',
  'eslint.config.js',
  'build.gradle',
  'setup.cfg',
  'Makefile',
  'pom.xml',
  '.gitignore',
  '.eslintignore',
])('any text in %s', (file) => {
  it('gets a verdict, and none against an added blank line', () => {
    const property = fc.property(noise, noise, (old, now) => {
      for (const { line } of verdictOn({ [file]: old }, { [file]: now }).findings) expect(line).toBeGreaterThan(0);
      const rules = rulesOf(verdictOn({ [file]: old }, { [file]: `\n${old}` }).findings);
      expect(rules.filter((rule) => rule !== 'unreadable')).toEqual([]);
    });
    fc.assert(property, { ...SEEDED, numRuns: 100 });
  });
});

it.each([
  ['nests more than 200 deep', '('.repeat(201)],
  ['is larger than 5 MB', ' '.repeat(5_000_001)],
])('refuses a file that %s', (reason, text) => {
  expect(verdictOn({}, { 'a.ts': text }).findings).toMatchObject([
    { rule: 'unreadable', message: expect.stringContaining(reason) },
  ]);
});
