// Files and folders that are still there after a power cut.
import { randomBytes } from 'node:crypto';
import { mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';

/** Syncing a file keeps its content. Its name is kept by syncing its folder. */
export async function sync(fileOrFolder: string): Promise<void> {
  const handle = await open(fileOrFolder);
  await handle.sync().finally(() => handle.close());
}

export async function makeFolder(folder: string): Promise<void> {
  const topmost = await mkdir(folder, { recursive: true, mode: 0o700 });
  for (let made = folder; topmost && made.length >= topmost.length; made = path.dirname(made))
    await sync(path.dirname(made));
}

/** A reader sees the old content or the new, never a part. */
export async function replaceFile(file: string, content: string | AsyncIterable<string>): Promise<void> {
  await makeFolder(path.dirname(file));
  const draft = `${file}.${randomBytes(4).toString('hex')}.tmp`;
  try {
    await writeFile(draft, content, { mode: 0o600 });
    await sync(draft);
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
  await sync(path.dirname(file));
}
