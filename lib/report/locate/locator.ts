import { posix } from 'node:path';
import { testLikeness } from '../../util/test-files.ts';
import type { Clues } from '../format.ts';
import { copyOf } from '../syntax/text.ts';
import { GoPackages } from './go.ts';
import { filesNamed } from './names.ts';
import { filesAt, isUnder, NONE, type Place } from './paths.ts';
import { filesOfRustTest } from './rust.ts';
import { SCRIPT, Titles } from './sources.ts';
import { filesInFrame, filesInTrace } from './traces.ts';

type Lookup = (text: string) => readonly string[];

const MAX_REMEMBERED = 5000;

/** Finds the tracked file that a result belongs to. Where two fit equally well, it finds none. */
export class Locator {
  readonly #place: Place;
  readonly #reportFolder: string;
  readonly #inPackages = new Map<string, Locator>();
  readonly #go: GoPackages;
  readonly #titles: Titles;
  readonly #atPath: Lookup;
  readonly #named: Lookup;
  readonly #inFrame: Lookup;
  /** Folders that decide between files of one name: where the tool ran, then those around the report, nearest first. */
  readonly #nearby: string[];
  readonly #nearest = new WeakMap<readonly string[], string | null>();

  constructor(place: Place, reportFolder: string) {
    this.#place = place;
    this.#reportFolder = reportFolder;
    this.#go = new GoPackages(place);
    this.#titles = new Titles(place);
    this.#atPath = remembering((path) => filesAt(place, path));
    const named = remembering((name) => filesNamed(place, name));
    // Most names of tests are sentences. They name no file and come only once, so they are not remembered.
    this.#named = (name) => (name.includes(' ') && !name.includes('.') ? NONE : named(name));
    this.#inFrame = remembering((frame) => filesInFrame(place, frame));
    const steps = reportFolder.split('/');
    this.#nearby = [place.root, ...steps.map((_, index) => posix.join(...steps.slice(0, steps.length - index)))];
  }

  /** Given the name of a test, it reads source files where nothing else settles the matter. */
  locate(clues: Clues, test?: string): string | null {
    if (clues.folder !== undefined && clues.folder !== this.#place.root)
      return this.#inPackage(clues.folder).locate(clues, test);
    const files = this.#candidates(clues);
    const file = this.#nearestOf(files);
    const [inCrate] =
      !file && test && clues.rust ? filesOfRustTest(this.#place, clues.rust.binary, clues.rust.test) : NONE;
    if (inCrate) return inCrate;
    // A trace that was cut short may show only the code under test, and a group's title may be any file's name.
    if (file && test && !clues.go && !clues.paths?.some(Boolean) && !testLikeness(file))
      return this.#nearestOf(this.#titles.filesOf(test)) ?? file;
    if (file || !test || clues.go || (!files.length && clues.paths?.some(Boolean))) return file;
    return this.#nearestOf(files.length ? this.#titles.among(files, test) : this.#titles.filesOf(test));
  }

  #inPackage(root: string): Locator {
    const locator = this.#inPackages.get(root) ?? new Locator({ ...this.#place, root }, this.#reportFolder);
    this.#inPackages.set(root, locator);
    return locator;
  }

  #candidates({ paths, names, go, trace }: Clues): readonly string[] {
    let files = firstFound(paths, this.#atPath);
    if (files.length === 1) {
      if (!names || testLikeness(files[0] ?? '') === 2) return files;
      // An inherited test is stated to be in its base class's file, but its suite or class tells which test ran it.
      const own = [firstFound(paths?.slice(1), this.#atPath), firstFound(names.slice(0, 1), this.#named)];
      return own.find(([file, other]) => file && !other && testLikeness(file) === 2) ?? files;
    }
    if (!files.length && go) files = this.#go.filesOf(go.importPath, go.test, trace);
    const guessed = !files.length;
    if (guessed) files = firstFound(names, this.#named);
    // A suite called "cart.js" may be named after the code that it tests.
    const doubtful = guessed && (!files[0] || testLikeness(files[0]) < 2);
    if (trace && (doubtful || files.length > 1)) {
      const traced = filesInTrace(trace, this.#inFrame);
      const better = !files[0] || (traced[0] && outweighs(traced[0], files[0]));
      if (doubtful && better) files = traced;
      else if (traced.length === 1 && files.includes(traced[0] ?? '')) files = traced;
    }
    return files;
  }

  #nearestOf(files: readonly string[]): string | null {
    if (files.length < 2) return files[0] ?? null;
    let nearest = this.#nearest.get(files);
    if (nearest === undefined) {
      let left = files;
      for (const folder of this.#nearby) {
        const inside = left.filter((file) => isUnder(folder, file));
        if (inside.length) left = inside;
      }
      nearest = left.length === 1 ? (left[0] ?? null) : null;
      this.#nearest.set(files, nearest);
    }
    return nearest;
  }
}

/** A group called "Cart" in a JavaScript test also spells out Cart.java, so the trace is trusted more. */
function outweighs(traced: string, named: string): boolean {
  const lead = testLikeness(traced) - testLikeness(named);
  return lead > 0 || (lead === 0 && SCRIPT.test(traced) && !SCRIPT.test(named));
}

function firstFound(clues: (string | undefined)[] = [], lookup: Lookup): readonly string[] {
  for (const clue of clues) {
    const files = clue ? lookup(clue) : NONE;
    if (files.length) return files;
  }
  return NONE;
}

/** Results that follow each other mostly have the same clues, so each answer is kept for a while. */
function remembering(lookup: Lookup): Lookup {
  const known = new Map<string, readonly string[]>();
  return (text) => {
    let files = known.get(text);
    if (!files) {
      if (known.size >= MAX_REMEMBERED) known.clear();
      // The answer may hold the text itself, which must not keep a piece of the report in memory.
      const copy = copyOf(text);
      files = lookup(copy);
      known.set(copy, files);
    }
    return files;
  };
}
