import path from 'node:path';
import picomatch from 'picomatch';
import type { Listing } from '../finding.ts';

const ARTEFACTS =
  /^(?:<rootDir>)?[!^*/.\\]*(node_modules|dist|build|out|output|coverage|htmlcov|target|vendor|venv|next|nuxt|turbo|cache|tox|git|__pycache__|\w+_cache|(?:config)?[dD]efaults?\.?[eE]xclude|[\w-]*lock\.(?:json|yaml))[/*$]*$/;

const bare = (glob: string) => glob.replace(/^(?:<rootDir>\/?|\.\/|\/)|\/$/g, '').replace(/^\.$/, '');

/** A pattern takes in what it names and all below it. Without a slash, it applies at any depth. */
export function matcher(globs: string[]): (file: string) => boolean {
  const widened = (glob: string) => (glob ? [glob, `${glob}/**`, glob.includes('/') ? glob : `**/${glob}`] : '**');
  const usable = globs.map(bare).filter((glob) => glob.length < 1000);
  const matches = picomatch(usable.flatMap(widened), { dot: true });
  return (file) => matches(file);
}

/** Answers questions about the patterns in one settings file, which are relative to its folder. */
export function globsOf(settingsFile: string, listing: Listing) {
  const folder = path.posix.dirname(settingsFile).replace(/^\.$/, '');
  const near = (files: string[]) =>
    folder ? files.filter((file) => file.startsWith(`${folder}/`)).map((file) => file.slice(folder.length + 1)) : files;
  const [before, after] = [near(listing.before), near(listing.after)];
  const stays = new Set(after);
  const lasting = before.filter((file) => stays.has(file));

  return {
    /** The files that exist on both sides. */
    lasting,

    /** Leaving out build output and installed packages lets no source off, unless the repository keeps source there. */
    isArtefact(glob: string): boolean {
      const name = ARTEFACTS.exec(glob)?.[1];
      if (name === undefined) return false;
      return /^(?:node_modules|dist|vendor)$/.test(name) || !after.some((file) => `/${file}`.includes(`/${name}/`));
    },

    /** Whether the patterns `now` take in all that `old` did, among the files that `matter`. */
    covers(old: string, now: string[], matters: (file: string) => boolean): boolean {
      const [matched, matches] = [matcher([old]), matcher(now)];
      const wanted = (file: string) => matched(file) && matters(file);
      if (before.some(wanted)) return lasting.filter(wanted).every(matches);
      // A pattern that matched nothing may be mended to one that does.
      return matches(bare(old)) || (old !== '' && after.some((file) => matches(file) && matters(file)));
    },
  };
}

export type Globs = ReturnType<typeof globsOf>;
