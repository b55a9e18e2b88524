import type { LinkAnswer } from '../../protocol/answers.ts';
import { utc } from '../../util/text.ts';
import { openInBrowser } from '../browser.ts';
import { printJson } from '../terminal.ts';
import { ask, type Options } from './service.ts';

export async function openTracker({ project, json, browser }: Options & { browser: boolean }): Promise<void> {
  const link = await ask<LinkAnswer>(project, '/tracker-link', { body: {} });
  if (json) return printJson(link);
  const url = new URL(link.url);
  console.log(url.href);
  console.error(`Anyone with this link can read the tracker until ${utc(link.expiresAt)}.`);
  if (browser && process.stdout.isTTY) openInBrowser(url);
}
