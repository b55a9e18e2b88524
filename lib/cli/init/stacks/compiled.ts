import { posix } from 'node:path';
import type { Detector, Step } from '../stack.ts';

export const go: Detector = (folder) => {
  if (!folder.has('go.mod')) return undefined;
  // A cached result would make five passes out of one.
  const test = ['go', 'test', '-json', '-count=1'];
  return {
    language: 'go',
    tools: [{ name: 'go-test', onAll: [...test, './...'], onFile: [...test, './{dir}'] }],
    toolchain: [
      { uses: 'actions/setup-go@v6', with: { 'go-version-file': posix.join(folder.path, 'go.mod'), cache: false } },
    ],
  };
};

/** Stable Rust writes no test report, so this covers what does not compile and the lints that a crate denies. */
export const rust: Detector = (folder) => {
  if (!folder.has('Cargo.toml')) return undefined;
  const onAll = ['cargo', 'clippy', '--workspace', '--all-targets', '--keep-going', '--message-format=json'];
  return { language: 'rust', tools: [{ name: 'clippy', onAll }], toolchain: [] };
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

export const maven: Detector = (folder) => {
  if (!folder.has('pom.xml')) return undefined;
  const mvn = folder.has('mvnw') ? './mvnw' : 'mvn';
  const tool = {
    name: 'maven',
    // Modules behind a failed one would be left out, and look repaired.
    onAll: [mvn, '--batch-mode', 'test', '-Dmaven.test.failure.ignore=true'],
    onFile: onClass(
      `${mvn} --batch-mode test -Dtest="$class" -Dsurefire.failIfNoSpecifiedTests=false`,
      'surefire-reports',
    ),
    reports: '**/target/surefire-reports/TEST-*.xml',
  };
  return { language: 'java', tools: [tool], toolchain: [SETUP_JAVA] };
};

export const gradle: Detector = (folder) => {
  if (!folder.files.some((file) => /^(build|settings)\.gradle(\.kts)?$/.test(file))) return undefined;
  const program = folder.has('gradlew') ? './gradlew' : 'gradle';
  const module = '"./$(dirname "$1" | sed "s,src/test/.*,,")"';
  const tool = {
    name: 'gradle',
    onAll: [program, 'test', '--continue'],
    onFile: onClass(
      `${program} --no-daemon --no-build-cache -p ${module} cleanTest test --tests "$class"`,
      'test-results/test',
    ),
    reports: '**/build/test-results/test/TEST-*.xml',
  };
  return { language: 'java', tools: [tool], toolchain: [SETUP_JAVA] };
};
