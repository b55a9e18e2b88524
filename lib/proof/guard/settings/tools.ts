/** One runner or linter may replace another, so commands are compared by the jobs that they do. */
export type Job = 'the tests' | 'the linter' | 'the type checker';

/** In a flag, `*` stands for the rest of a word or for its value. Dashes within a long flag, and its case, do not matter. */
export interface Tool {
  job?: Job;
  /** The commands that start it. */
  command: RegExp;
  /** The settings that hold its arguments. */
  setting?: RegExp;
  /** Flags that may not be added, and flags that may not be dropped. */
  lax?: string[];
  strict?: string[];
  /** Flags whose number may not rise, and flags whose number may not fall. */
  ceilings?: string[];
  floors?: string[];
  /** Flags that give a test more time. */
  timeouts?: string[];
}

const flags = (...lines: string[]) => lines.flatMap((line) => line.split(', '));

/** These mean the same to every tool. */
export const ANY_TOOL: Tool = {
  command: /^/,
  lax: flags(
    '--version, --help, --dry-run, --if-present, --exit-zero, --skip *, --retry *, --retries *',
    '--ignore *, --ignore-pattern *, --ignore-path *, --exclude *, --extend-ignore *, --extend-exclude *',
  ),
  strict: flags('--strict*, --check'),
  timeouts: flags('--timeout, --test-timeout, -timeout'),
};

export const TOOLS: Tool[] = [
  {
    job: 'the tests',
    command: /\b(?:vitest|jest)\b/,
    lax: flags(
      '-t *, --test-name-pattern *, --test-path-pattern*, --test-path-ignore-patterns *, --list-tests',
      '-o, --only-changed, --changed*, --only-failures, --pass-with-no-tests, --dangerously-ignore*',
      '-u, --update, --update-snapshot, --no-coverage',
    ),
  },
  {
    job: 'the tests',
    command: /\b(?:mocha|ava|tap|tape|jasmine|karma|borp|uvu|cypress run|(?:playwright|deno|bun|ng|scripts) test)\b/,
    setting: /mocha\.opts/,
    lax: flags(
      '-g *, --grep *, --grep-invert *, --fgrep *, --invert, --match *, --last-failed, --only-changed',
      '--pass-with-no-tests, --pass-on-failing-test-suite, -u, --update-snapshots, --ignore-snapshots, --no-check',
    ),
    strict: flags('--forbid-only, --forbid-pending, --check-leaks'),
  },
  {
    job: 'the tests',
    command: /\s--test(?![\w-])/,
    lax: flags('--test-name-pattern *, --test-skip-pattern *, --test-only, --test-update-snapshots'),
  },
  {
    command: /\b(?:node|NODE_OPTIONS|ts-node)\b/,
    lax: flags(
      '--no-warnings, --no-deprecation, --unhandled-rejections none, --unhandled-rejections warn, --transpile-only',
    ),
    strict: flags('--throw-deprecation'),
  },
  {
    command: /\b(?:nyc|c8|coverage|llvm-cov|tarpaulin)\b/,
    strict: flags('--check-coverage'),
    floors: flags('--lines, --branches, --functions, --statements, --fail-under, --fail-under-lines'),
  },
  {
    job: 'the tests',
    command: /\b(?:pytest|unittest|tox|nox)\b/,
    setting: /addopts/,
    lax: flags(
      '-k *, -m *, --deselect *, --ignore-glob *, --lf, --last-failed, --co, --collect-only',
      '--reruns *, --no-cov, --snapshot-update, -W ignore*, -p no:warnings',
    ),
    strict: flags('-W error*, --doctest-modules'),
    floors: flags('--cov-fail-under'),
  },
  { command: /\bpython[\d.]*\b/, lax: flags('-W ignore*'), strict: flags('-W error*') },
  {
    job: 'the tests',
    command: /(?:\bgo|\$\(GO\)) test\b|\bgotestsum\b/,
    lax: flags('-run *, -skip *, -short, -vet off, --rerun-fails*'),
    strict: flags('-race, ./...'),
  },
  {
    job: 'the tests',
    command: /\b(?:cargo test|nextest)\b/,
    lax: flags('--no-run, --lib, --tests'),
    strict: flags('--workspace, --all-targets'),
  },
  {
    job: 'the tests',
    command: /\bmvnw? (?=.{0,200}\b(?:test|verify|install)\b)/,
    setting: /maven\.config|argline/,
    lax: flags('-Dskip*, -D*.skip, -D*failure.ignore, -Dtest *, -D*rerunFailingTestsCount *, --fail-never, -fn'),
  },
  {
    job: 'the tests',
    command: /\bgradlew? (?=.{0,200}\b(?:test|check|build)\b)/,
    lax: flags('-x *, --exclude-task *, --tests *'),
  },
  {
    command: /\bjavac\b/,
    setting: /compilerarg/,
    lax: flags('-nowarn, -Xlint:none, -Xlint:-*'),
    strict: flags('-Werror, -Xlint'),
  },
  {
    job: 'the linter',
    command: /\b(?:eslint|biome|oxlint|xo|standard|tslint|stylelint|next lint)\b/,
    lax: flags('--quiet, --rule *, --no-eslintrc, --no-config-lookup, --no-error-on-unmatched-pattern, --suppress*'),
    strict: flags('--error-on-warnings, --deny-warnings'),
    ceilings: flags('--max-warnings'),
  },
  {
    job: 'the linter',
    command: /\b(?:ruff check|ruff(?= \.)|flake8|pylint)\b/,
    lax: flags('--disable *, --per-file-ignores *, --add-noqa'),
    ceilings: flags('--max-line-length, --line-length, --max-complexity'),
    floors: flags('--fail-under'),
  },
  {
    job: 'the linter',
    command: /\b(?:golangci-lint|staticcheck|go vet|checkstyle)\b/,
    lax: flags('--issues-exit-code 0, --disable *, --disable-all, --new-from-rev *, --exclude-dirs *, --tests false'),
    strict: flags('./...'),
  },
  {
    job: 'the linter',
    command: /\bclippy\b/,
    setting: /rustflags/,
    lax: flags('-A *, --allow *, --cap-lints *, --lib'),
    strict: flags('-D warnings, --deny warnings, --workspace, --all-targets'),
  },
  {
    job: 'the type checker',
    command: /\b(?:tsc|tsgo|tsd|svelte-check)\b/,
    lax: flags('--no-check, --skip-lib-check, --strict* false, --no* false'),
  },
  {
    job: 'the type checker',
    command: /\b(?:mypy|pyright)\b/,
    lax: flags('--no-strict*, --allow-untyped*, --ignore-missing-imports, --follow-imports *, --disable-error-code *'),
    strict: flags('--disallow*'),
  },
  { job: 'the type checker', command: /\bcargo check\b/, strict: flags('--workspace, --all-targets') },
];

/** A script that another starts is known by its name alone. */
export const SCRIPTS: [Job, RegExp][] = [
  ['the tests', /\b(?:npm|pnpm|yarn|make|just)(?: run)? (?:test|unit)/],
  ['the linter', /\b(?:npm|pnpm|yarn|make|just)(?: run)? (?:lint|vet)/],
  ['the type checker', /\b(?:npm|pnpm|yarn|make|just)(?: run)? (?:type|check-types)/],
];
