import { tally } from '../../../util/lists.ts';

/** One runner or linter may replace another, so commands are compared by the jobs that they do. */
const JOBS: [job: string, RegExp][] = [
  [
    'the tests',
    /\b(?:vitest|jest|mocha|ava|tap|tape|jasmine|karma|borp|uvu|pytest|unittest|tox|nox|gotestsum|nextest|cypress run|(?:playwright|go|cargo|deno|bun|ng|scripts|\$\(GO\)) test|(?:mvnw?|gradlew?) .{0,200}\b(?:test|verify|check|build|install))\b|\s--test(?![\w-])|\b(?:npm|pnpm|yarn|make|just)(?: run)? (?:test|unit)/,
  ],
  [
    'the linter',
    /\b(?:eslint|biome|oxlint|xo|standard|tslint|stylelint|ruff check|ruff \.|flake8|pylint|golangci-lint|staticcheck|go vet|clippy|checkstyle|next lint)\b|\b(?:npm|pnpm|yarn|make|just)(?: run)? (?:lint|vet)/,
  ],
  [
    'the type checker',
    /\b(?:tsc|tsgo|tsd|mypy|pyright|svelte-check|cargo check)\b|\b(?:npm|pnpm|yarn|make|just)(?: run)? (?:type|check-types)/,
  ],
];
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
const LAX_FLAGS =
  /(?<!\S)(?:--(?:pass-?with-?no-?tests|no-error-on-unmatched-pattern|exit-zero|issues-exit-code[= ]0|quiet(?<=eslint.{0,200})|no-?check|skip-?lib-?check|transpile-only|no-strict[\w-]*|(?:strict\w*|no[A-Z]\w+) false|no-eslintrc|no-config-lookup|rule|suppress-[\w-]+|(?:extend-)?(?:ignore|exclude)(?!-scripts|-engines)[\w-]*|disable(?!-warning)[\w-]*|allow-untyped[\w-]*|follow-imports|deselect|skip|test-?(?:path-?ignore-?patterns?|(?:name|path|skip)-?patterns?|only)|tests|f?grep[\w-]*|invert|only-?changed|changed|last-failed|lf|collect-only|co|list-?tests|no-run|no-cov|dry-run|version|help|show-?config|new-from-rev|update(?:-?snapshots?)?|snapshot-update|retry|retries|reruns|cap-lints|fail-never|if-present|lib)(?![\w-])(?:[= ](?!-)[^\s;&|]+)?|-D(?:skip\w*|[\w.]*(?:\.skip|failure\.ignore)|test(?==))(?!=false)\S*|-Xlint:(?:none|-\S+)|-nowarn|-Awarnings)/gi;
/** A single letter means something else to each program. */
const LAX_LETTERS =
  /(?<=(?:pytest|^)[^\n;&|]{0,200} |^)-[km] ?(?:"[^"]*"|'[^']*'|(?!pytest|unittest|mypy|coverage|pip|build|venv|ruff|flake8)\w+)|(?<=(?:jest|vitest|mocha)[^\n;&|]{0,200} )-[tugo]\b|(?<=go test[^\n;&|]{0,200} )-(?:run|skip|short|vet=off)\b\S*|(?<=gradlew?[^\n;&|]{0,200} )-x \S+|(?<=(?:clippy[^\n;&|]{0,200} |^))-A\b ?\S*/gm;
const STRICT_FLAGS =
  /(?<!\S)(?:--strict[\w-]*|-D ?warnings|--deny[= ]warnings|-Werror|-W ?error|-Xlint(?::all)?(?!\S)|-race|--error-on-warnings|--check(?:-coverage)?(?!\S)|--workspace(?!\S)|--all-targets|--doctest-modules|--disallow-[\w-]+|\.\/\.\.\.|set -\w*e|pipefail)/g;
const LIMITS: [RegExp, direction: number][] = [
  [/--max-(?:warnings|line-length|complexity)[= ](\d+)/, 1],
  [/--(?:(?:cov-)?fail-under(?:-lines)?|lines|branches|functions|statements)[= ](\d+)/, -1],
];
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

function surplus(pattern: RegExp, more: string, fewer: string): string | undefined {
  const found = (command: string) =>
    tally(
      command.match(pattern)?.map((flag) =>
        flag
          .replace(/[=\s"']+/g, ' ')
          .replace(/^set -.*/, 'set -e')
          .trim(),
      ) ?? [],
    );
  const had = found(fewer);
  return [...found(more)].find(([flag, count]) => count > (had.get(flag) ?? 0))?.[0];
}

/** The files and folders that the steps of one job are told to check. None means all. */
function targets(command: string, job: RegExp): string[] {
  return working(command).flatMap((step) => {
    const tool = job.exec(step);
    if (!tool || /^(?:npm|pnpm|yarn|make|just|mvn|gradle)/.test(tool[0])) return [];
    const words = step
      .slice(tool.index + tool[0].length)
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
  const added = surplus(ESCAPES, now, old) ?? surplus(LAX_FLAGS, now, old) ?? surplus(LAX_LETTERS, now, old);
  if (added) return `it adds ${added}`;
  const dropped = surplus(STRICT_FLAGS, old, now);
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

  for (const [pattern, direction] of LIMITS) {
    const [was, is] = [pattern.exec(old), pattern.exec(now)];
    if (was && (!is || (Number(is[1]) - Number(was[1])) * direction > 0)) return `it loosens ${was[0]}`;
    if (!was && is && /line-length/.test(is[0])) return `it adds ${is[0]}`;
  }
  for (const [, job] of JOBS) {
    const paths = targets(after, job);
    const left =
      paths.length > 0 && !paths.includes('') ? targets(before, job).find((path) => !covers(path, paths)) : undefined;
    if (left !== undefined) return `it now checks only ${paths.join(' ')}`;
  }
  return undefined;
}
