import picomatch from 'picomatch';
import { MAX_OWNERS } from '../../protocol/failure.ts';
import { groupBy, tally } from '../../util/lists.ts';

/** A user, a team or an e-mail address. */
const OWNER = /^[\w.+-]{0,64}@[\w./-]{1,140}$/;

interface Rule {
  line: number;
  /** The folder and file names that its pattern spells out in full. */
  names: string[];
  matches(file: string): boolean;
  owners: string[];
}

/** The patterns are those of .gitignore, less `!` and `[ ]`, and `docs/*` does not reach into subfolders. */
function matcherOf(pattern: string): Rule['matches'] {
  const bare = pattern.replace(/^\/|\/$/g, '') || '**';
  const isAnchored = pattern.slice(0, -1).includes('/');
  const glob = (isAnchored ? '' : '**/') + bare.replace(/\\(?![*?])/g, '').replace(/[[\](){}!+@|"]/g, '\\$&');
  const globs = [!pattern.endsWith('/') && glob, !pattern.endsWith('/*') && `${glob}/**/*`].filter(
    (each) => each !== false,
  );
  let isMatch: picomatch.Matcher | undefined;
  return (file) => {
    isMatch ??= picomatch(globs, { dot: true });
    return isMatch(file);
  };
}

/** As on GitHub, a line that is not valid is skipped. */
function ruleOf(text: string, line: number): Rule[] {
  const [pattern, ...owners] = text.replace(/(^|\s)#.*/, '').match(/(?:\\.|\S)+/g) ?? [];
  if (!pattern || /^[![]/.test(pattern) || !owners.every((owner) => OWNER.test(owner))) return [];
  const names = pattern.split('/').filter((name) => /^[^*?\\]+$/.test(name));
  return [{ line, names, matches: matcherOf(pattern), owners: [...new Set(owners)].slice(0, MAX_OWNERS) }];
}

/** Returns who owns a file. The last line that matches decides, also where it names nobody. */
export function parseCodeowners(text: string): (file: string) => string[] {
  const rules = text.split(/\r?\n/).flatMap(ruleOf);
  // A large repository has thousands of rules. Each is filed under its rarest name, and tried only on paths with that name.
  const uses = tally(rules.flatMap(({ names }) => names));
  const byName = groupBy(rules, ({ names }) => names.toSorted((a, b) => Number(uses.get(a)) - Number(uses.get(b)))[0]);
  return (file) =>
    [undefined, ...file.split('/')]
      .flatMap((name) => byName.get(name) ?? [])
      .sort((a, b) => b.line - a.line)
      .find(({ matches }) => matches(file))?.owners ?? [];
}
