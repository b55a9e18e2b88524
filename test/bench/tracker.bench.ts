import { gzipSync } from 'node:zlib';
import { renderTracker } from '../../lib/tracker/index.ts';
import { launchChromium, openPage } from '../support/browser.ts';
import { largeProject } from '../support/sample-overview.ts';

const SIZES = [10, 500, 2000];

async function medianMs(work) {
  const times = [];
  for (let run = 0; run < 5; run++) {
    const start = performance.now();
    await work(run);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[2].toFixed(1);
}

const kilobytes = (bytes) => Math.round(bytes / 1000);

console.log('| Files | Format | Render (ms) | Size (kB) | Gzipped (kB) |\n|-:|-|-:|-:|-:|');
for (const size of SIZES) {
  const project = largeProject(size);
  for (const format of ['html', 'md', 'json']) {
    const text = renderTracker(project, format);
    const cells = [kilobytes(Buffer.byteLength(text)), kilobytes(gzipSync(text).length)];
    console.log(
      `| ${size} | ${format} | ${await medianMs(() => renderTracker(project, format))} | ${cells.join(' | ')} |`,
    );
  }
}

console.log('\n| Files | Load in Chromium (ms) | Filter by text (ms) |\n|-:|-:|-:|');
const browser = await launchChromium();
for (const size of SIZES) {
  const { page } = await openPage(browser, renderTracker(largeProject(size), 'html'));
  const load = await medianMs(() => page.reload());
  // Reading a height makes the browser lay the page out, which is most of the work.
  const filter = await medianMs((run) =>
    page.evaluate(`{
      const input = document.querySelector('input');
      input.value = 'p${run}';
      input.dispatchEvent(new Event('input', { bubbles: true }));
      document.body.offsetHeight;
    }`),
  );
  console.log(`| ${size} | ${load} | ${filter} |`);
}
await browser.close();
