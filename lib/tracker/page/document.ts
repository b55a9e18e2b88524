import { createHash } from 'node:crypto';
import { SCRIPT, STYLE } from '#tracker-assets';
import { type Html, html } from './html.ts';

const hashOf = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

const POLICY = [
  "default-src 'none'",
  `script-src ${hashOf(SCRIPT)}`,
  `style-src ${hashOf(STYLE)}`,
  'img-src data:',
  "base-uri 'none'",
  "form-action 'self'",
].join('; ');

const LOGO = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#4f46e5"/>' +
    '<path d="M9 9v14M16 15v8M23 21v2" stroke="#fff" stroke-width="4" stroke-linecap="round"/></svg>',
)}`;

export const scriptTag = html`<script>${{ markup: SCRIPT }}</script>`;

/** What every page has around its content. `state` stands at the right of the header. */
export const documentOf = (title: string, content: Html, state?: Html): string =>
  html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${POLICY}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="referrer" content="no-referrer">
      <meta name="robots" content="noindex">
      <title>${title} · master-debt</title>
      <link rel="icon" href="${LOGO}">
      <style>${{ markup: STYLE }}</style>
    </head>
    <body>
      <header>
        <p class="brand"><img src="${LOGO}" alt="" width="24" height="24">master-debt <span>/</span> <b>${title}</b></p>
        ${state}
      </header>
      ${content}
    </body>
    </html>`.markup;
