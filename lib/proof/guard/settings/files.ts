export type Format = 'json' | 'yaml' | 'toml' | 'ini' | 'xml' | 'javascript' | 'gradle' | 'list' | 'make' | 'shell';

export interface SettingsKind {
  files: RegExp;
  format: Format;
  /** In a file that serves other ends too, the key paths that concern checks. */
  only?: RegExp;
  /** Every entry of the file excuses something from a check. */
  excuses?: boolean;
}

const named = (names: string) => new RegExp(`(?:^|/)(?:${names})$`);
const JS_TOOLS = 'eslint|jest|playwright|cypress|karma|ava|xo|stylelint|nyc|oxlint';
const RC = '\\.(?:eslint|mocha|nyc|c8|stylelint|oxlint|jshint|tap)rc';
const PYTHON_TOOLS =
  'pytest|mypy|ruff|(?:based)?pyright|ty|coverage|pylint|flake8|pycodestyle|pydocstyle|black|isort|bandit|tox|testenv';

/** Any change to one of these is refused. */
export const PROTECTED =
  /^\.(?:github\/(?:workflows|actions)|(?:gitea|forgejo)\/workflows|circleci|buildkite|gitlab\/ci|woodpecker)\/(?!.*\.md$)|(?:^|\/)(?:\.master-debt\.json|Jenkinsfile|(?:\.gitlab-ci|\.travis|\.drone|\.woodpecker|\.?appveyor|azure-pipelines|bitbucket-pipelines|buildspec|cloudbuild)\.ya?ml)$/s;

const KINDS: SettingsKind[] = [
  {
    files: named('package\\.json'),
    format: 'json',
    only: /^(?:scripts|jest|eslintconfig|eslintignore|mocha|ava|tap|nyc|c8|xo|standard|stylelint)\./,
  },
  { files: named('(?:eslint-suppressions|[\\w.-]*baseline)\\.json'), format: 'json', excuses: true },
  {
    files: named(
      `[jt]sconfig[\\w.-]*\\.json|\\.?biome\\.jsonc?|deno\\.jsonc?|tslint\\.json|pyrightconfig\\.json|(?:${JS_TOOLS})\\.config\\.json|${RC}\\.jsonc?`,
    ),
    format: 'json',
  },
  {
    files: named(`(?:${JS_TOOLS})(?:\\.\\w+)?\\.(?:config|conf|workspace)(?:\\.\\w+)?\\.[cm]?[jt]s|${RC}\\.[cm]?js`),
    format: 'javascript',
  },
  {
    files: named('(?:vite|vitest|next|nuxt)(?:\\.\\w+)?\\.(?:config|workspace)(?:\\.\\w+)?\\.[cm]?[jt]s'),
    format: 'javascript',
    only: /(?:^|\.)(?:test|typescript|eslint)\.(?!deps|server)/,
  },
  {
    files: named(
      `${RC}(?:\\.ya?ml)?|\\.golangci\\.ya?ml|\\.?codecov\\.ya?ml|\\.pre-commit-config\\.yaml|Taskfile\\.ya?ml`,
    ),
    format: 'yaml',
  },
  {
    files: named('pyproject\\.toml'),
    format: 'toml',
    only: new RegExp(`^tool\\.(?:${PYTHON_TOOLS}|poe|pdm\\.scripts|hatch\\.envs\\.\\w+\\.scripts)\\.`),
  },
  {
    files: named('Cargo\\.toml'),
    format: 'toml',
    only: /^(?:(?:workspace\.)?lints\.|workspace\.(?:(?:default)?members|exclude)$|package\.autotests$|(?:lib|bin|test)\.(?:test|doctest|harness|requiredfeatures)$|profile\.(?:test|dev)\.(?:overflowchecks|debugassertions))/,
  },
  {
    files: named(
      '\\.?(?:ruff|clippy|rustfmt|golangci|pytest|ty)\\.toml|\\.cargo/config(?:\\.toml)?|nextest\\.toml|staticcheck\\.conf',
    ),
    format: 'toml',
  },
  { files: named('setup\\.cfg|tox\\.ini'), format: 'ini', only: new RegExp(`^(?:tool\\.)?(?:${PYTHON_TOOLS})`) },
  {
    files: named('\\.?(?:pytest|mypy)\\.ini|\\.flake8|\\.?pylintrc|\\.coveragerc|\\.isort\\.cfg|gradle\\.properties'),
    format: 'ini',
  },
  {
    files: named('pom\\.xml'),
    format: 'xml',
    only: /^project\.(?!.*\b(?:dependencies|(?:test)?resources|(?:maven)?(?:shade|jar|war|assembly|javadoc|deploy|install|site|source|gpg)(?:plugin)?)\.)(?:profiles\.profile\.)?(?:build|properties|modules)\./,
  },
  {
    files: named('[\\w-]*(?:suppressions?|(?:spot|find)bugs-?(?:exclude|filter)[\\w-]*)\\.xml'),
    format: 'xml',
    excuses: true,
  },
  { files: named('checkstyle[\\w-]*\\.xml|pmd[\\w-]*\\.xml|testng\\.xml'), format: 'xml' },
  {
    files: named('build\\.gradle(?:\\.kts)?'),
    format: 'gradle',
    only: /^(?!.*\b(?:dependencies|configurations\w*|repositories|publishing|\w*jar|processresources)\b)/,
  },
  {
    files: named('\\.(?:eslint|prettier|stylelint|biome|jshint|oxlint|semgrep)ignore|\\.?mypy[_-]baseline\\.txt'),
    format: 'list',
    excuses: true,
  },
  { files: named('(?:GNUm|[mM])akefile|[jJ]ustfile|[\\w-]+\\.mk'), format: 'make' },
  {
    files: named(
      '[^/]+\\.(?:ba)?sh|\\.mvn/maven\\.config|mocha\\.opts|(?:\\.husky|\\.ci|scripts?|bin)/(?:pre-\\w+|run|test|lint|check|ci)',
    ),
    format: 'shell',
  },
];

export const settingsKindOf = (file: string): SettingsKind | undefined => KINDS.find(({ files }) => files.test(file));
