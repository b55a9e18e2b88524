import { readFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../util/lists.ts';
import { decoderFor } from '../../util/text.ts';
import type { Detector, Folder, Stack, Tool } from './stack.ts';
import { go, gradle, maven, rust } from './stacks/compiled.ts';
import { node } from './stacks/node.ts';
import { python } from './stacks/python.ts';

const DETECTORS: Detector[] = [node, python, go, rust, maven, gradle];

const MAX_DEPTH = 2;
const NO_PROJECT =
  /^(\..*|_.*|docs?|examples?|samples?|tests?|fixtures?|testdata|templates?|vendor|third[-_]party|node_modules)$/;
/** These pass through YAML, a shell and a check's name untouched. */
const PLAIN_NAME = /^[\p{L}\p{N}@][\p{L}\p{M}\p{N} @._-]*$/u;

export type Check = Tool & { cwd: string };

export type Found = Omit<Stack, 'tools'> & { checks: Check[] };

const decoded = (bytes: Uint8Array): string => decoderFor(bytes).decode(bytes);

function folderAt(root: string, at: string, files: string[], parent?: Folder): Folder {
  const known = new Set(files);
  const read = (file: string) => (known.has(file) ? decoded(readFileSync(path.join(root, at, file))) : '');
  return { path: at, files, parent, has: (file) => known.has(file), read };
}

function childrenOf(root: string, parent: Folder): Folder[] {
  return [...groupBy(parent.files, (file) => file.slice(0, Math.max(0, file.indexOf('/'))))]
    .filter(([name]) => PLAIN_NAME.test(name) && !NO_PROJECT.test(name))
    .map(([name, files]) => {
      const inside = files.map((file) => file.slice(name.length + 1));
      return folderAt(root, path.posix.join(parent.path, name), inside, parent);
    });
}

/** The projects in the top folders. A tool that runs higher up is taken to cover the folders below. */
export function survey(root: string, files: string[]): Found[] {
  const visit = (folder: Folder, depth: number, covered: string[]): Found[] => {
    const stacks = DETECTORS.flatMap((detect) => detect(folder) ?? []).map(({ tools, ...stack }) => ({
      ...stack,
      // Go's `./...` does not enter another module.
      tools: tools.filter(({ name }) => name.startsWith('go') || !covered.includes(name)),
    }));
    const found = stacks.map(({ tools, ...stack }) => ({
      ...stack,
      leftOut: stack.leftOut?.map((what) => (folder.path === '.' ? what : `${what}, in ${folder.path}`)),
      checks: tools.map((tool) => ({ ...tool, name: path.posix.join(folder.path, tool.name), cwd: folder.path })),
    }));
    const below = [...covered, ...stacks.flatMap(({ tools }) => tools.map(({ name }) => name))];
    const children = depth < MAX_DEPTH ? childrenOf(root, folder) : [];
    return [...found, ...children.flatMap((child) => visit(child, depth + 1, below))];
  };
  return visit(folderAt(root, '.', files), 0, []).filter(({ checks }) => checks.length);
}
