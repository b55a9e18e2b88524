import { closeSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import { InputError, messageOf } from '../util/errors.ts';
import { gitBytes } from '../util/git.ts';
import { Collector, type Reading } from './collector.ts';
import { detectAndRead } from './detect.ts';
import { Damaged } from './format.ts';
import { Locator } from './locate/locator.ts';
import { Packages } from './locate/packages.ts';
import { Tree } from './locate/tree.ts';
import { Text } from './syntax/text.ts';
import { tidier } from './tidy.ts';

export type { Finding, Reading, TestCase } from './collector.ts';
export { EmptyReport, UnknownFormat, UnknownText } from './detect.ts';

/** A file's path, or its content and what to call it. */
export type Source = string | { name: string; bytes: Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array> };

export interface ReadOptions {
  /** The absolute path of the repository. */
  repository: string;
  /** Where the tool ran: absolute, or relative to the repository. */
  root?: string;
  /** Its index is kept for as long as the array is. */
  tracked: readonly string[];
  /** Also list every test case. */
  cases?: boolean;
  /** The tool's own. With 0, a failure that is followed by a pass was retried, and a finding of low grade is a warning. */
  exitCode?: number;
  /** The environment whose secrets are redacted. */
  env?: NodeJS.ProcessEnv;
}

export async function trackedFiles(repository: string): Promise<string[]> {
  return (await gitBytes(repository, ['ls-files', '-z'])).toString().split('\0').slice(0, -1);
}

/** Reads synchronously, since a stream's own work costs as much as the reading. Nothing else is waiting to run. */
export function* piecesOf(file: string): Generator<Uint8Array> {
  const handle = openSync(file, 'r');
  const buffer = Buffer.alloc(64 * 1024);
  try {
    for (let size = readSync(handle, buffer); size; size = readSync(handle, buffer)) yield buffer.subarray(0, size);
  } finally {
    closeSync(handle);
  }
}

/** Reads one report of any known format, and finds the file of each result in it. */
export async function readReport(source: Source, options: ReadOptions): Promise<Reading> {
  const { repository, root = '', tracked, env = process.env } = options;
  const { name, bytes } = typeof source === 'string' ? { name: source, bytes: piecesOf(source) } : source;
  const inRepository = (folder: string) => path.relative(repository, folder).replaceAll(path.sep, '/');
  const place = { repository, root: inRepository(path.resolve(repository, root)), tree: Tree.of(tracked) };
  const locator = new Locator(place, typeof source === 'string' ? inRepository(path.dirname(source)) : '');
  const collector = new Collector(locator, tidier(repository, env), options);
  const text = new Text(bytes instanceof Uint8Array ? [bytes] : bytes);
  try {
    return collector.finish(await detectAndRead(name, text, collector.sink, new Packages(place)));
  } catch (error) {
    if (error instanceof Damaged) throw new InputError(`${name} ${error.message}`);
    if (error instanceof Error && 'syscall' in error) throw new InputError(`Cannot read ${name}: ${messageOf(error)}`);
    throw error;
  } finally {
    await text.close();
  }
}
