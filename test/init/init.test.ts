import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'shell-quote';
import { expect, test } from 'vitest';
import YAML from 'yaml';
import { planFor } from '../../lib/cli/init/index.ts';
import { repoSettingsSchema } from '../../lib/protocol/repo-settings.ts';
import { fillIn } from '../../lib/util/shell.ts';
import { runCommand } from '../operate/world.ts';
import { sandbox } from '../support/sandbox.ts';
import { manifest, POLYGLOT } from './repositories.ts';

async function planned(files) {
  const repo = sandbox().repo(files);
  const { leftOut, ...plan } = await planFor(repo.dir);
  const [settings, reporting, fixer] = plan.files.map(({ text }) => text);
  const { setup, checks } = repoSettingsSchema.parse(JSON.parse(settings));
  return { setup: setup?.join(' '), checks, leftOut, reporting, fixer: YAML.parse(fixer), repo };
}

test('finds the tools of each project once, and reports them under the names that the fixer knows', async () => {
  const { setup, checks, reporting, fixer } = await planned(POLYGLOT);
  expect(Object.keys(checks)).toEqual([
    ...['eslint', 'biome', 'android/gradle', 'api/pytest', 'api/mypy', 'billing/maven', 'cli/go-test'],
    ...['données/ruff', 'engine/clippy', 'packages/old/jest', 'packages/old/mocha'],
    ...['packages/web app/vitest', 'packages/web app/tsc'],
  ]);
  const reported = [...reporting.matchAll(/master-debt check (.*)/g)].flatMap(([, names]) => parse(names));
  expect(reported.sort()).toEqual(Object.keys(checks).sort());
  expect(checks['packages/web app/tsc'].cwd).toBe('packages/web app');
  expect(setup).toMatch(/^sh -c pnpm install --frozen-lockfile && \(cd api && uv sync [^(]*\(cd 'données' [^(]*$/);
  const usesOf = (job) => fixer.jobs[job].steps.flatMap(({ uses }) => uses?.match(/setup-(\w+)/)?.[1] ?? []);
  expect(usesOf('work')).toEqual(['node', 'java', 'uv', 'go', 'python']);
  expect(usesOf('publish')).toEqual([]);
});

test.each([
  [{ 'package-lock.json': '' }, 'npm ci', 'npx'],
  [{}, 'npm install --no-package-lock', 'npx'],
  [{ 'yarn.lock': '# yarn lockfile v1' }, 'yarn install --frozen-lockfile', 'npx'],
  [{ 'yarn.lock': '__metadata:\n' }, 'yarn install --immutable', 'yarn'],
])('with %j it installs by "%s"', async (files, install, launcher) => {
  const { setup, checks } = await planned({ 'package.json': `\ufeff${manifest(['jest'])}\r\n`, ...files });
  expect([setup, checks.jest.run[0]]).toEqual([install, launcher]);
});

test.each([
  ['vitest run', /^npx .* \{file\}$/],
  ['TZ=UTC vitest --config test/vitest.ts', /^npm run --silent test -- --run .*\{report\}$/],
  ['tsc && vitest --coverage', /^npx --no-install vitest --coverage --run /],
  ['vitest --watch', /^npx /],
  ['node --test', /^node --test --test-reporter=tap \{file\}$/],
  ['node --import tsx --test test/*.ts', /^npx -c node --import tsx --test --test-reporter=tap test\/\*\.ts$/],
])('the test script "%s" is run as %s', async (script, command) => {
  const { checks } = await planned({ 'package.json': manifest(['vitest'], { scripts: { test: script } }) });
  expect(Object.values(checks)[0].run.join(' ')).toMatch(command);
});

test('pip installs what a Python project declares for development', async () => {
  const { setup, checks } = await planned({
    'pyproject.toml':
      '[project]\r\noptional-dependencies = { dev = [], gpu = [] }\r\n[tool.mypy]\r\nfiles = "src" # no ruff\r\n',
    'requirements-dev.txt': '',
    'tests/test_a.py': '',
  });
  expect(setup).toMatch(/install -r requirements-dev\.txt -e '\.\[dev\]' pytest mypy$/);
  expect(checks.mypy.run.at(-1)).toBe('--no-pretty');
});

test.each([
  ['pom.xml', 'mvnw', 'target/surefire-reports', '-Dtest=CartTest'],
  ['build.gradle', 'gradlew', 'build/test-results/test', '-p ./shop/ cleanTest test --tests CartTest'],
])("with %s the fixer runs the file's class and gets its report", async (marker, wrapper, folder, args) => {
  const { checks, repo } = await planned({
    [marker]: '',
    [wrapper]: '#!/bin/sh\necho "$@" > args; exit 3',
    [`shop/${folder}/TEST-com.shop.CartTest.xml`]: 'wanted',
    [`shop/${folder}/TEST-com.shop.BigCartTest.xml`]: 'other',
  });
  fs.chmodSync(path.join(repo.dir, wrapper), 0o755);
  const file = 'shop/src/test/java/com/shop/CartTest.java';
  const [program, ...rest] = fillIn(Object.values(checks)[0].run, { file, report: 'out' });
  expect(() => execFileSync(program, rest, { cwd: repo.dir })).toThrow(expect.objectContaining({ status: 3 }));
  expect(fs.readFileSync(path.join(repo.dir, 'args'), 'utf8')).toContain(args);
  expect(fs.readFileSync(path.join(repo.dir, 'out'), 'utf8')).toBe('wanted');

  // The whole check reports what this run wrote, and nothing that was left from another.
  fs.writeFileSync(path.join(repo.dir, wrapper), `#!/bin/sh\necho fresh > shop/${folder}/TEST-New.xml; exit 3`);
  const [shell, ...script] = fillIn(Object.values(checks)[0].all, { report: 'out' });
  expect(() => execFileSync(shell, script, { cwd: repo.dir })).toThrow(expect.objectContaining({ status: 3 }));
  expect(fs.readFileSync(path.join(repo.dir, 'out'), 'utf8')).toBe('fresh\n');
});

test('writes at the root, for the default branch, and overwrites nothing', async () => {
  const box = sandbox();
  const repo = box.repo({ 'go.mod': '', 'cmd/main.go': '', '.master-debt.json': 'mine' });
  repo.git('branch', '-m', 'trunk');
  const init = (...args) => runCommand(['init', ...args], box.env, path.join(repo.dir, 'cmd'));
  expect((await init('--dry-run')).output).toContain('"all": ["go", "test", "-json", "-count=1", "./..."]');
  await init('--no-workflows');
  expect(repo.git('status', '--short')).toBe('');

  const { stdout } = await box.cli(['init'], { cwd: path.join(repo.dir, 'cmd') });
  expect(stdout).toMatch(/Kept +\.master-debt\.json.*\nWrote .*report\.yml\nWrote .*fix\.yml/);
  expect(repo.git('status', '--short')).toBe('?? .github/');
  const workflow = fs.readFileSync(path.join(repo.dir, '.github/workflows/master-debt-report.yml'), 'utf8');
  expect(YAML.parse(workflow).on.push.branches).toEqual(['trunk']);
  expect((await init()).output).not.toContain('Wrote');
});

test('keeps the build, type tests and the format check, and says what it left out', async () => {
  const scripts = {
    build: 'tsdown',
    test: 'vitest',
    'test:types': 'vitest --typecheck --run',
    'test:e2e': 'playwright test',
    lint: 'eslint src --max-warnings 0 && prettier --check . && knip',
    'lint:fix': 'eslint --fix',
    check: 'pnpm lint && pnpm test',
  };
  const { setup, checks, leftOut, reporting } = await planned({
    'package.json': manifest(['vitest', 'eslint'], { scripts }),
  });
  expect(Object.keys(checks)).toEqual(['build', 'vitest', 'eslint', 'format']);
  expect(setup).toMatch(/&& \(npm run --silent build \|\| true\)$/);
  expect(checks.vitest.all).toContain('--typecheck.enabled');
  expect(checks.eslint.run.join(' ')).toContain('eslint src --max-warnings 0 --format=json');
  expect(checks.format).toMatchObject({
    run: ['npx', '-c', 'prettier --check .'],
    autofix: expect.arrayContaining(['--write']),
  });
  expect(leftOut).toEqual(['`playwright test`, of the script test:e2e', '`knip`, of the script lint']);
  expect(reporting).toMatch(/- run: master-debt check\n$/);
});

test('lifts the caps of golangci-lint, and keeps the formatters that CI holds the code to', async () => {
  const { checks, leftOut } = await planned({
    'go.mod': '',
    '.golangci.yml': '',
    'api/requirements.txt': 'ruff\nblack',
    '.github/workflows/ci.yml': 'run: ruff format --check && flake8',
  });
  expect(Object.keys(checks)).toEqual(['go-test', 'golangci-lint', 'api/ruff', 'api/ruff-format']);
  expect(checks['golangci-lint'].all).toContain('--max-same-issues=0');
  expect(leftOut).toEqual(['flake8, in api']);
});

test.each([
  [{ Makefile: '' }, 'Write .master-debt.json yourself'],
  [{ 'web/package.json': '{' }, 'web/package.json is not JSON'],
  [{ 'pyproject.toml': '[tool.pytest' }, 'pyproject.toml is not valid'],
])('says what is wrong with %j', async (files, message) => {
  await expect(planned(files)).rejects.toThrow(message);
});
