import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { read } from '../docs/pages.ts';
import { listen } from '../support/aws/listen.ts';
import { BIN, sandbox } from '../support/sandbox.ts';

const blocksIn = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, block]) => block);

/** Hashes, ids and times differ from run to run. */
const wordsOf = (text) => text.replace(/\b[0-9a-f]{7,}\b|\d+ seconds?|\d+/g, '#').replace(/\s+/g, ' ');

test("the tutorial's first part works as it is written, and prints what it shows", async () => {
  const part = /^## Part 1.*?^## Part 2/ms.exec(read('docs/tutorial.md'))[0];
  const box = sandbox();
  fs.symlinkSync(BIN, path.join(box.dir, 'master-debt'));
  const free = await listen(() => {});
  free.stop();
  const script = blocksIn(part, 'sh')
    .join('')
    .replace('http://127.0.0.1:7373', free.url)
    .replace('master-debt serve', `master-debt serve --port ${new URL(free.url).port}`);
  const env = { ...box.env, PATH: [box.dir, box.env.PATH].join(path.delimiter), GIT_AUTHOR_NAME: 'you' };
  const shell = execa('bash', ['-c', script], { cwd: box.dir, env, extendEnv: false, all: true, detached: true });
  // The service is the shell's child, and would outlive a run that fails halfway.
  onTestFinished(() => void (shell.exitCode === null && process.kill(-shell.pid)));
  const { all } = await shell;

  const shown = blocksIn(part + read('README.md'), 'text');
  expect(shown).toHaveLength(3);
  for (const block of shown) expect(wordsOf(all)).toContain(wordsOf(block).trim());
  expect(all).toMatch(/No open debt.*1 landed.*Resolved in the last 7 days/s);
});
