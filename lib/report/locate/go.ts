import { posix } from 'node:path';
import { copyOf } from '../syntax/text.ts';
import { NONE, type Place } from './paths.ts';
import { readSource } from './sources.ts';

interface Package {
  files: string[];
  /** The file that declares each test function. */
  declaring: Map<string, string[]>;
}

/** Go reports name a package and a function, so the file is found by reading the package's tests. */
export class GoPackages {
  readonly #place: Place;
  readonly #packages = new Map<string, Package>();
  #modules: { name: string; folder: string }[] | undefined;

  constructor(place: Place) {
    this.#place = place;
  }

  filesOf(importPath: string, test = '', trace = ''): readonly string[] {
    const { files, declaring } = this.#package(importPath);
    const declared = declaring.get(test.split('/', 1)[0] ?? '') ?? NONE;
    if (declared.length === 1) return declared;
    const tests = declared.length ? declared : files.filter(isTest);
    const names = [...trace.matchAll(/(?<![\w.-])([\w.-]+\.go):\d/g)].map(([, name]) => name);
    const mentioned = (among: readonly string[]) =>
      [...new Set(names)].flatMap((name) => among.filter((file) => posix.basename(file) === name));
    // Without a test, the package did not build, and the compiler names the file at fault first.
    const [first] = test ? mentioned(tests).sort((a, b) => +isHelper(a) - +isHelper(b)) : mentioned(files);
    if (first) return files.filter((file) => posix.basename(file) === posix.basename(first));
    return tests;
  }

  #package(importPath: string): Package {
    let found = this.#packages.get(importPath);
    if (!found) {
      const files = this.#foldersOf(importPath).flatMap((folder) => this.#place.tree.goFolders.get(folder) ?? []);
      found = { files, declaring: new Map() };
      for (const file of files.filter(isTest)) {
        for (const [, name = ''] of readSource(this.#place, file).matchAll(
          /^func ((?:Test|Example|Fuzz|Benchmark)[^\s(]*)/gm,
        ))
          found.declaring.set(name, [...(found.declaring.get(name) ?? []), file]);
      }
      this.#packages.set(copyOf(importPath), found);
    }
    return found;
  }

  #foldersOf(importPath: string): string[] {
    const { tree, root } = this.#place;
    this.#modules ??= tree
      .endingIn(['go.mod'])
      .map((file) => ({
        name: /^module\s+"?([^\s"]+)/m.exec(readSource(this.#place, file))?.[1] ?? '',
        folder: posix.dirname(file),
      }))
      .filter(({ name }) => name);
    const inModules = this.#modules
      .filter(({ name }) => `${importPath}/`.startsWith(`${name}/`))
      .map(({ name, folder }) => posix.join(folder, `.${importPath.slice(name.length)}`))
      .filter((folder) => tree.goFolders.has(folder));
    if (inModules.length) return inModules;
    // With no module to go by, the folder is the longest ending of the import path that holds Go files.
    const steps = importPath.split('/').slice(-30);
    let folders = [...tree.goFolders.keys()];
    let found: string[] = [];
    for (let length = 1; length <= steps.length && folders.length; length++) {
      const ending = steps.slice(-length).join('/');
      folders = folders.filter((folder) => folder === ending || folder.endsWith(`/${ending}`));
      const exact = [posix.join(root, ending), ending].find((folder) => folders.includes(folder));
      if (folders.length) found = exact ? [exact] : folders;
    }
    return found.length || this.#modules.length ? found : [root || '.'];
  }
}

const isTest = (file: string): boolean => file.endsWith('_test.go');
const isHelper = (file: string): boolean => /helper|util|common|setup/.test(posix.basename(file));
