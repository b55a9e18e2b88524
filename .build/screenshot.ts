// Retakes docs/tracker.png from sample data: npx tsx .build/screenshot.ts
import { renderTracker } from '../lib/tracker/index.ts';
import { launchChromium, openPage } from '../test/support/browser.ts';
import { variedProject } from '../test/support/sample-overview.ts';

const browser = await launchChromium();
const screen = { viewport: { width: 1180, height: 1078 }, deviceScaleFactor: 1.5 };
const { page } = await openPage(browser, renderTracker(variedProject(), 'html'), screen);
await page.screenshot({ path: 'docs/tracker.png' });
await browser.close();
