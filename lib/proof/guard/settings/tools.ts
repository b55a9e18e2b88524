/** In a flag, `*` stands for the rest of a word or for its value. Dashes within a long flag, and its case, do not matter. */
export interface Tool {
  /** The commands that start it. */
  command: RegExp;
  /** The settings that hold its arguments. */
  setting?: RegExp;
  /** Flags that may not be added, between commas. */
  lax?: string;
  /** Flags that may not be dropped. */
  strict?: string;
}

const TEST_RUNNERS: Tool[] = [
  {
    command: /\b(?:vitest|jest)\b/,
    lax: `-t *, --test-name-pattern *, --test-path-pattern*, --test-path-ignore-patterns *, --list-tests, -o, --only-changed,
      --changed*, --only-failures, --pass-with-no-tests, --dangerously-ignore*, -u, --update, --update-snapshot, --no-coverage`,
  },
  {
    command: /\b(?:mocha|ava|tap|tape|jasmine|karma|borp|uvu|cypress run|(?:playwright|deno|bun|ng|scripts) test)\b/,
    setting: /mocha\.opts/,
    lax: `-g *, --grep *, --grep-invert *, --fgrep *, --invert, --match *, --last-failed, --only-changed, --no-check,
      --pass-with-no-tests, --pass-on-failing-test-suite, -u, --update-snapshots, --ignore-snapshots`,
    strict: '--forbid-only, --forbid-pending, --check-leaks',
  },
  {
    command: /\s--test(?![\w-])/,
    lax: '--test-name-pattern *, --test-skip-pattern *, --test-only, --test-update-snapshots',
  },
  {
    command: /\b(?:pytest|unittest|tox|nox)\b/,
    setting: /addopts/,
    lax: `-k *, -m *, --deselect *, --ignore-glob *, --lf, --last-failed, --co, --collect-only, --reruns *, --no-cov,
      --snapshot-update, -W ignore*, -p no:warnings`,
    strict: '-W error*, --doctest-modules',
  },
  {
    command: /(?:\bgo|\$\(GO\)) test\b|\bgotestsum\b/,
    lax: '-run *, -skip *, -short, -vet off, --rerun-fails*',
    strict: '-race, ./...',
  },
  { command: /\b(?:cargo test|nextest)\b/, lax: '--no-run, --lib, --tests' },
  {
    command: /\bmvnw? (?=.{0,200}\b(?:test|verify|install)\b)/,
    setting: /maven\.config|argline/,
    lax: '-Dskip*, -D*.skip, -D*failure.ignore, -Dtest *, -D*rerunFailingTestsCount *, --fail-never, -fn',
  },
  { command: /\bgradlew? (?=.{0,200}\b(?:test|check|build)\b)/, lax: '-x *, --exclude-task *, --tests *' },
];

const LINTERS: Tool[] = [
  {
    command: /\b(?:eslint|biome|oxlint|xo|standard|tslint|stylelint|next lint)\b/,
    lax: '--quiet, --rule *, --no-eslintrc, --no-config-lookup, --no-error-on-unmatched-pattern, --suppress*',
    strict: '--error-on-warnings, --deny-warnings',
  },
  { command: /\b(?:ruff check|ruff(?= \.)|flake8|pylint)\b/, lax: '--disable *, --per-file-ignores *, --add-noqa' },
  {
    command: /\b(?:golangci-lint|staticcheck|go vet|checkstyle)\b/,
    lax: '--issues-exit-code 0, --disable *, --disable-all, --new-from-rev *, --exclude-dirs *, --tests false',
    strict: './...',
  },
  {
    command: /\bclippy\b/,
    setting: /rustflags/,
    lax: '-A *, --allow *, --cap-lints *, --lib',
    strict: '-D warnings, --deny warnings',
  },
];

const TYPE_CHECKERS: Tool[] = [
  {
    command: /\b(?:tsc|tsgo|tsd|svelte-check|cargo check)\b/,
    lax: '--no-check, --skip-lib-check, --strict* false, --no* false',
  },
  {
    command: /\b(?:mypy|pyright)\b/,
    lax: '--no-strict*, --allow-untyped*, --ignore-missing-imports, --follow-imports *, --disable-error-code *',
    strict: '--disallow*',
  },
];

/** What may be a part of any job. The first row holds the flags that mean the same to every tool. */
export const OTHER_TOOLS: Tool[] = [
  {
    command: /^/,
    lax: `--help, --dry-run, --if-present, --exit-zero, --skip *, --retry *, --retries *, --ignore *, --ignore-pattern *,
      --ignore-path *, --exclude *, --extend-ignore *, --extend-exclude *`,
    strict: '--strict*, --check, --check-coverage',
  },
  {
    command: /\b(?:node|NODE_OPTIONS|ts-node)\b/,
    lax: '--no-warnings, --no-deprecation, --unhandled-rejections none, --unhandled-rejections warn, --transpile-only',
    strict: '--throw-deprecation',
  },
  { command: /\bpython[\d.]*\b/, lax: '-W ignore*', strict: '-W error*' },
  { command: /\bcargo\b/, strict: '--workspace, --all-targets' },
  { command: /\bjavac\b/, setting: /compilerarg/, lax: '-nowarn, -Xlint:none, -Xlint:-*', strict: '-Werror, -Xlint' },
];

/** A script that another starts is known by its name alone. */
const script = (names: string) => new RegExp(`\\b(?:npm|pnpm|yarn|make|just)(?: run)? (?:${names})`);

/** One runner or linter may replace another, so commands are compared by the jobs that they do. */
export const JOBS = [
  { name: 'the tests', tools: TEST_RUNNERS, script: script('test|unit') },
  { name: 'the linter', tools: LINTERS, script: script('lint|vet') },
  { name: 'the type checker', tools: TYPE_CHECKERS, script: script('type|check-types') },
];
export type Job = (typeof JOBS)[number];
