import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { block, code, defuse, fitBody, inline, prose } from '../../lib/util/markdown.ts';

const markdown = new MarkdownIt({ html: true });
const tagsOf = (text) => [...new Set(markdown.render(text).match(/(?<=<)[^\s/>]+/g))];

const PIECES = [
  '`',
  '```',
  '~~~',
  '\n',
  '\r',
  ' ',
  '    ',
  '\t',
  '\\',
  '*a*',
  '_a_',
  '[a](b)',
  '![a](b)',
  '<img src=x>',
  '<!--',
  '<http://a.b>',
];
const MORE = [
  '# ',
  '> ',
  '|',
  '-',
  '---',
  '===',
  '&#64;',
  '&commat;',
  '@',
  'ann',
  'fixes ',
  '#',
  '12',
  'GH-',
  '\u0000',
  '\u001b[0m',
];
const untrusted = fc.array(fc.constantFrom(...PIECES, ...MORE), { maxLength: 12 }).map((pieces) => pieces.join(''));
const always = (predicate) => fc.assert(fc.property(untrusted, predicate), { seed: 1, numRuns: 2000 });

test('quoted text makes no markup, and leaves what follows alone', () => {
  always((text) => {
    expect(tagsOf(`a ${code(text)} *b*`)).toEqual(['p', 'code', 'em']);
    expect(tagsOf(`${block(text)}\n*b*`)).toEqual(['pre', 'code', 'p', 'em']);
    expect(tagsOf(prose(text)).filter((tag) => !['p', 'br', 'ul', 'ol', 'li'].includes(tag))).toEqual([]);
    expect(markdown.render(`a|b\n-|-\n| ${inline(text)} |*c*|`)).toMatch(/<td>[^<]*<\/td>\n<td><em>c</);
  });
});

test('quoted text mentions nobody and refers to no issue, as written or as rendered', () => {
  always((text) => {
    for (const quoted of [code, block, prose].map((quote) => quote(text)))
      expect(quoted + markdown.render(quoted)).not.toMatch(/@\w|#\d|GH-\d/);
  });
});

test('text reads the same once defused', () => {
  const text = 'Closes acme/web#1, https://github.com/acme/web/issues/2 cc @acme/team [skip ci] [ci skip]';
  expect(defuse(text).split('\u200b')).toEqual([
    'Closes acme/web#',
    '1, https://github.com/acme/web/issues/',
    '2 cc @',
    'acme/team [',
    'skip ci] [',
    'ci skip]',
  ]);
  expect(markdown.renderInline(prose('a_b * <c> & [d]'))).toBe('a_b * &lt;c&gt; &amp; [d]');
});

test('a long body is cut between lines', () => {
  expect(fitBody(`first\n${code('x'.repeat(70_000))}`)).toBe('first\n…');
});
