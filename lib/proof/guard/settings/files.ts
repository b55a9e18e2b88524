import { anyOf, endingIn } from '../util.ts';

const named = endingIn(/^|\//);
const JS_TOOLS = '(?:eslint|jest|playwright|cypress|karma|ava|xo|stylelint|nyc|oxlint)';
const PYTHON_TOOLS =
  'pytest|mypy|ruff|(?:based)?pyright|ty|coverage|pylint|flake8|pycodestyle|pydocstyle|black|isort|bandit|tox|testenv';

/** Any change to one of these is refused. */
export const PROTECTED =
  /^\.(?:github\/(?:workflows|actions)|(?:gitea|forgejo)\/workflows|circleci|buildkite|gitlab\/ci|woodpecker)\/(?!.*\.md$)|(?:^|\/)(?:\.master-debt\.json|Jenkinsfile|(?:\.gitlab-ci|\.travis|\.drone|\.woodpecker|\.?appveyor|azure-pipelines|bitbucket-pipelines|buildspec|cloudbuild)\.ya?ml)$/s;

/** Files that do nothing but set up a check. */
export const TOOLS_OWN = named`[jt]sconfig[\w.-]*\.json \.?biome\.jsonc? deno\.jsonc? tslint\.json ${JS_TOOLS}\.config\.json
  ${JS_TOOLS}(?:\.\w+)?\.(?:config|conf|workspace)(?:\.\w+)?\.[cm]?[jt]s
  \.(?:eslint|mocha|nyc|c8|stylelint|oxlint|jshint|tap)rc(?:\.jsonc?|\.[cm]?js|\.ya?ml)?
  \.?(?:pytest|mypy)\.ini \.?(?:pytest|ruff|ty)\.toml pyrightconfig\.json \.flake8 \.?pylintrc \.coveragerc \.isort\.cfg
  \.golangci\.ya?ml staticcheck\.conf \.?(?:golangci|clippy|rustfmt)\.toml \.cargo/config(?:\.toml)? nextest\.toml
  checkstyle[\w-]*\.xml pmd[\w-]*\.xml testng\.xml gradle\.properties
  \.?codecov\.ya?ml \.pre-commit-config\.yaml Taskfile\.ya?ml (?:GNUm|[mM])akefile [jJ]ustfile [\w-]+\.mk`;

/** Every entry of these excuses something from a check. */
export const EXCUSES = named`eslint-suppressions\.json [\w.-]*baseline\.json \.?mypy[_-]baseline\.txt
  \.(?:eslint|prettier|stylelint|biome|jshint|oxlint|semgrep)ignore
  [\w-]*suppressions?\.xml [\w-]*(?:spot|find)bugs-?(?:exclude|filter)[\w-]*\.xml`;

export const SCRIPTS = named`[^/]+\.(?:ba)?sh \.mvn/maven\.config mocha\.opts
  (?:\.husky|\.ci|scripts?|bin)/(?:pre-\w+|run|test|lint|check|ci)`;

/** Files that serve other ends too, with the key paths that concern checks. */
export const SHARED = [
  {
    files: named`package\.json`,
    only: /^(?:scripts|jest|eslintconfig|eslintignore|mocha|ava|tap|nyc|c8|xo|standard|stylelint)\./,
  },
  {
    files: named`(?:vite|vitest|next|nuxt)(?:\.\w+)?\.(?:config|workspace)(?:\.\w+)?\.[cm]?[jt]s`,
    only: /(?:^|\.)(?:test|typescript|eslint)\.(?!deps|server)/,
  },
  {
    files: named`pyproject\.toml`,
    only: new RegExp(`^tool\\.(?:${PYTHON_TOOLS}|poe|pdm\\.scripts|hatch\\.envs\\.\\w+\\.scripts)\\.`),
  },
  { files: named`setup\.cfg tox\.ini`, only: new RegExp(`^(?:tool\\.)?(?:${PYTHON_TOOLS})`) },
  {
    files: named`Cargo\.toml`,
    only: /^(?:(?:workspace\.)?lints\.|workspace\.(?:(?:default)?members|exclude)$|package\.autotests$|(?:lib|bin|test)\.(?:test|doctest|harness|requiredfeatures)$|profile\.(?:test|dev)\.(?:overflowchecks|debugassertions))/,
  },
  {
    files: named`pom\.xml`,
    only: /^project\.(?!.*\b(?:dependencies|(?:test)?resources|(?:maven)?(?:shade|jar|war|assembly|javadoc|deploy|install|site|source|gpg)(?:plugin)?)\.)(?:profiles\.profile\.)?(?:build|properties|modules)\./,
  },
  {
    files: named`build\.gradle(?:\.kts)?`,
    only: /^(?!.*\b(?:dependencies|configurations\w*|repositories|publishing|\w*jar|processresources)\b)/,
  },
];

const ALL = anyOf(TOOLS_OWN, EXCUSES, SCRIPTS, ...SHARED.map(({ files }) => files));
export const isSettings = (file: string): boolean => ALL.test(file);
