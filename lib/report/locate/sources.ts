import { readFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../util/lists.ts';
import { testLikeness } from '../../util/test-files.ts';
import { NONE, type Place } from './paths.ts';
import type { Tree } from './tree.ts';

export const SCRIPT = /\.[cm]?[jt]sx?$/;
const TITLE = /\b(?:it|test|describe|suite|context)(?:\.\w+)?\(\s{0,40}(?:'([^'\n]+)'|"([^"\n]+)"|`([^`\n]+)`)/g;
const CPP = /\.(?:cc|cpp|cxx)$/;
const GOOGLE_TEST = /\b(?:TYPED_)?TEST(?:_[FP])?\(\s{0,40}(\w+),\s{0,40}(\w+)\s{0,40}\)/g;
const MAX_NAMESAKES_READ = 20;

const indexes = new WeakMap<Tree, Map<string, { file: string }[]>>();

export function readSource({ repository }: Place, file: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path.join(repository, file)));
  } catch {
    // A sparse checkout tracks files that it does not have.
    return '';
  }
}

/** The last resort, for a failure with no usable trace, such as a timeout: looks for the test in the source. */
export class Titles {
  readonly #place: Place;

  constructor(place: Place) {
    this.#place = place;
  }

  /** The JavaScript or C++ files that declare a test by this name, which may start with the titles of its groups. */
  filesOf(name: string): readonly string[] {
    const words = name.replaceAll(' › ', ' ').split(' ').slice(0, 60);
    const groups = new Set(words.flatMap((_, end) => this.#filesDeclaring(words.slice(0, end))));
    for (let start = 0; start < words.length; start++) {
      const files = this.#filesDeclaring(words.slice(start)).filter((file) => !start || groups.has(file));
      if (files.length) return [...new Set(files)];
    }
    return NONE;
  }

  /** Those of some namesakes that have a test function by this name. */
  among(files: readonly string[], name: string): readonly string[] {
    const method = /^\w+/.exec(name.slice(name.lastIndexOf('›') + 1).trim())?.[0];
    if (!method || files.length > MAX_NAMESAKES_READ) return NONE;
    const declaration = new RegExp(String.raw`\b(?:def|void|fun|fn|func|function|Task) ${method}\(`);
    return files.filter((file) => declaration.test(readSource(this.#place, file)));
  }

  #filesDeclaring(words: string[]): string[] {
    const place = this.#place;
    let declaring = indexes.get(place.tree);
    if (!declaring) {
      const sources = place.tree.files.filter(
        (file) => (SCRIPT.test(file) || CPP.test(file)) && testLikeness(file) > 0,
      );
      const titlesIn = (file: string) =>
        [...readSource(place, file).matchAll(CPP.test(file) ? GOOGLE_TEST : TITLE)].map((match) => ({
          file,
          title: match.slice(1).filter(Boolean).join('.'),
        }));
      declaring = groupBy(sources.flatMap(titlesIn), ({ title }) => title);
      indexes.set(place.tree, declaring);
    }
    return declaring.get(words.join(' '))?.map(({ file }) => file) ?? [];
  }
}
