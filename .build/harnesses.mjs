import { mkdir, readFile, writeFile } from 'node:fs/promises';

const textOf = async (file) =>
  JSON.stringify(await readFile(`lib/proof/trials/varied/replays/harness/${file}`, 'utf8'));

/** A replay's harness is pasted into the user's test file, so the proof imports it as a string. */
export async function buildHarnesses() {
  const [javascript, python] = await Promise.all(['replay.js', 'replay.py'].map(textOf));
  await mkdir('dist', { recursive: true });
  await writeFile('dist/harnesses.js', `export const JAVASCRIPT = ${javascript};\nexport const PYTHON = ${python};\n`);
}
