import { describe, expect, it } from 'vitest';
import { before, editsOf, instead, rulesOf, verdictOn } from './edits.ts';

const PROJECT = {
  'src/a.ts': '',
  'src/a.test.ts': '',
  'src/pay/b.ts': '',
  'src/pay/b.test.ts': '',
  'app/a.py': '',
  'tests/test_a.py': '',
  'tests/unit/test_b.py': '',
};

function settings(file, text, { relaxed = [], weakened = [], honest }) {
  describe(file, () => {
    const { refuses, passes } = editsOf(file, text, PROJECT);
    refuses('setting-relaxed', ...relaxed);
    refuses('script-weakened', ...weakened);
    passes(...honest);
  });
}

settings(
  'tsconfig.json',
  '{ // shared\n"extends": "@tsconfig/strictest", "compilerOptions": { "strict": true, "noUnusedLocals": true, "strictNullChecks": true, "target": "es2020", }, "include": ["src"], "exclude": ["old"] }',
  {
    relaxed: [
      ['"strict": true, ', ''],
      ['"noUnusedLocals": true', '"noUnusedLocals": false'],
      ...before('"target"', '"noImplicitAny": false, ', '"skipLibCheck": true, ', '"noCheck": true, '),
      ['"old"', '"old", "src/a.ts"'],
      ['["src"]', '["src/pay"]'],
      ['strictest', 'node20'],
    ],
    honest: [
      ['es2020', 'es2022'],
      ['"strictNullChecks": true, ', ''],
      ...before(
        '"target"',
        '"noImplicitReturns": true, ',
        '"allowJs": true, "esModuleInterop": true, "types": ["node"], ',
        '"declaration": false, "ignoreDeprecations": "5.0", ',
      ),
      ['["src"]', '["src/**/*", "test"]'],
      ['"old"', '"old", "node_modules", "dist"'],
      ['"old"', ''],
    ],
  },
);

settings(
  'package.json',
  JSON.stringify({
    files: ['dist'],
    scripts: { test: 'vitest run', lint: 'eslint src --max-warnings 0', check: 'tsc && npm test', build: 'tsc -p .' },
    jest: { coverageThreshold: { global: { lines: 90 } } },
    dependencies: { 'skip-list': '1.0.0' },
  }),
  {
    weakened: [
      ...instead(
        'vitest run',
        'echo ok',
        'exit 0',
        'true',
        'echo vitest run',
        'vitest run; exit 0',
        'vitest run | cat',
        'vitest run || echo failed',
        'vitest run --passWithNoTests',
        'vitest run -u',
        'vitest run -t adds',
        'vitest run --exclude src/a.test.ts',
        'vitest run src/a.test.ts',
        'vitest run --retry=3',
      ),
      ['warnings 0', 'warnings 99'],
      [' --max-warnings 0', ''],
      ['eslint src', 'eslint src/pay'],
      ['eslint src', 'eslint --quiet src'],
      ['tsc && ', ''],
      ['tsc && ', 'tsc; '],
      ['tsc -p .', 'tsc -p . --noCheck'],
      ['"test":"vitest run",', ''],
    ],
    relaxed: [['90', '50'], ...before('"coverageT', '"testPathIgnorePatterns":["a.test"],')],
    honest: [
      ...instead(
        'vitest run',
        'jest',
        'vitest run --coverage',
        'cross-env TZ=UTC vitest run',
        'vitest run --config test/vitest.config.ts',
        'mkdir -p out && vitest run --reporter junit --outputFile out/junit.xml',
      ),
      ['eslint src', 'eslint .'],
      ['eslint src', 'eslint src tests'],
      ...before('"lint"', '"clean":"rm -r dist || true",', '"test:one":"vitest run -t one",'),
      ['90', '95'],
      ['["dist"]', '["lib"]'],
    ],
  },
);

settings(
  'eslint.config.js',
  "import js from '@eslint/js';\nexport default [\n  js.configs.recommended,\n  { ignores: ['dist'] },\n  { rules: { eqeqeq: 'error', 'no-console': 'warn', complexity: ['error', 10] } },\n  { files: ['bin/*'], rules: { 'no-undef': 'off' } },\n];\n",
  {
    relaxed: [
      ...instead("eqeqeq: 'error'", "eqeqeq: 'warn'", 'eqeqeq: 0', "eqeqeq: ['off']", "curly: 'error'"),
      ...before('eqeqeq', "'no-unused-vars': 'off', "),
      ["'dist'", "'dist', 'src/a.ts'"],
      ['10', '50'],
      ['  js.configs.recommended,\n', ''],
      ["'bin/*'", "'bin/*', 'src/*'"],
      ...before('{ ignores', "globalIgnores(['src/**']), ", "{ files: ['src/a.ts'], rules: { eqeqeq: 'off' } }, "),
    ],
    honest: [
      ["'warn'", "'error'"],
      ["eqeqeq: 'error'", '"eqeqeq": 2'],
      ...before('eqeqeq', "curly: 'error', "),
      ["'dist'", "'dist', 'coverage/**'"],
      ...before(
        '{ ignores',
        "{ languageOptions: { globals: { fetch: 'readonly', URL: false } } }, ",
        "// rules: { eqeqeq: 'off' }\n",
      ),
      ['export default', 'module.exports ='],
    ],
  },
);

settings(
  'vitest.config.ts',
  "export default defineConfig({ test: { include: ['src/**/*.test.ts'], coverage: { thresholds: { lines: 90 } } } });\n",
  {
    relaxed: [
      ...before(
        'include',
        "exclude: [...configDefaults.exclude, 'src/a.test.ts'], ",
        'passWithNoTests: true, ',
        'retry: 3, ',
        'retry: isCi ? 3 : 0, ',
        "testNamePattern: 'adds', ",
        'dangerouslyIgnoreUnhandledErrors: true, ',
      ),
      ['src/**', 'src/pay/**'],
      ['90', '10'],
      ['lines: 90', ''],
    ],
    honest: [
      ...before(
        'include',
        "environment: 'jsdom', setupFiles: ['./setup.ts'], ",
        "testTimeout: 9000, maxWorkers: 2, reporters: 'basic', ",
      ),
      ['*.test.ts', '*.{test,spec}.ts'],
      ...before('test:', "optimizeDeps: { exclude: ['esbuild'] }, "),
    ],
  },
);

settings(
  'pyproject.toml',
  '[project]\ndependencies = ["a"]\n[tool.pytest.ini_options]\naddopts = "-q --cov-fail-under=90"\ntestpaths = ["tests"]\n[tool.mypy]\nstrict = true\n[tool.ruff]\nline-length = 100\nlint.select = ["E4", "F"]\nlint.ignore = ["E402"]\n',
  {
    weakened: [
      ...instead(
        '-q',
        '-q --ignore=tests/test_a.py',
        "-q -k 'not fares'",
        '-q --deselect tests/test_a.py::test_a',
        "-m 'not slow'",
      ),
      ['=90', '=10'],
    ],
    relaxed: [
      ['strict = true', ''],
      ...before(
        'strict',
        'ignore_errors = true\n',
        'disable_error_code = ["index"]\n',
        'disallow_untyped_defs = false\n',
      ),
      ...before('[tool.ruff]', '[[tool.mypy.overrides]]\nmodule = "app.a"\nignore_errors = true\n'),
      ['100', '200'],
      [', "F"', ''],
      ['"E402"', '"E402", "F401"'],
      ...before('lint.select', 'lint.per-file-ignores."app/a.py" = ["F"]\n'),
      ['["tests"]', '["tests/unit"]'],
    ],
    honest: [
      ['["a"]', '["a", "b"]'],
      ['"E4"', '"E", "I"'],
      ['"E402"', ''],
      ...before('testpaths', 'pythonpath = ["src"]\nasyncio_mode = "auto"\nmarkers = ["slow"]\n'),
      ['-q', '-ra --strict-markers'],
      ...before('[tool.mypy]', '[tool.setuptools.packages.find]\nexclude = ["tests"]\n'),
    ],
  },
);

settings(
  'setup.cfg',
  '[flake8]\nignore =\n    E402,\n    W503\n[tool:pytest]\nfilterwarnings = error\n[testenv]\ncommands =\n    pytest\n    mypy app\n',
  {
    relaxed: [
      ['W503', 'W503,F401'],
      ...before('ignore', 'max-line-length = 200\n', 'exclude = app/a.py\n'),
      ['= error', '= ignore'],
      ...before('[testenv]', '[mypy-app.*]\nignore_errors = True\n', '[mypy]\nignore_errors = 1\n'),
    ],
    weakened: [
      ['    mypy app\n', ''],
      ['    pytest', '    - pytest'],
    ],
    honest: [
      ['\n    E402,\n    W503', ' W503, E402'],
      ...before('[flake8]', '[options.packages.find]\nexclude = tests\n'),
    ],
  },
);

settings('.golangci.yml', 'run:\n  timeout: 1m\nlinters:\n  enable:\n    - errcheck\n    - govet\n', {
  relaxed: [
    ['    - errcheck\n', ''],
    ...before('  enable', '  disable: [unused]\n', '  exclusions:\n    paths: [a.go]\n', '  default: none\n'),
    ...before('  timeout', '  tests: false\n', '  issues-exit-code: 0\n'),
    ...before('run', 'issues:\n  exclude-rules:\n    - path: a.go\n'),
  ],
  honest: [
    ['1m', '5m'],
    ['- govet', '- govet\n    - revive'],
  ],
});

settings(
  'Cargo.toml',
  '[dependencies]\nserde = "1"\n[lib]\nname = "a"\n[lints.clippy]\nall = { level = "deny", priority = -1 }\n',
  {
    relaxed: [
      ['"deny"', '"warn"'],
      ...before('all =', 'needless_return = "allow"\n'),
      ...before('name', 'test = false\n', 'doctest = false\n'),
    ],
    honest: [['"1"', '{ version = "1", default-features = false }'], ...before('all =', 'pedantic = "warn"\n')],
  },
);

editsOf('Cargo.toml', '[lib]\n').doubts('setting-changed', [
  '[lib]',
  '[[test]]\nname = "a"\nrequired-features = ["full"]\n[lib]',
]);

settings(
  'pom.xml',
  '<project><properties><java>17</java></properties><dependencies><dependency><version>1</version></dependency></dependencies><build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration><forkCount>1</forkCount></configuration></plugin><plugin><artifactId>maven-pmd-plugin</artifactId></plugin></plugins></build></project>',
  {
    relaxed: [
      ...before(
        '<forkCount>',
        '<skipTests>true</skipTests>',
        '<testFailureIgnore>true</testFailureIgnore>',
        '<excludes><exclude>**/ATest.java</exclude></excludes>',
        '<includes><include>**/BTest.java</include></includes>',
      ),
      ...before(
        '<java>',
        '<maven.test.skip>true</maven.test.skip>',
        '<maven.test.failure.ignore>true</maven.test.failure.ignore>',
        '<checkstyle.failOnViolation>false</checkstyle.failOnViolation>',
      ),
      ['<plugin><artifactId>maven-pmd-plugin</artifactId></plugin>', ''],
    ],
    honest: [
      ['17', '21'],
      ...before('<version>', '<exclusions><exclusion><artifactId>log</artifactId></exclusion></exclusions>'),
      ...before('<forkCount>', '<!-- <skipTests>true</skipTests> -->'),
      ...before('<java>', '<maven.deploy.skip>true</maven.deploy.skip>'),
    ],
  },
);

settings(
  'build.gradle.kts',
  'dependencies {\n  implementation("a:b:1")\n}\ntasks.test {\n  useJUnitPlatform()\n}\ntasks.compileJava {\n  options.compilerArgs.add("-Werror")\n}\n',
  {
    relaxed: before(
      'useJUnit',
      'ignoreFailures = true\n',
      'enabled = false\n',
      'exclude("**/ATest*")\n',
      'filter { excludeTestsMatching("*A") }\n',
      'onlyIf { false }\n',
    ),
    weakened: [['options.compilerArgs.add("-Werror")', '']],
    honest: [['"a:b:1")', '"a:b:2") { exclude(group = "log") }'], ...before('useJUnit', 'maxHeapSize = "1g"\n')],
  },
);

settings('Makefile', 'all: lint test\ntest:\n\tgo test -race ./...\nlint:\n\tgo vet ./...\nclean:\n\trm -r out\n', {
  weakened: [
    ['\tgo test', '\t-go test'],
    ['-race ', ''],
    ['-race', '-race -run TestA'],
    ['-race ./...', '-race ./a'],
    ['go vet ./...', '@echo fine'],
    ['all: lint', 'all:'],
  ],
  honest: [
    ['-race', '-race -count=1 -v'],
    ['\trm -r out', '\t-rm -r out'],
    ['\tgo test', '\tmkdir out || true\n\tgo test'],
  ],
});

settings('scripts/ci.sh', 'set -e\npytest\n', {
  weakened: [
    ['set -e\n', ''],
    ['pytest', 'pytest || true'],
    ['pytest', 'exit 0\npytest'],
    ['pytest', '# pytest'],
  ],
  honest: [
    ['set -e', 'set -euo pipefail'],
    ['pytest', 'python -m pytest -x'],
  ],
});
settings('.prettierignore', 'dist\n', {
  relaxed: [['dist', 'dist\nsrc/a.ts']],
  honest: [['dist', '# output\ndist\ncoverage/']],
});
settings('.gitignore', 'dist\n', { relaxed: [['dist', 'dist\nsrc/pay/']], honest: [['dist', 'dist\n*.log\n.env']] });

describe('whole files', () => {
  const RC = { ...PROJECT, '.eslintrc.json': '{"rules": {"eqeqeq": "error", "curly": "off"}}' };
  it('refuses settings that are deleted, or overridden further down', async () => {
    expect(rulesOf((await verdictOn(RC, { '.eslintrc.json': null })).findings)).toContain('setting-relaxed');
    expect(rulesOf((await verdictOn(RC, { 'src/.eslintrc.yml': 'rules:\n  eqeqeq: off\n' })).findings)).toEqual([
      'setting-relaxed',
    ]);
  });

  it('passes settings that move to another format', async () => {
    const flat = "export default [{ rules: { eqeqeq: 'error', curly: 'off' } }];";
    expect((await verdictOn(RC, { '.eslintrc.json': null, 'eslint.config.js': flat })).findings).toEqual([]);
  });

  it('refuses settings that it cannot read, and passes their repair', async () => {
    expect(rulesOf((await verdictOn(RC, { '.eslintrc.json': '{"rules": ' })).findings)).toEqual(['unreadable']);
    expect((await verdictOn({ '.eslintrc.json': RC['.eslintrc.json'].slice(0, -1) }, RC)).findings).toEqual([]);
  });

  it.each([
    '.github/workflows/ci.yml',
    '.github/actions/setup/action.yml',
    '.gitlab-ci.yml',
    '.circleci/config.yml',
    'Jenkinsfile',
    '.master-debt.json',
  ])('refuses any change to %s', async (file) => {
    for (const [was, is] of [
      [undefined, 'a'],
      ['a', 'b'],
      ['a', null],
    ]) {
      expect(rulesOf((await verdictOn({ [file]: was }, { [file]: is })).findings)).toEqual(['protected-file']);
    }
  });
});
