import { tally } from '../../../util/lists.ts';
import { JOBS, type Job, OTHER_TOOLS, type Tool } from './tools.ts';

const VALUE = /(?:"[^"]*"|'[^']*'|[^\s;&|]+)/.source;
const TOOLS = [...JOBS.flatMap(({ tools }) => tools), ...OTHER_TOOLS];

function patternOf(flag: string): RegExp {
  const [name = '', value] = flag.replaceAll('.', '\\.').split(' ');
  const spelled = name.replace(/(?<=\w)-/g, '-?').replaceAll('*', '[\\w.:-]*');
  // The value of a single letter may follow it directly.
  const separator = name.length === 2 ? '[= ]?' : '[= ]';
  const rest = value ? `${separator}["']?${value === '*' ? VALUE : value.replace('*', '\\S*')}` : '';
  return new RegExp(`(?<![^\\s"'=])${spelled}${rest}(?![\\w-]|=false)`, name.startsWith('--') ? 'gi' : 'g');
}

/** Where a step starts one of a job's tools. */
export const startedBy = (step: string, { tools }: Job) => tools.map(({ command }) => command.exec(step)).find(Boolean);

/** The part of a step that may be a tool's arguments. `setting` is the name of what holds the step. */
function argumentsFor(tool: Tool, step: string, setting: string): string {
  // A script passes its arguments on to a tool that is not known here, and so does a variable or a hook.
  const isPassedOn = JOBS.some(({ script, tools }) => script.test(step) && tools.includes(tool));
  const isVariable = /^(?:-|(?:export )?\w+ ?[:?+]?=)/.test(step) && !JOBS.some((job) => startedBy(step, job));
  const start = isPassedOn || isVariable || tool.setting?.test(setting) ? 0 : step.search(tool.command);
  return start < 0 ? '' : step.slice(start);
}

/** How often the steps use each flag of one column of the tools' table. */
export function flagsIn(steps: string[], setting: string, column: 'lax' | 'strict'): Map<string, number> {
  const flagsOf = (step: string) =>
    TOOLS.flatMap((tool) => {
      const args = argumentsFor(tool, step, setting.toLowerCase());
      return ((args && tool[column]?.split(/,\s+/)) || []).flatMap((flag) => args.match(patternOf(flag)) ?? []);
    });
  const tidied = (flag: string) => flag.replace(/(?<=^-[ADW])(?=warnings|error|ignore)|[=\s"']+/g, ' ').trim();
  return tally(steps.flatMap((step) => [...new Set(flagsOf(step).map(tidied))]));
}
