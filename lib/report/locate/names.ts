import { posix } from 'node:path';
import { filesAt, NONE, type Place } from './paths.ts';

const PATH_LIKE = /\.[a-z]\w{0,7}$/;
const QUALIFIED_NAME = /^[\p{L}_][\p{L}\p{N}_-]*(?:(?:\.|\\|::)[\p{L}\p{N}_-]+)*$/u;
const MAX_NAME_LENGTH = 500;

/** Languages whose folders mirror the package, and those where they need not. */
const MIRRORED = ['py', 'java', 'rb', 'rs'];
const LOOSE = ['kt', 'scala', 'groovy', 'cs', 'fs', 'vb', 'php', 'swift'];

const isClass = (word: string): boolean => /^\p{Lu}/u.test(word);
const snakeCase = (word: string): string => word.replace(/(?<=[a-z\d])(?=[A-Z])/g, '_').toLowerCase();

/** The tracked files that a class, suite or test name may spell out. */
export function filesNamed(place: Place, name: string): readonly string[] {
  if (name.length > MAX_NAME_LENGTH) return NONE;
  const path = name.split(/::| [›>] /, 1)[0] ?? '';
  const stated = PATH_LIKE.test(path) ? filesAt(place, path) : NONE;
  if (stated.length) return stated;
  // Inner classes and parameters are no part of a file's name.
  const qualified = name.replace(/[$+([`].*/s, '');
  return QUALIFIED_NAME.test(qualified) ? filesOfClass(place, qualified.split(/\.|\\|::/)) : NONE;
}

function filesOfClass(place: Place, words: string[]): readonly string[] {
  // After the word that names the file there may be classes, and then one method.
  for (let end = words.length; end > 0; end--) {
    const word = words[end - 1] ?? '';
    const files = filesOfUnit(place, words.slice(0, end - 1), word);
    if (files.length) return files;
    if (!isClass(word) && !(end === words.length && isClass(words[end - 2] ?? ''))) break;
  }
  // Ruby and Elixir keep Shop::CartTest in shop/cart_test.rb.
  if (!/Test$/.test(words.at(-1) ?? '')) return NONE;
  const folders = words.map(snakeCase);
  const unit = folders.pop();
  return closest(
    ['rb', 'exs'].flatMap((extension) => place.tree.endingIn([`${unit}.${extension}`])),
    folders,
  );
}

function filesOfUnit({ tree, root }: Place, folders: string[], unit: string): readonly string[] {
  for (const extension of MIRRORED) {
    const steps = [...folders, `${unit}.${extension}`];
    const { files, depth, whole } = tree.ending(steps);
    if (!depth) continue;
    const exact = posix.join(root, ...steps);
    if (tree.has(exact)) return [exact];
    if (depth === steps.length) return files;
    if (whole && depth > 1) return [whole];
  }
  if (!isClass(unit)) return NONE;
  return closest(
    LOOSE.flatMap((extension) => tree.endingIn([`${unit}.${extension}`])),
    folders,
  );
}

/** The namesakes whose folders have the most words in common with a namespace. */
function closest(files: string[], namespace: string[]): readonly string[] {
  if (files.length < 2) return files;
  const scores = files.map((file) => {
    const words = new Set(posix.dirname(file).toLowerCase().split(/[/.]/));
    return namespace.filter((word) => words.has(word.toLowerCase())).length;
  });
  const best = scores.reduce((a, b) => Math.max(a, b));
  return files.filter((_, index) => scores[index] === best);
}
