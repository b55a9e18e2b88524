import { spawn } from 'node:child_process';
import type { LinkAnswer } from '../../protocol/answers.ts';
import { utc } from '../../util/text.ts';
import { printJson } from '../terminal.ts';
import { ask, type Options } from './service.ts';

const OPENERS: Record<string, [string, ...string[]]> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

function openInBrowser(url: URL): void {
  if (!['http:', 'https:'].includes(url.protocol)) return;
  const { BROWSER } = process.env;
  const [program, ...args] = BROWSER ? [BROWSER] : (OPENERS[process.platform] ?? ['xdg-open']);
  spawn(program, [...args, url.href], { detached: true, stdio: 'ignore' })
    .on('error', () => console.error(`Cannot start ${program}. Paste the link into a browser.`))
    .unref();
}

export async function openTracker({ project, json, browser }: Options & { browser: boolean }): Promise<void> {
  const link = await ask<LinkAnswer>(project, '/tracker-link', { body: {} });
  if (json) return printJson(link);
  const url = new URL(link.url);
  console.log(url.href);
  console.error(`Anyone with this link can read the tracker until ${utc(link.expiresAt)}.`);
  if (browser && process.stdout.isTTY) openInBrowser(url);
}
