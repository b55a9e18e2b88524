import { createHash } from 'node:crypto';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { renderTracker } from '../../lib/tracker/index.ts';
import { ago, busyProject, fileView, overview } from '../support/sample-overview.ts';

const markdown = new MarkdownIt({ html: true });
const tagsOf = (page) => page.match(/<\/?[a-z][a-z0-9]*/gi);

/** A project with `text` in every place that a report, a fixer or a person can fill. */
const filledWith = (text) =>
  overview({
    trouble: text,
    flaky: [{ file: `f${text.replaceAll('\n', '')}`, name: text, message: text, failed: 1, runs: 9 }],
    files: [
      fileView(`f${text.replaceAll('\n', '')}`, 'handed-back', {
        reason: text,
        owner: text,
        owners: [text],
        culprit: { sha: 'abcd', subject: text, author: text },
        proof: { steps: [{ step: text, result: text }], doubts: [{ rule: text, message: text }] },
        branch: text,
        failures: [{ name: text, message: `message ${text}` }],
        checks: [{ check: text, seen: 3, runs: [text], reportedAt: ago(1) }],
        rounds: [{ job: 'j', outcome: 'handback', failure: text, engine: text, detail: text }],
        history: [{ at: ago(1), what: text, by: text }],
      }),
    ],
  });

const markup = fc
  .array(
    fc.constantFrom(...'<>&"\'`*_[]()|\\!#~- \n', '<b>', '</pre>', '<!--', '&amp;', '[a](http://b)', 'word', '```'),
  )
  .map((parts) => `${parts.join('')}x`);

describe('report text stays text', () => {
  test('in the page', () => {
    const plain = tagsOf(renderTracker(filledWith('x'), 'html'));
    fc.assert(
      fc.property(markup, (text) => void expect(tagsOf(renderTracker(filledWith(text), 'html'))).toEqual(plain)),
      { seed: 1 },
    );
  });

  test('in Markdown, and reads the same', () => {
    const rendered = (text) => markdown.render(renderTracker(filledWith(text), 'md'));
    const plain = tagsOf(rendered('x'));
    fc.assert(
      fc.property(markup, (text) => {
        const page = rendered(text);
        expect(tagsOf(page)).toEqual(plain);
        expect(page).toContain(`test: ${markdown.utils.escapeHtml(text.replace(/\s+/g, ' ').trim())}`);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test.each(['html', 'md', 'json'])('in %s, without terminal codes or direction overrides', (format) => {
    const text = renderTracker(filledWith('\u001b[31mred\u001b]0;title\u0007\u009b2J\u202egnp.exe'), format);
    expect(text).toContain('red');
    expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  });
});

test.each([
  ['https://example.com/pull/7', ['https://example.com/pull/7']],
  ['https://example.com/a)"><b>', [expect.stringMatching(/^https:\/\/example\.com\/a\)/)]],
  ['javascript:alert(1)', []],
  [' data:text/html,x', []],
  ['7', []],
])('the address %s makes the links %j', (address, links) => {
  const input = overview({ files: [fileView('a.ts', 'ready', { pullRequest: address })] });
  for (const page of [renderTracker(input, 'html'), markdown.render(renderTracker(input, 'md'))]) {
    expect([...page.matchAll(/<a [^>]*?href="([^"]*)"/g)].map(([, href]) => href)).toEqual(links);
    expect(page).toContain('Pull request');
  }
});

test.each(['html', 'md'])('%s names every file, its reason and its failures', (format) => {
  const { files } = busyProject();
  const text = renderTracker(busyProject(), format);
  for (const { file, reason } of files) for (const part of [file, reason]) expect(text).toContain(part);
  for (const part of ['exempts gift cards', 'TS2345', 'Watching 2 of 3', 'from nightly', '3.18'])
    expect(text).toContain(part);
});

describe('more text than an answer can hold', () => {
  const noise = (seed, bytes) => createHash('shake256', { outputLength: bytes }).update(seed).digest('base64');
  const noisy = overview({
    files: Array.from({ length: 5000 }, (_, index) =>
      fileView(noise(`file ${index}`, 700), index === 4999 ? 'stalled' : 'queued', {
        actions: [],
        failures: [0, 1, 2, 3].map((n) => ({
          name: noise(`name ${index} ${n}`, 300),
          message: noise(`message ${index} ${n}`, 900),
        })),
      }),
    ),
  });

  test.each(['html', 'md', 'json'])('is cut until the %s fits a Lambda answer', (format) => {
    expect(Buffer.byteLength(JSON.stringify(renderTracker(noisy, format)))).toBeLessThan(6e6);
  });

  test('leaves the top whole and the counts right, and says what is missing', () => {
    const view = JSON.parse(renderTracker(noisy, 'json'));
    expect(view.sections[0].rows).toMatchObject([{ status: 'stalled', abridged: false }]);
    expect(view.sections[1].total).toBe(4999);
    expect(renderTracker(noisy, 'md')).toMatch(/Not on this page: 4,\d{3}\./);
  });
});
