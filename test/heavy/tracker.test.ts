import axe from 'axe-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { renderTracker } from '../../lib/tracker/index.ts';
import { launchChromium, openPage } from '../support/browser.ts';
import { localService } from '../support/local-service.ts';
import { copyFile, outageFile } from '../support/outage.ts';
import { busyProject, fileView, largeProject, overview, variedProject } from '../support/sample-overview.ts';
import { sandbox } from '../support/sandbox.ts';

let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser.close());

async function open(input, options) {
  const opened = await openPage(browser, renderTracker(input, 'html'), options);
  onTestFinished(() => opened.page.close());
  return opened;
}

const shown = (page) => page.locator('.row:visible summary .path b').allTextContents();

const LONG = 'x'.repeat(300);
const awkward = overview({
  project: `sample/${'long'.repeat(20)}`,
  paused: true,
  trouble: 'The project row cannot be read.',
  files: [fileView(`${LONG}/${LONG}.ts`, 'gave-up', { owner: LONG, failures: [{ name: LONG, message: LONG + LONG }] })],
});

const screens = ['light', 'dark'].flatMap((scheme) => [1280, 320].map((width) => [scheme, width]));

test.each(screens)('in %s at %i pixels it is accessible, fits, and asks for nothing', async (colorScheme, width) => {
  for (const input of [[busyProject(), awkward], variedProject(), overview()]) {
    const { page, faults } = await open(input, { colorScheme, viewport: { width, height: 800 } });
    await page.clock.fastForward('01:00:00');
    await page.$$eval('details', (all) => all.map((details) => details.toggleAttribute('open')));
    await page.evaluate(axe.source);
    const { violations, passes } = await page.evaluate('axe.run({ preload: false })');
    expect(violations.map(({ id, nodes }) => [id, nodes[0].html, nodes[0].failureSummary])).toEqual([]);
    expect(passes.map(({ id }) => id)).toContain('color-contrast');
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
    expect(faults).toEqual([]);
  }
});

test('its policy stops any script but its own', async () => {
  const html = renderTracker(busyProject(), 'html').replace('<main>', '<main><script>window.ran = true</script>');
  const { page, faults } = await openPage(browser, html);
  expect(await page.evaluate('window.ran')).toBeUndefined();
  expect(faults).toEqual([expect.stringContaining('Content Security Policy')]);
  expect(await page.textContent('header time')).toBe('1m ago');
});

test('a page that is left open says when it has gone stale', async () => {
  const { page } = await open(busyProject());
  await page.clock.fastForward('14:00');
  expect(await page.isVisible('#stale')).toBe(false);
  await page.clock.fastForward('02:00');
  expect(await page.getByRole('alert').innerText()).toMatch(/built 16m ago/);
  expect(await page.innerText('header')).toMatch(/State unknown/);
  expect(await page.innerText('header')).not.toMatch(/Asks first/);
});

test.each([
  ['#412', ['tax.test.ts']],
  ['tax-test-5d1c', ['tax.test.ts']],
  ['handed back', ['tax.test.ts']],
  ['sums the lines', ['totals.test.ts']],
  ['cafe\u0301', ['caf\u00e9.ts']],
  ['utc', []],
  ['2026', []],
])('the filter %s finds %j, and so does its shared address', async (text, files) => {
  const project = busyProject();
  const { page } = await open({ ...project, files: [...project.files, fileView('caf\u00e9.ts', 'queued')] });
  await page.getByLabel('Filter by text').fill(text);
  expect(await shown(page)).toEqual(files);
  await page.reload();
  expect(await shown(page)).toEqual(files);
});

test('it filters by owner, and finds a task by any of its files', async () => {
  const { page } = await open(variedProject());
  await page.getByLabel('Filter by owner').selectOption('@sample/shipping');
  expect(await shown(page)).toEqual(['free.test.ts']);
  await page.getByLabel('Filter by owner').selectOption('');
  await page.getByLabel('Filter by text').fill('receipt');
  expect(await shown(page)).toEqual(['invoice.test.ts']);
  await page.getByLabel('Filter by text').fill('logs out');
  expect(await shown(page)).toEqual(['expiry.test.ts']);
});

test('an address that asks for a status which no file has shows no file', async () => {
  const { page } = await open(busyProject());
  await page.evaluate("location.hash = 'status=stalled'");
  await page.reload();
  expect([await shown(page), await page.textContent('output')]).toEqual([[], 'Nothing matches']);
});

test('right-to-left text is laid out from the right', async () => {
  const { page } = await open(overview({ files: [fileView('a.ts', 'stalled', { reason: 'הבדיקה נכשלה.' })] }));
  expect(await page.$eval('.why', (why) => getComputedStyle(why).direction)).toBe('rtl');
});

test('it filters by text, status, kind and project, and keeps the filter over a reload', async () => {
  const api = overview({ project: 'sample/api', files: [fileView('api.test.ts', 'fixing')] });
  const { page } = await open([busyProject(), api]);
  await page.getByLabel('Filter by text').fill('GIFT checkout');
  expect(await shown(page)).toEqual(['tax.test.ts']);
  await page.getByLabel('Filter by text').fill('no such thing');
  expect(await page.textContent('output')).toBe('Nothing matches');
  await page.getByLabel('Filter by text').clear();
  await page.getByLabel('Filter by status').selectOption('fixing');
  expect(await shown(page)).toEqual(['api.test.ts', 'coupon.ts', 'refund.test.ts']);
  await page.getByLabel('Filter by kind').selectOption('test');
  expect(await shown(page)).toEqual(['api.test.ts', 'refund.test.ts']);
  await page.getByLabel('Filter by project').selectOption('sample/shop');
  await page.reload();
  expect(await shown(page)).toEqual(['refund.test.ts']);
});

test('the keyboard finds a file, opens it and copies its command', async () => {
  const { page } = await open(busyProject(), { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.keyboard.type('/checkout/tax');
  for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  const opened = await page.locator('details[open]').innerText();
  for (const part of ['expected 1.9 to be 0', '4815', 'Round 2', 'Approved by on-call']) expect(opened).toContain(part);
  for (const key of ['Enter', 'Tab', 'Enter']) await page.keyboard.press(key);
  await page.getByText('Copied').waitFor();
  expect(await page.evaluate('navigator.clipboard.readText()')).toBe(
    'master-debt retry src/checkout/tax.test.ts --project sample/shop',
  );
});

test('of 1,200 files it shows a few, and finds any one whole', async () => {
  const { page, faults } = await open(largeProject(1200));
  expect(await page.locator('.row').count()).toBe(1200);
  expect(await page.locator('#attention .row:not([hidden])').count()).toBe(25);
  await page.locator('#attention .more').click();
  expect(await page.locator('#attention .row:not([hidden])').count()).toBe(225);
  await page.locator('input').fill('p1199/');
  await page.locator('#resolved .row:not([hidden]) summary').click();
  expect(await page.locator('details[open]').innerText()).toContain('Confirmed by 3 runs');
  expect(await page.textContent('output')).toBe('1 match');
  expect(faults).toEqual([]);
});

test('a signed link leads to the next page, and searches all of them', async () => {
  const { host, call } = await localService(sandbox(), { mode: 'watch', projects: { shop: {} } });
  await call('/triage', { v: 1, failures: [{ kind: 'test', file: 'model.ts' }] });
  await copyFile({ name: 'shop', service: host.service }, 'model.ts', 4000);
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto((await call('/tracker-link', {})).url);
  const first = await page.locator('.row').count();
  await page.getByRole('link', { name: 'Next page' }).click();
  await page.waitForURL(/from=/);
  expect(first + (await page.locator('.row').count())).toBe(4001);

  await page.getByLabel('Search all pages').pressSequentially(`/feature-3999.`);
  await page.keyboard.press('Enter');
  await page.waitForURL(/text=/);
  expect(await page.locator('.row .path').allTextContents()).toEqual([outageFile(3999)]);
  expect(await page.innerText('h1')).toContain('4,001 files in debt');
});

test('without scripts every file is there', async () => {
  const { page } = await open(largeProject(200), { javaScriptEnabled: false });
  expect(await shown(page)).toHaveLength(200);
});
