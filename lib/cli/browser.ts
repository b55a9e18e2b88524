import { spawn } from 'node:child_process';

const OPENERS: Record<string, [string, ...string[]]> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

export function openInBrowser(url: URL): void {
  if (!['http:', 'https:'].includes(url.protocol)) return;
  const { BROWSER } = process.env;
  const [program, ...args] = BROWSER ? [BROWSER] : (OPENERS[process.platform] ?? ['xdg-open']);
  spawn(program, [...args, url.href], { detached: true, stdio: 'ignore' })
    .on('error', () => console.error(`Cannot start ${program}. Paste the link into a browser.`))
    .unref();
}
