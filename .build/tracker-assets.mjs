import { mkdir, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';

async function compile(file) {
  const { outputFiles } = await build({
    entryPoints: [`lib/tracker/browser/${file}`],
    bundle: true,
    minify: true,
    write: false,
    logLevel: 'warning',
  });
  return JSON.stringify(outputFiles[0].text);
}

/** The tracker is a single file, so its script and style become strings that the page's renderer imports. */
export async function buildTrackerAssets() {
  const [script, style] = await Promise.all(['main.ts', 'page.css'].map(compile));
  await mkdir('dist', { recursive: true });
  await writeFile('dist/tracker-assets.js', `export const SCRIPT = ${script};\nexport const STYLE = ${style};\n`);
}
