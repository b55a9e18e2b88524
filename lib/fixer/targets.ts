import path from 'node:path';
import picomatch from 'picomatch';
import type { Check, RepoSettings } from '../protocol/repo-settings.ts';
import { fillIn } from './workspace/command.ts';

/** One check, pointed at one file. */
export interface Target {
  name: string;
  check: Check;
  file: string;
}

/** The entry named like a CI check, else the first whose `match` fits that name. */
export function entryFor({ checks }: RepoSettings, ciName: string): string | undefined {
  if (Object.hasOwn(checks, ciName)) return ciName;
  // A check's name is no path, so `*` also matches a slash.
  const fits = (glob?: string) => glob && picomatch.isMatch(ciName, glob, { bash: true, dot: true });
  return Object.entries(checks).find(([, { match }]) => fits(match))?.[0];
}

const relativeFile = ({ check, file }: Target): string => path.posix.relative(`/${check.cwd}`, `/${file}`);

/** Every check that can be pointed at `file`: one that runs in another folder cannot. */
export const targetsAt = ({ checks }: RepoSettings, file: string): Target[] =>
  Object.entries(checks)
    .map(([name, check]) => ({ name, check, file }))
    .filter((target) => !relativeFile(target).startsWith('../'));

export const takesFile = ({ check }: Target): boolean => check.run.some((word) => /\{(file|dir)\}/.test(word));

const INTERPRETER = /(^|\/)(node|tsx|(ba|z)?sh|python[\d.]*|ruby|perl|php)$/;

/** The path in the repository that a check's own program would have. */
export function scriptOf({ cwd, run: [program = '', first = ''] }: Check): string {
  return path.posix.join(cwd, INTERPRETER.test(program) ? first : program);
}

/** `argv` for this target. */
export function aimed(target: Target, argv: string[], more: Record<string, string> = {}): string[] {
  // Tools would read a leading dash as an option, and a leading @ as a file of options.
  const file = (relativeFile(target) || '.').replace(/^[-@]/, './$&');
  return fillIn(argv, { file, dir: path.posix.dirname(file), ...more });
}

export const labelOf = (target: Target): string =>
  takesFile(target) ? `${target.name} on ${target.file}` : target.name;
