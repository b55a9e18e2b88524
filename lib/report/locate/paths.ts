import { posix } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { mayHoldTests, testLikeness } from '../../util/test-files.ts';
import type { Tree } from './tree.ts';

export interface Place {
  tree: Tree;
  /** The absolute path of the repository. */
  repository: string;
  /** Where the tool ran, relative to the repository. */
  root: string;
}

export const NONE: readonly string[] = [];

const MAX_PATH_LENGTH = 4096;
const ABSOLUTE = /^(?:[A-Za-z]:)?\//;
const SCHEME = /^(?:file:\/\/(?:\/(?=[A-Za-z]:))?|file:|webpack:\/\/[^/]*\/|https?:\/\/[^/]*(?:\/@fs)?)/;
const DEPENDENCY =
  /(?:^|\/)(?:node_modules|(?:site|dist)-packages|pkg\/mod|\.cargo|\.rustup|rustc|gems|vendor|lib\/python[\d.]+)\/|^\/usr\/(?:local\/)?(?:lib|include|go)\/|^node:/;

/** Whether a test's name is really its file's, and not a sentence that ends in one. */
export const isTestFileName = (name: string): boolean =>
  name.length < 500 && /^(?:\S+|(?:\/|[A-Za-z]:\\).*)\.\w{1,4}$/.test(name) && mayHoldTests(name.replaceAll('\\', '/'));

export const isUnder = (folder: string, file: string): boolean => !folder || file.startsWith(`${folder}/`);

function slashed(path: string): string {
  const plain = SCHEME.test(path) ? percentDecoded(path.replace(SCHEME, '')) : path;
  return posix.normalize(plain.replaceAll('\\', '/')).normalize();
}

/** The tracked files that a path in a report may mean. */
export function filesAt(place: Place, stated: string): readonly string[] {
  if (stated.length > MAX_PATH_LENGTH) return NONE;
  const { tree, repository, root } = place;
  if (!root && tree.has(stated)) return [stated];
  const path = slashed(stated).replace(/(?::\d+){1,2}$/, '');
  const checkout = `${slashed(repository)}/`;
  const here = path.startsWith(checkout);
  const absolute = ABSOLUTE.test(path);
  const exact = here ? [path.slice(checkout.length)] : absolute ? [] : [posix.join(root, path), path];
  for (const file of exact.flatMap((name) => [name, name.normalize('NFD')])) if (tree.has(file)) return [file];
  if (here || DEPENDENCY.test(path)) return NONE;
  const steps = path.split('/').filter((step) => step && step !== '..');
  if (absolute) return filesElsewhere(place, steps);
  // Either the tool ran in a folder that we were not told of, or it puts the project's name in front.
  const { files, depth, whole } = tree.ending(steps);
  if (depth && depth === steps.length) return files;
  return whole && depth > 1 ? [whole] : NONE;
}

/** A path on another machine, where the checkout, or just a folder of it, may be anywhere. */
function filesElsewhere({ tree, root }: Place, steps: string[]): readonly string[] {
  const { files, depth, whole } = tree.ending(steps);
  if (!depth) return NONE;
  const inRoot = posix.join(root, ...steps.slice(-depth));
  if (root && tree.has(inRoot)) return [inRoot];
  if (whole) return [whole];
  // A bare file name is weak evidence, unless it is a test's or the folder was mounted whole, as in /app/main.py.
  if (depth === 1 && steps.length > 2 && testLikeness(steps.at(-1) ?? '') < 2) return NONE;
  // /ci/packages/old/src/a.ts shows where the checkout starts, so it is not packages/new/src/a.ts.
  const above = steps.slice(1, -depth);
  return files.length === 1 && above.includes(files[0]?.split('/', 1)[0] ?? '') ? NONE : files;
}
