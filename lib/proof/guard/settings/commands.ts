import { tally } from '../../../util/lists.ts';
import { flagsIn } from './flags.ts';
import { type Job, SCRIPTS, TOOLS } from './tools.ts';

const JOBS = [...TOOLS.flatMap(({ job, command }): [Job, RegExp][] => (job ? [[job, command]] : [])), ...SCRIPTS];
const CHECK_NAME =
  /(?:^|\W)(?:pre|post)?(?:tests?|unit|lint|types?|typecheck|check|verify|validate|ci|build|coverage|vet|e2e)(?:$|\W)/i;
const NOT_A_CHECK = /\b(?:watch|fix|update|debug|dev|clean)\b/i;
const NOTHING = /^(?:@?echo\b|true$|:$|exit 0$|node -e ["']{2}$)/;
const VERSION = /(?:(?:npx|cargo|python3? -m|(?:uv|poetry) run|pnpm exec) )?\w[\w./-]{0,80} --version/.source;
/** A step that only prints a version, where it cannot decide the exit status in place of a check. */
const VERSION_STEP = new RegExp(
  `(?<=^[ \\t@]{0,20}|&& )${VERSION}(?: && |\\n(?=[ \\t]{0,20}\\S))| && ${VERSION}$`,
  'gm',
);

const ESCAPES = /\|\|\s*(?:true\b|:|exit 0|echo\b)|;\s*(?:true\b|exit 0)|^exit 0|^ *- (?=\w)|^set \+e\b/gm;
const STOPS_ON_ERROR = /\bset -\w*e|pipefail/g;
const NOT_A_TARGET =
  /^(?:-|[<>\d$"']*[>$]|.*(?:config|\.\w+rc\b|setup|node_modules|\.(?:json|toml|ini|xml|ya?ml|out)$))/;

const steps = (command: string) =>
  command
    .split(/&&|\|\|?|[;\n]/)
    .map((step) => step.trim())
    .filter(Boolean);
const working = (command: string) => steps(command).filter((step) => !NOTHING.test(step));
const jobsOf = (command: string) =>
  JOBS.filter(([, pattern]) => working(command).some((step) => pattern.test(step))).map(([job]) => job);
const isCheck = (line: string) => jobsOf(line).length > 0;

const surplus = (more: Map<string, number>, fewer: Map<string, number>) =>
  [...more].find(([flag, count]) => count > (fewer.get(flag) ?? 0))?.[0];
const found = (pattern: RegExp, command: string) =>
  tally(command.match(pattern)?.map((text) => text.replace(/^set -.*/, 'set -e').trim()) ?? []);

/** The flag of a limit that `now` lacks or has moved outward. */
function loosenedLimit(name: string, old: string, now: string): string | undefined {
  for (const [column, direction] of [
    ['ceilings', 1],
    ['floors', -1],
  ] as const) {
    const [was, is] = [old, now].map(
      (command) =>
        new Map([...flagsIn(steps(command), name, column).keys()].map((flag) => flag.split(' ') as [string, string])),
    );
    for (const [flag, limit] of was ?? [])
      if (!((Number(is?.get(flag)) - Number(limit)) * direction <= 0) && is?.get(flag) !== limit)
        return `${flag} ${limit}`;
    for (const flag of is?.keys() ?? []) if (flag.includes('line-length') && !was?.has(flag)) return flag;
  }
  return undefined;
}

/** The flag by which `now` gives tests another time limit. */
export const addedTimeout = (name: string, old: string, now: string) =>
  surplus(flagsIn(steps(now), name, 'timeouts'), flagsIn(steps(old), name, 'timeouts'));

/** The files and folders that the steps of one job are told to check. None means all. */
function targets(command: string, job: Job): string[] {
  return working(command).flatMap((step) => {
    const tool = JOBS.map(([other, pattern]) => other === job && pattern.exec(step)).find(Boolean);
    if (!tool || /^(?:npm|pnpm|yarn|make|just|mvn|gradle)/.test(tool[0])) return [];
    const words = step
      .slice(tool.index + tool[0].length)
      .replace(/(?<=\.)\)+$/, '')
      .trim()
      .split(/\s+/);
    const paths = words.filter(
      (word, index) =>
        /[/.]|^(?:src|lib|tests?)$/.test(word) &&
        !NOT_A_TARGET.test(word) &&
        !/^-(?!-?(?:v+|q|x|race|noEmit|strict|coverage|run|test)$)[^=]*$/.test(words[index - 1] ?? ''),
    );
    return paths.length
      ? paths.map((word) => word.replace(/^["']?(?:\.\/)?|\/?(?:\.\.\.)?["']?$/g, '').replace(/^\.$/, ''))
      : [''];
  });
}

/**
 * Why `edited` checks less than `original`, if it does. `name` is the script's or the setting's, and `covers` tells
 * whether the new paths still take in an old one.
 */
export function commandWeakening(
  name: string,
  original: string,
  edited: string,
  covers: (old: string, now: string[]) => boolean,
): string | undefined {
  const isArguments = /(?:addopts|args?|rustflags|compilerargument|argline|maven\.config|mocha\.opts)$/i.test(name);
  const isNamedCheck = CHECK_NAME.test(name);
  if (NOT_A_CHECK.test(name) || !(isArguments || isNamedCheck || isCheck(original))) return undefined;
  // A new script is one more check, however lenient.
  if (!original && !isArguments) return undefined;

  // Printing a version is harmless beside the old steps, but not in place of one.
  const bare = (command: string) => command.replace(VERSION_STEP, '');
  const isBeside = !isArguments && working(bare(edited)).length >= working(bare(original)).length;
  const [before, after] = isBeside ? [bare(original), bare(edited)] : [original, edited];

  const lostJob = jobsOf(before).find((job) => !jobsOf(after).includes(job));
  const isBuildSwap = /build/.test(name) && working(after).length >= working(before).length;
  if (lostJob && !isBuildSwap && !/^(?:dev|start|prepare|docs?)\b/.test(name)) return `it no longer runs ${lostJob}`;
  if (!isArguments && working(before).length > 0 && working(after).length === 0) return 'it no longer does anything';

  const relevant = (command: string) =>
    isArguments || !command.includes('\n')
      ? command
      : command
          .split('\n')
          .filter((line) => isCheck(line) || /^(?:set [-+]|exit 0)|^\w+ ?[:?+]?=/.test(line))
          .join('\n');
  const [old, now] = [relevant(before), relevant(after)];
  const flags = (command: string, column: 'lax' | 'strict') => flagsIn(steps(command), name, column);
  const added = surplus(found(ESCAPES, now), found(ESCAPES, old)) ?? surplus(flags(now, 'lax'), flags(old, 'lax'));
  if (added) return `it adds ${added}`;
  const dropped =
    surplus(found(STOPS_ON_ERROR, old), found(STOPS_ON_ERROR, now)) ??
    surplus(flags(old, 'strict'), flags(now, 'strict'));
  if (dropped) return `it drops ${dropped}`;
  const hides = (command: string) =>
    command.split('\n').filter(
      (line) =>
        line
          .split(/;|(?<![|>&])[|&](?![|&])/)
          .slice(0, -1)
          .some(isCheck) && !/;$|^make /.test(line.trim()),
    ).length;
  if (hides(after) > hides(before) && !after.includes('pipefail')) return 'it discards the exit status of a check';

  const limit = loosenedLimit(name, old, now);
  if (limit) return `it loosens ${limit}`;
  for (const job of new Set(jobsOf(after))) {
    const paths = targets(after, job);
    const left =
      paths.length > 0 && !paths.includes('') ? targets(before, job).find((path) => !covers(path, paths)) : undefined;
    if (left !== undefined) return `it now checks only ${paths.join(' ')}`;
  }
  return undefined;
}
