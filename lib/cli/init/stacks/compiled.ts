import { posix } from 'node:path';
import { automates, type Detector, type Step, type Tool } from '../stack.ts';

/** By default it shows three findings of a kind, and fifty of a linter: a new one would hide behind the old. */
const GOLANGCI = ['golangci-lint', 'run', '--max-issues-per-linter=0', '--max-same-issues=0', '--uniq-by-line=false'];
const GOLANGCI_SETTINGS = ['yml', 'yaml', 'toml', 'json'].map((extension) => `.golangci.${extension}`);

export const go: Detector = (folder) => {
  if (!folder.has('go.mod')) return undefined;
  // Without `-count=1` Go caches a result, so a repeated run would prove nothing.
  const test = ['go', 'test', '-json', '-count=1'];
  const lints = GOLANGCI_SETTINGS.some(folder.has);
  const linter = { name: 'golangci-lint', onAll: [...GOLANGCI, './...'], onFile: [...GOLANGCI, './{dir}'] };
  const installLinter = {
    uses: 'golangci/golangci-lint-action@v9',
    with: { 'install-only': true, 'skip-cache': true },
  };
  return {
    language: 'go',
    tools: [{ name: 'go-test', onAll: [...test, './...'], onFile: [...test, './{dir}'] }, ...(lints ? [linter] : [])],
    leftOut: automates(folder, /\bgofmt\b/) ? ['gofmt, which exits with 0 whatever it finds'] : [],
    toolchain: [
      { uses: 'actions/setup-go@v6', with: { 'go-version-file': posix.join(folder.path, 'go.mod'), cache: false } },
      ...(lints ? [installLinter] : []),
    ],
  };
};

/** Stable Rust writes no test report, so this covers what does not compile and the lints that a crate denies. */
export const rust: Detector = (folder) => {
  if (!folder.has('Cargo.toml')) return undefined;
  const onAll = ['cargo', 'clippy', '--workspace', '--all-targets', '--keep-going', '--message-format=json'];
  const tools: Tool[] = [{ name: 'clippy', onAll }];
  if (automates(folder, /cargo (?:\S+ )?fmt|rustfmt/))
    tools.push({ name: 'rustfmt', onAll: ['cargo', 'fmt', '--all', '--check'], autofix: ['rustfmt', '{file}'] });
  return { language: 'rust', tools, toolchain: [], leftOut: ['cargo test, which writes no report'] };
};

const SETUP_JAVA: Step = { uses: 'actions/setup-java@v5', with: { distribution: 'temurin', 'java-version': '21' } };

/** Both build tools run tests by class and write a report for each, so the one of the file's class is copied out. */
function onClass(command: string, folder: string): string[] {
  const script = [
    'class=$(basename "$1" | cut -d. -f1)',
    command,
    'status=$?',
    `find . -path "*/${folder}/TEST*[-.]$class.xml" -exec cp {} "$2" \\;`,
    'exit $status',
  ];
  return ['sh', '-c', script.join('; '), 'sh', '{file}', '{report}'];
}

/** All reports of this run, one after another in one file. */
function onEveryClass(command: string, folder: string): string[] {
  const reports = `find . -path "*/${folder}/TEST-*.xml"`;
  const script = [`${reports} -delete`, command, 'status=$?', `${reports} -exec cat {} + > "$1"`, 'exit $status'];
  return ['sh', '-c', script.join('; '), 'sh', '{report}'];
}

export const maven: Detector = (folder) => {
  if (!folder.has('pom.xml')) return undefined;
  const mvn = folder.has('mvnw') ? './mvnw' : 'mvn';
  const tool = {
    name: 'maven',
    // Modules behind a failed one would be left out, and look repaired.
    onAll: onEveryClass(`${mvn} --batch-mode test -Dmaven.test.failure.ignore=true`, 'surefire-reports'),
    onFile: onClass(
      `${mvn} --batch-mode test -Dtest="$class" -Dsurefire.failIfNoSpecifiedTests=false`,
      'surefire-reports',
    ),
  };
  return { language: 'java', tools: [tool], toolchain: [SETUP_JAVA] };
};

export const gradle: Detector = (folder) => {
  if (!folder.files.some((file) => /^(build|settings)\.gradle(\.kts)?$/.test(file))) return undefined;
  const program = folder.has('gradlew') ? './gradlew' : 'gradle';
  const module = '"./$(dirname "$1" | sed "s,src/test/.*,,")"';
  const tool = {
    name: 'gradle',
    onAll: onEveryClass(`${program} test --continue`, 'test-results/test'),
    onFile: onClass(
      `${program} --no-daemon --no-build-cache -p ${module} cleanTest test --tests "$class"`,
      'test-results/test',
    ),
  };
  return { language: 'java', tools: [tool], toolchain: [SETUP_JAVA] };
};
