import { existsSync } from 'node:fs';
import path from 'node:path';
import { gitMaybe } from '../../util/git.ts';

/** A bare path is always from the repository's root, so that a command copied from the tracker works in any folder. */
export async function fromRoot(file: string): Promise<string> {
  if (!(/^\.{0,2}\//.test(file) && existsSync(file))) return file;
  const folder = await gitMaybe(path.dirname(file), ['rev-parse', '--show-prefix']);
  return folder === undefined ? file : folder + path.basename(file);
}
