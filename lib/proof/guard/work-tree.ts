import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { InputError } from '../../util/errors.ts';
import { gitBytes, gitMaybe } from '../../util/git.ts';
import type { Change } from './finding.ts';
import { isJudged, steersTools } from './paths.ts';

/** `git replace` could otherwise swap the base for another commit. */
const env = () => ({ ...process.env, GIT_NO_REPLACE_OBJECTS: '1' });

/** Names are kept as Latin-1, one character a byte, so that a name that is not UTF-8 can still be opened. */
async function records(root: string, args: string[]): Promise<string[]> {
  const bytes = await gitBytes(root, args, { env: env() });
  return bytes.toString('latin1').split('\0').filter(Boolean);
}

const rawName = (name: string) => Buffer.from(name, 'latin1');
const decoded = (name: string) => rawName(name).toString();
const asText = (bytes: Uint8Array) => new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');

/** The id of each file in a commit, by name. */
export async function blobsOf(root: string, commit: string): Promise<Map<string, string>> {
  const rows = await records(root, ['ls-tree', '-r', '-z', commit]);
  const blobs = rows.map((row) => /^\d+ blob (\w+)\t(.*)$/s.exec(row)).filter((match) => match !== null);
  return new Map(blobs.map(([, id = '', name = '']) => [name, id]));
}

export async function textsOf(root: string, ids: string[]): Promise<Map<string, string>> {
  const input = ids.map((id) => `${id}\n`).join('');
  const batch = await gitBytes(root, ['cat-file', '--batch'], { env: env(), input });
  const texts = new Map<string, string>();
  let at = 0;
  for (const id of ids) {
    const start = batch.indexOf('\n', at) + 1;
    const size = Number(batch.toString('latin1', at, start).split(' ')[2]);
    if (Number.isNaN(size))
      throw new InputError(`The repository lacks object ${id} of the base. Fetch the base in full.`);
    texts.set(id, asText(batch.subarray(start, start + size)));
    at = start + size + 1;
  }
  return texts;
}

/** What git would store for a path, and whether that is the target of a link. */
function onDisk(root: string, name: string): { bytes: Buffer; isLink: boolean } | undefined {
  const file = Buffer.concat([Buffer.from(`${root}/`), rawName(name)]);
  try {
    const stat = lstatSync(file);
    if (stat.isSymbolicLink()) return { bytes: readlinkSync(file, 'buffer'), isLink: true };
    return stat.isFile() ? { bytes: readFileSync(file), isLink: false } : undefined;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

function hasId(bytes: Buffer, id: string): boolean {
  const hash = createHash(id.length === 40 ? 'sha1' : 'sha256');
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id;
}

/**
 * The files that differ between `base` and the work tree, and the names of all files on both sides.
 *
 * Git is asked only for names and stored objects. Its own comparison obeys attributes, filters and index flags,
 * all of which the author of the change can edit, so the files are read and compared here.
 */
export async function readChanges(dir: string, base: string) {
  const root = await gitMaybe(dir, ['rev-parse', '--show-toplevel']);
  if (!root) throw new InputError(`${dir} is not in a git work tree.`);
  const tree = await gitMaybe(root, ['rev-parse', '--verify', '--end-of-options', `${base}^{tree}`], { env: env() });
  if (!tree) throw new InputError(`The base "${base}" is not a commit of this repository. Is it fetched?`);

  const list = (...args: string[]) =>
    records(root, ['-c', 'core.fsmonitor=', 'ls-files', '-z', '--exclude-standard', ...args]);
  const [blobs, tagged, ignored] = await Promise.all([
    blobsOf(root, tree),
    list('-t', '--cached', '--others'),
    list('--others', '--ignored', '--directory'),
  ]);
  const sparse = new Set(tagged.filter((row) => row.startsWith('S')).map((row) => row.slice(2)));
  const listed = [...tagged.map((row) => row.slice(2)), ...ignored.filter(steersTools)];
  const names = new Set([...blobs.keys(), ...listed]);

  const differing = [...names].filter(isJudged).flatMap((name) => {
    const [id, now] = [blobs.get(name), onDisk(root, name)];
    const same = now ? id !== undefined && hasId(now.bytes, id) : id === undefined || sparse.has(name);
    return same ? [] : [{ name, id, now }];
  });
  const ids = differing.flatMap(({ id }) => id ?? []);
  const texts = await textsOf(root, ids);
  const changes = differing.map(({ name, id, now }): Change => {
    const text = now && asText(now.bytes);
    return { file: decoded(name), before: id && texts.get(id), ...(now?.isLink ? { link: text } : { after: text }) };
  });
  for (const { name, now } of differing) if (!now) names.delete(name);
  return {
    changes: changes.filter(({ before, after, link }) => before !== after || link !== undefined),
    listing: { before: [...blobs.keys()].map(decoded), after: [...names].map(decoded) },
  };
}
