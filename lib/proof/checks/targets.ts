import path from 'node:path';
import picomatch from 'picomatch';
import { type Check, namesFile, type RepoSettings, wholeCommand } from '../../protocol/repo-settings.ts';
import { fillIn } from '../../util/shell.ts';

/** One way to run a check: on one file, or on all. */
export interface Target {
  name: string;
  check: Check;
  /** With its placeholders. */
  argv: string[];
  file?: string;
}

/** The entry named like a CI check, else the first whose `match` fits that name. */
export function entryFor({ checks }: RepoSettings, ciName: string): string | undefined {
  if (Object.hasOwn(checks, ciName)) return ciName;
  // A check's name is no path, so `*` also matches a slash.
  const fits = (glob?: string) => glob && picomatch.isMatch(ciName, glob, { bash: true, dot: true });
  return Object.entries(checks).find(([, { match }]) => fits(match))?.[0];
}

const relativeTo = ({ cwd }: Check, file: string): string => path.posix.relative(`/${cwd}`, `/${file}`);

/** Every check that can be pointed at `file`: one that runs in another folder cannot. */
export const targetsAt = ({ checks }: RepoSettings, file: string): Target[] =>
  Object.entries(checks)
    .filter(([, check]) => !relativeTo(check, file).startsWith('../'))
    .map(([name, check]) => ({ name, check, argv: check.run, file: check.run.some(namesFile) ? file : undefined }));

/** Undefined for a check that can only be pointed at a file. */
export function wholeTarget(name: string, check: Check): Target | undefined {
  const argv = wholeCommand(check);
  return argv && { name, check, argv };
}

const INTERPRETER = /(^|\/)(node|tsx|(ba|z)?sh|python[\d.]*|ruby|perl|php)$/;

/** The paths in the repository that a check's own programs would have. */
export const scriptsOf = ({ cwd, run, all = run }: Check): string[] =>
  [run, all].map(([program = '', first = '']) => path.posix.join(cwd, INTERPRETER.test(program) ? first : program));

/** The command, with its file filled in. */
export function commandOf({ check, argv, file }: Omit<Target, 'name'>, more: Record<string, string> = {}): string[] {
  // Tools would read a leading dash as an option, and a leading @ as a file of options.
  const word = ((file && relativeTo(check, file)) || '.').replace(/^[-@]/, './$&');
  return fillIn(argv, { file: word, dir: path.posix.dirname(word), ...more });
}

/** Targets with one key run the same command, so one run serves them all. */
export const keyOf = (target: Target): string => JSON.stringify([target.name, commandOf(target)]);

export const labelOf = ({ name, file }: Target): string => (file ? `${name} on ${file}` : name);
