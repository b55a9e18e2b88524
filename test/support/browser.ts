import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { NOW } from './sample-overview.ts';

export const launchChromium = () =>
  chromium.launch({
    executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    args: ['--disable-quic'],
  });

const ADDRESS = 'http://localhost/tracker';

/** Opens `html` at the samples' own time. `faults` gathers errors, policy violations and requests for anything else. */
export async function openPage(browser, html, options = {}) {
  const page = await browser.newPage(options);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  await page.route('**', (route) => {
    if (route.request().url() === ADDRESS) return route.fulfill({ body: html, contentType: 'text/html' });
    faults.push(`requested ${route.request().url()}`);
    return route.abort();
  });
  await page.clock.install({ time: NOW });
  await page.goto(ADDRESS);
  return { page, faults };
}
