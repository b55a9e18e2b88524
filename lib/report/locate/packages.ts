import { posix } from 'node:path';
import { groupBy } from '../../util/lists.ts';
import { fields, text } from '../syntax/fields.ts';
import { filesAt, isUnder, NONE, type Place } from './paths.ts';
import { readSource } from './sources.ts';

/** The files that give a package its name. */
const NAMING = ['package.json', 'project.json'];
const MANIFESTS = [...NAMING, 'Makefile', 'pyproject.toml', 'Cargo.toml', 'go.mod'];

type Index = Map<string | undefined, string[]>;

const lastStep = (path: string | undefined) => path?.slice(path.lastIndexOf('/') + 1);

/** The packages of a monorepo, by what task runners call them. */
export class Packages {
  readonly #place: Place;
  readonly #known = new Map<string, string | undefined>();
  #manifests: { byName: Index; byLastName: Index; byFolder: Index } | undefined;

  constructor(place: Place) {
    this.#place = place;
  }

  /** `label` is a package's name, its folder, or the last step of either. */
  folderOf(label: string): string | undefined {
    if (!this.#known.has(label)) this.#known.set(label, this.#find(label));
    return this.#known.get(label);
  }

  #find(label: string): string | undefined {
    const place = this.#place;
    this.#manifests ??= manifestsIn(place);
    const { byName, byLastName, byFolder } = this.#manifests;
    const inFolder = byFolder.has(lastStep(label)) ? MANIFESTS.map((name) => filesAt(place, `${label}/${name}`)) : [];
    // pnpm shortens a long folder from the left.
    const shortened = label.startsWith('...')
      ? [...byName.values()].flat().filter((file) => posix.dirname(file).endsWith(label.slice(3)))
      : NONE;
    const [folder] =
      [byName.get(label), shortened, ...inFolder, byLastName.get(label)]
        .map((files = NONE) => [...new Set(files.map(posix.dirname))])
        .find((folders) => folders.length === 1) ?? [];
    // A script of an outer package may have changed into a folder below it. Then --root is the better guide.
    return folder && (folder === '.' || isUnder(folder, place.root)) ? place.root : folder;
  }
}

function manifestsIn(place: Place) {
  const called = (names: string[]) => names.flatMap((name) => place.tree.endingIn([name]));
  const names = new Map(called(NAMING).map((file) => [file, nameIn(readSource(place, file))]));
  return {
    byName: groupBy(names.keys(), (file) => names.get(file)),
    byLastName: groupBy(names.keys(), (file) => lastStep(names.get(file))),
    byFolder: groupBy(called(MANIFESTS), (file) => lastStep(posix.dirname(file))),
  };
}

function nameIn(manifest: string): string | undefined {
  try {
    return text(fields(JSON.parse(manifest)).name);
  } catch {
    return undefined;
  }
}
