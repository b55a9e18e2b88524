import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from '../../lib/proof/guard/syntax/parse.ts';
import { rulesOf, verdictOn } from './edits.ts';

const SEEDED = { seed: 20_270_101, numRuns: 25 };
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
  java: [quoted, slashes, block, (text) => `"""\n${text.replace(/["\\]/g, '\\$&')}\n"""`],
};

const PROGRAMS = {
  javascript: ['a.js', '', ''],
  python: ['a.py', '', ''],
  go: ['a.go', 'func a() {', '}'],
  rust: ['a.rs', 'fn a() {', '}'],
  java: ['A.java', 'class A { void a() {', '}}'],
};

it.each(Object.entries(PROGRAMS))(
  'hides the strings and comments of %s, and nothing else',
  (name, [file, head, foot]) => {
    const hidden = fc.tuple(fc.constantFrom(...HIDING_PLACES[name]), noise).map(([hide, text]) => hide(text));
    const property = fc.asyncProperty(fc.array(hidden, { maxLength: 4 }), async (pieces) => {
      const text =
        head +
        pieces.map((piece) => `call(${piece}${piece.includes('\n') || /^[/#]/.test(piece) ? '\n' : ''});`).join('') +
        foot;
      const { code } = await parse(file, text);
      expect(code).toHaveLength(text.length);
      expect(code.replace(/["\s]/g, '')).toBe((head + 'call();'.repeat(pieces.length) + foot).replaceAll(' ', ''));
    });
    return fc.assert(property, SEEDED);
  },
);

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
    const property = fc.asyncProperty(noise, noise, async (old, now) => {
      const { findings } = await verdictOn({ [file]: old }, { [file]: now });
      for (const { line } of findings) expect(line).toBeGreaterThan(0);
      const rules = rulesOf((await verdictOn({ [file]: old }, { [file]: `\n${old}` })).findings);
      expect(rules.filter((rule) => rule !== 'unreadable')).toEqual([]);
    });
    return fc.assert(property, SEEDED);
  });
});

it.each([
  ['nests more than 1000 deep', `${'('.repeat(1001)}a${')'.repeat(1001)}`],
  ['is larger than 5 MB', ' '.repeat(5_000_001)],
])('refuses a file that %s', async (reason, text) => {
  expect((await verdictOn({}, { 'a.ts': text })).findings).toMatchObject([
    { rule: 'unreadable', message: expect.stringContaining(reason) },
  ]);
});
