import type { RepoSettingsInput } from '../../protocol/repo-settings.ts';
import { shellLine, shellWord } from '../../util/shell.ts';
import type { Found } from './survey.ts';

export const distinct = <T>(list: T[]): T[] => [...new Map(list.map((item) => [JSON.stringify(item), item])).values()];

const inFolder = (cwd: string, line: string): string => (cwd === '.' ? line : `(cd ${shellWord(cwd)} && ${line})`);

/** Shell lines that install the packages of `stacks`, from the repository's root. */
export const installLines = (stacks: Found[]): string[] =>
  distinct(stacks.flatMap(({ install }) => install ?? [])).map(({ cwd, commands }) =>
    inFolder(cwd, commands.map(shellLine).join(' && ')),
  );

function setupOf(stacks: Found[]): string[] | undefined {
  // A build that fails is debt to be fixed, so it must not stop the fixer.
  const builds = stacks
    .flatMap(({ checks }) => checks.filter((check) => check.builds))
    .map(({ cwd, onAll }) => `(${inFolder(cwd, shellLine(onAll))} || true)`.replace(/^\(\(/, '( ('));
  const script = [...installLines(stacks), ...builds].join(' && ');
  if (!script) return undefined;
  return /^[\w =-]+$/.test(script) ? script.split(' ') : ['sh', '-c', script];
}

export function settingsText(stacks: Found[]): string {
  const checks = stacks.flatMap((stack) => stack.checks);
  const settings: RepoSettingsInput = {
    setup: setupOf(stacks),
    checks: Object.fromEntries(
      checks.map(({ name, cwd, onAll, onFile = onAll, autofix }) => [
        name,
        { cwd: cwd === '.' ? undefined : cwd, run: onFile, all: onFile === onAll ? undefined : onAll, autofix },
      ]),
    ),
  };
  // A command reads best on one line.
  const onOneLine = (list: string) => list.replace(/,\n */g, ', ').replace(/\n */g, '');
  return `${JSON.stringify(settings, null, 2).replace(/\[\n.*?\n *\]/gs, onOneLine)}\n`;
}
