// What the scripts of a package.json say about how the project is checked.

export type Scripts = Record<string, string>;

const CHECKING = /^(?:build|test|lint|check|types?|type-?check|format|fmt|e2e)\b/;
/** A script that edits files or waits. */
const NOT_A_CHECK = /\b(?:fix|write|watch|ui|dev|update|debug|staged|setup)\b/;
const RUNS_A_SCRIPT = /^(?:(?:npm|pnpm|yarn|bun)(?: run(?:-script)?)? [\w:-]+|run-[sp] |npm-run-all )/;
const FORMAT_CHECK =
  /^(?:(?:prettier|oxfmt) (?:.* )?(?:--check|-c|--list-different|-l)(?: |$)|dprint check|biome format(?!.*--write))/;
/** Options that wait, edit files, or choose a reporter. */
const UNWANTED_OPTIONS =
  / (?:--(?:watch\w*|fix|write|ui)|-w|(?:--(?:format|(?:test-)?reporters?)|-[fR])[= ]\S+)(?= |$)/g;

const commandsOf = (script = ''): string[] => script.split(/&&|;/).map((command) => command.trim());

const runs = (program: string, command: string): boolean =>
  new RegExp(String.raw`(^|[ /])${program}(\.js)?( |$)`).test(command);

/** One command, which neither waits, edits files, nor chooses a reporter of its own. */
export const isPlain = (script: string): boolean => !/[;&|<>]/.test(script) && script.search(UNWANTED_OPTIONS) < 0;

/** The settings or paths that a script gives `program`, without which CI would check something else. */
export function usageOf(program: string, scripts: Scripts): { script: string } | { options: string[] } | undefined {
  const name = ['test', 'test:unit', 'lint', 'lint:css'].find((each) => runs(program, scripts[each] ?? ''));
  const script = scripts[name ?? ''] ?? '';
  const command = (commandsOf(script).find((each) => runs(program, each)) ?? '').replace(UNWANTED_OPTIONS, '');
  if (!name || new RegExp(String.raw`^${program}( run| --run| lint| \.)*$`).test(command)) return undefined;
  if (isPlain(script)) return { script: name };
  const [first, ...options] = (command.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) =>
    word.replace(/^(["'])(.*)\1$/, '$2'),
  );
  return first === program && !/[|<>$`]/.test(command)
    ? { options: options.filter((word) => word !== 'lint') }
    : undefined;
}

const checkingCommands = (scripts: Scripts): { name: string; command: string }[] =>
  Object.entries(scripts)
    .filter(([name]) => CHECKING.test(name) && !NOT_A_CHECK.test(name))
    .flatMap(([name, script]) => commandsOf(script).map((command) => ({ name, command })));

/** Vitest runs type tests only when asked, which is often in a script of their own. */
export const hasTypeTests = (scripts: Scripts): boolean =>
  checkingCommands(scripts).some(({ command }) => runs('vitest', command) && /--typecheck\b/.test(command));

export const formatCheckIn = (scripts: Scripts): string | undefined =>
  checkingCommands(scripts).find(({ command }) => FORMAT_CHECK.test(command))?.command;

/** The commands of checking scripts that run none of `programs`, and are not the build or the format check. */
export const leftOutOf = (scripts: Scripts, programs: string[]): string[] =>
  checkingCommands(scripts)
    .filter(({ name, command }) => command && name !== 'build' && command !== formatCheckIn(scripts))
    .filter(({ command }) => !RUNS_A_SCRIPT.test(command) && !NOT_A_CHECK.test(command))
    .filter(({ command }) => !programs.some((program) => runs(program, command)))
    .map(({ name, command }) => `\`${command}\`, of the script ${name}`);
