import { posix } from 'node:path';
import { groupBy } from '../../util/lists.ts';
import { fields, text } from '../syntax/fields.ts';
import { filesAt, isUnder, type Place } from './paths.ts';
import { readSource } from './sources.ts';

/** The files that give a package its name. */
const NAMING = ['package.json', 'project.json'];
const MANIFESTS = [...NAMING, 'Makefile', 'pyproject.toml', 'Cargo.toml', 'go.mod'];

/** The packages of a monorepo, by what task runners call them. */
export class Packages {
  readonly #place: Place;
  readonly #known = new Map<string, string | undefined>();
  #byName: Map<string | undefined, string[]>[] | undefined;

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
    const manifests = NAMING.flatMap((name) => place.tree.endingIn([name]));
    if (!this.#byName) {
      const names = new Map(manifests.map((file) => [file, nameIn(readSource(place, file))]));
      this.#byName = [
        groupBy(manifests, (file) => names.get(file)),
        groupBy(manifests, (file) => names.get(file)?.split('/').at(-1)),
      ];
    }
    const [named, lastNamed] = this.#byName.map((index) => index.get(label));
    const guesses = [named, ...MANIFESTS.map((name) => filesAt(place, `${label}/${name}`)), lastNamed];
    const folder = guesses
      .map((files = []) => [...new Set(files.map(posix.dirname))])
      .find(({ length }) => length === 1)?.[0];
    // A script of the workspace's root may well have changed folder, which --root then says.
    return folder && (folder === '.' || isUnder(folder, place.root)) ? place.root : folder;
  }
}

function nameIn(manifest: string): string | undefined {
  try {
    return text(fields(JSON.parse(manifest)).name);
  } catch {
    return undefined;
  }
}
