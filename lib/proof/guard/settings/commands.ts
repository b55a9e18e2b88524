import { tally } from '../../../util/lists.ts';
import { isCode } from '../paths.ts';
import { flagsIn, startedBy } from './flags.ts';
import type { Globs } from './globs.ts';
import { JOBS, type Job } from './tools.ts';

const CHECK_NAME =
  /(?:^|\W)(?:pre|post)?(?:tests?|unit|lint|types?|typecheck|check|verify|validate|ci|build|coverage|vet|e2e)(?:$|\W)/i;
const NOT_A_CHECK = /\b(?:watch|fix|update|debug|dev|clean|start|prepare)\b|^docs?\b/i;
/** Settings that hold a tool's arguments, and no whole command. */
const ARGUMENTS = /(?:addopts|args?|rustflags|compilerargument|argline|maven\.config|mocha\.opts)$/i;
const DOES_NOTHING = /^(?:@?echo\b|true$|:$|exit 0$|node -e ["']{2}$)| --version$/;
const ESCAPES = /\|\|\s*(?:true\b|:|exit 0|echo\b)|;\s*(?:true\b|exit 0)|^exit 0|^ *- (?=\w)|^set \+e\b/gm;
const STOPS_ON_ERROR = /\bset -(?=\w*e)|pipefail/g;
const LIMIT =
  /--(?:(?<ceiling>max-(?:warnings|line-length|complexity)|line-length)|(?:cov-)?fail-under[\w-]*|lines|branches|functions|statements)[= ](?<limit>-?[\d.]+)/g;
const NOT_A_PATH = /^(?:-|[<>\d$"']*[>$]|.*(?:config|\.\w+rc\b|setup|node_modules|\.(?:json|toml|ini|xml|ya?ml|out)$))/;
const TAKES_A_VALUE = /^-(?!-?(?:v+|q|x|race|noEmit|strict|coverage|run|test)$)[^=]*$/;

const stepsOf = (command: string) =>
  command
    .split(/&&|\|\|?|[;\n]/)
    .map((step) => step.trim())
    .filter((step) => step && !DOES_NOTHING.test(step));
const does = (job: Job, step: string) => job.script.test(step) || startedBy(step, job);
const jobsOf = (command: string) => JOBS.filter((job) => stepsOf(command).some((step) => does(job, step)));
const isCheck = (command: string) => jobsOf(command).length > 0;

const count = (pattern: RegExp, command: string) => tally(command.match(pattern)?.map((text) => text.trim()) ?? []);
const surplus = (more: Map<string, number>, fewer: Map<string, number>) =>
  [...more].find(([flag, times]) => times > (fewer.get(flag) ?? 0))?.[0];

/** Whether a check is followed by `;`, `|` or `&`, so that something else decides the exit status. */
function discardsStatus(line: string): boolean {
  const followed = line.split(/;|(?<![|>&])[|&](?![|&])/).slice(0, -1);
  return !/;$|^make /.test(line.trim()) && followed.some(isCheck);
}

/** A limit, such as `--max-warnings 0`, that is gone or has moved outward. */
function loosenedLimit(old: string, now: string): string | undefined {
  const limits = new Map([...now.matchAll(LIMIT)].map(([flag, , limit]) => [flag.split(/[= ]/)[0], Number(limit)]));
  return [...old.matchAll(LIMIT)].find(([flag, ceiling, limit]) => {
    const shift = Number(limits.get(flag.split(/[= ]/)[0])) - Number(limit);
    return !(ceiling ? shift <= 0 : shift >= 0);
  })?.[0];
}

/** The files and folders that the steps of one job are told to check. An empty one stands for all. */
function pathsOf(command: string, job: Job): string[] {
  return stepsOf(command).flatMap((step) => {
    const tool = startedBy(step, job);
    if (!tool || /^(?:mvn|gradle)/.test(tool[0])) return [];
    const words = step.slice(tool.index + tool[0].length).match(/\S+/g) ?? [];
    const isPath = (word: string, index: number) =>
      /[/.]|^(?:src|lib|tests?)$/.test(word) && !NOT_A_PATH.test(word) && !TAKES_A_VALUE.test(words[index - 1] ?? '');
    const paths = words
      .filter(isPath)
      .map((word) => word.replace(/^["']?(?:\{\w+\}\/|\.\/|\.$)?|\/?(?:\.\.\.)?["')]*$/g, ''));
    return paths.length ? paths : [''];
  });
}

/** The lines of a script or a setting that bear on a check. `name` is the script's or the setting's. */
export function checkLines(name: string, command: string): string {
  if (ARGUMENTS.test(name)) return command;
  if (NOT_A_CHECK.test(name) || !(CHECK_NAME.test(name) || isCheck(command))) return '';
  const lines = command.split('\n');
  return lines
    .filter((line) => lines.length === 1 || isCheck(line) || /^(?:set [-+]|exit 0)|^\w+ ?[:?+]?=/.test(line))
    .join('\n');
}

/** Why the command `after` certainly checks less than `before`, if it does. */
export function commandWeakening(name: string, before: string, after: string, globs: Globs): string | undefined {
  const [old, now] = [checkLines(name, before), checkLines(name, after)];
  if (!ARGUMENTS.test(name)) {
    // A new script is one more check, however lenient.
    if (!before || NOT_A_CHECK.test(name)) return undefined;
    const lostJob = jobsOf(before).find((job) => !jobsOf(after).includes(job));
    const isOtherBuilder = /build/.test(name) && stepsOf(after).length >= stepsOf(before).length;
    if (lostJob && !isOtherBuilder) return `it no longer runs ${lostJob.name}`;
    if (CHECK_NAME.test(name) && stepsOf(before).length && !stepsOf(after).length) return 'it no longer does anything';
  }
  const flags = (command: string, column: 'lax' | 'strict') => flagsIn(stepsOf(command), name, column);
  const added = surplus(count(ESCAPES, now), count(ESCAPES, old)) ?? surplus(flags(now, 'lax'), flags(old, 'lax'));
  if (added) return `it adds ${added}`;
  if (surplus(count(STOPS_ON_ERROR, old), count(STOPS_ON_ERROR, now))) return 'it goes on after an error';
  const dropped = surplus(flags(old, 'strict'), flags(now, 'strict')) ?? loosenedLimit(old, now);
  if (dropped) return `it drops ${dropped}`;
  const discards = (command: string) => command.split('\n').filter(discardsStatus).length;
  if (discards(now) > discards(old) && !now.includes('pipefail')) return 'it discards the exit status of a check';
  const fewer = JOBS.map((job) => ({ was: pathsOf(old, job), is: pathsOf(now, job) })).find(
    ({ was, is }) => is.length > 0 && !is.includes('') && was.some((path) => !globs.covers(path, is, isCode)),
  );
  return fewer && `it now checks only ${fewer.is.join(' ')}`;
}
