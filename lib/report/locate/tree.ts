import { posix } from 'node:path';
import { groupBy } from '../../util/lists.ts';

/** The tracked files that end in the same `depth` steps. */
export interface Ending {
  files: readonly string[];
  depth: number;
  /** The one among them that has no further steps. */
  whole?: string;
  longer?: Map<string, Ending>;
}

/** Tracked files, found by how their paths end. Each level of the index is built when it is first needed. */
export class Tree {
  static readonly #trees = new WeakMap<readonly string[], Tree>();
  readonly #all: Ending;
  #set: Set<string> | undefined;
  #folders: Map<string, string[]> | undefined;

  private constructor(files: readonly string[]) {
    this.#all = { files, depth: 0 };
  }

  static of(files: readonly string[]): Tree {
    const tree = Tree.#trees.get(files) ?? new Tree(files);
    Tree.#trees.set(files, tree);
    return tree;
  }

  /** The longest ending that any file shares with `steps`. Its depth is 0 where none has even the name. */
  ending(steps: string[]): Ending {
    let ending = this.#all;
    while (ending.depth < steps.length) {
      ending.longer ??= branch(ending);
      const next = ending.longer.get(steps[steps.length - 1 - ending.depth] ?? '');
      if (!next) break;
      ending = next;
    }
    return ending;
  }

  /** The files whose paths end in all of `steps`. */
  endingIn(steps: string[]): readonly string[] {
    const { files, depth } = this.ending(steps);
    return depth && depth === steps.length ? files : [];
  }

  has(file: string): boolean {
    this.#set ??= new Set(this.files);
    return this.#set.has(file);
  }

  get files(): readonly string[] {
    return this.#all.files;
  }

  /** Each folder of Go files, with those files. */
  get goFolders(): Map<string, string[]> {
    this.#folders ??= groupBy(
      this.files.filter((file) => file.endsWith('.go')),
      posix.dirname,
    );
    return this.#folders;
  }
}

function branch({ files, depth }: Ending): Map<string, Ending> {
  const longer = new Map<string, Ending & { files: string[] }>();
  for (const file of files) {
    let end = file.length;
    for (let skipped = 0; skipped < depth && end > 0; skipped++) end = file.lastIndexOf('/', end - 1);
    if (end <= 0) continue;
    const start = file.lastIndexOf('/', end - 1) + 1;
    const step = file.slice(start, end);
    let ending = longer.get(step);
    if (!ending) {
      ending = { files: [file], depth: depth + 1, whole: undefined, longer: undefined };
      longer.set(step, ending);
    }
    // Git lists a file in conflict once per side.
    if (ending.files.at(-1) !== file) ending.files.push(file);
    if (start === 0) ending.whole = file;
  }
  return longer;
}
