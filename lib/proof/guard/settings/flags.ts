import { tally } from '../../../util/lists.ts';
import { ANY_TOOL, SCRIPTS, TOOLS, type Tool } from './tools.ts';

type Column = 'lax' | 'strict' | 'ceilings' | 'floors' | 'timeouts';

const VALUE = /(?:"[^"]*"|'[^']*'|[^\s;&|]+)/.source;

function patternOf(flag: string): RegExp {
  const [name = '', value] = flag.replaceAll('.', '\\.').split(' ');
  const spelled = name.replace(/(?<=\w)-/g, '-?').replaceAll('*', '[\\w.:-]*');
  // The value of a single letter may follow it directly.
  const rest = value
    ? `[= ]${name.length === 2 ? '?' : ''}["']?${value === '*' ? VALUE : value.replace('*', '\\S*')}`
    : '';
  return new RegExp(`(?<![^\\s"'=])${spelled}${rest}(?![\\w-]|=false)`, name.startsWith('--') ? 'gi' : 'g');
}

/** Each tool that a step may start, with the arguments that it gets. `setting` is the name of what holds the step. */
function invocations(step: string, setting: string): [Tool, string][] {
  const own = TOOLS.flatMap((tool): [Tool, string][] => {
    const start = tool.setting?.test(setting) ? 0 : step.search(tool.command);
    return start < 0 ? [] : [[tool, step.slice(start)]];
  });
  // A script passes its arguments on to a tool that is not known here, and so does a variable or a hook.
  const script = SCRIPTS.find(([, pattern]) => pattern.test(step))?.[0];
  const isLoose = own.length === 0 && /^(?:-|(?:export )?\w+ ?[:?+]?=)/.test(step);
  const possible = TOOLS.filter(({ job }) => isLoose || (script && job === script));
  return [[ANY_TOOL, step], ...own, ...possible.map((tool): [Tool, string] => [tool, step])];
}

/** How often the steps use each flag of one column of the tools' table. With a limit, its number comes after a space. */
export function flagsIn(steps: string[], setting: string, column: Column): Map<string, number> {
  const isLimit = column !== 'lax' && column !== 'strict';
  const flagsOf = (step: string) =>
    invocations(step, setting.toLowerCase()).flatMap(([tool, args]) =>
      (tool[column] ?? []).flatMap((flag) => args.match(patternOf(isLimit ? `${flag} *` : flag)) ?? []),
    );
  const tidied = (flag: string) =>
    flag
      .replace(/^-[ADW](?=warnings|error|ignore)/, '$& ')
      .replace(/[=\s"']+/g, ' ')
      .trim();
  return tally(steps.flatMap((step) => [...new Set(flagsOf(step).map(tidied))]));
}
