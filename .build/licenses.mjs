import { readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';

const PACKAGE_FOLDER = /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\//;
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i;

const bundled = new Set();

/** An esbuild plugin that notes each package with code in an output. */
export const notePackages = {
  name: 'note-packages',
  setup(build) {
    build.initialOptions.metafile = true;
    build.onEnd(({ metafile }) => {
      for (const { inputs } of Object.values(metafile?.outputs ?? {}))
        for (const input of Object.keys(inputs)) bundled.add(PACKAGE_FOLDER.exec(input)?.[1]);
      bundled.delete(undefined);
    });
  },
};

async function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(await readFile(path.join(folder, 'package.json'), 'utf8'));
  const files = (await readdir(folder)).filter((file) => LEGAL_FILE.test(file));
  if (!license && !files.length) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const texts = await Promise.all(files.map((file) => readFile(path.join(folder, file), 'utf8')));
  const by = author ? ` by ${author.name ?? author}` : '';
  return {
    title: `${name} ${version} (${license ?? 'see below'})`,
    text:
      texts.join('\n').trim() || `Published${by} with no licence file, under https://spdx.org/licenses/${license}.html`,
  };
}

/** Packages that have the same text share one copy of it. */
export async function writeNotices(file) {
  const titlesByText = new Map();
  for (const { title, text } of await Promise.all([...bundled].sort().map(noticeOf)))
    titlesByText.set(text, (titlesByText.get(text) ?? new Set()).add(title));
  const notices = [...titlesByText].map(([text, titles]) => `${[...titles].join('\n')}\n\n${text}\n`);
  await writeFile(file, ['master-debt bundles these packages.\n', ...notices].join(`\n${'-'.repeat(80)}\n\n`));
}
