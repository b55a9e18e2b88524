export const manifest = (tools, rest = {}) =>
  JSON.stringify({ devDependencies: Object.fromEntries(tools.map((name) => [name, '*'])), ...rest });

/** Every language at once, in folders that need quoting. */
export const POLYGLOT = {
  'package.json': manifest(['eslint', '@biomejs/biome'], { packageManager: 'pnpm@10.0.0' }),
  'pnpm-lock.yaml': '',
  '.nvmrc': '22',
  'packages/web app/package.json': manifest(['vitest', 'eslint', 'typescript']),
  'packages/web app/tsconfig.json': '{}',
  'packages/old/package.json': manifest(['mocha', 'jest'], { scripts: { test: 'mocha "spec/**/*.js"' } }),
  'examples/demo/package.json': manifest(['jest']),
  'api/pyproject.toml': '[dependency-groups]\ndev = ["pytest", "mypy"]\n[tool.ruff]\n',
  'api/uv.lock': 'name = "pytest"\nname = "mypy"',
  'données/requirements.txt': 'ruff',
  'cli/go.mod': 'module cli',
  'engine/Cargo.toml': '',
  'engine/core/Cargo.toml': '',
  'billing/pom.xml': '',
  'android/settings.gradle.kts': '',
  'android/gradlew': '',
};
