import { posix } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../../util/parse.ts';
import { type Detector, type Folder, nearest, type Stack, type Step, type Tool } from '../stack.ts';
import { formatCheckIn, hasTypeTests, isPlain, leftOutOf, type Scripts, usageOf } from './scripts.ts';

const names = z.record(z.string(), z.string()).catch({});
const manifestSchema = z.object({
  scripts: names,
  dependencies: names,
  devDependencies: names,
  packageManager: z.string().catch(''),
});

const manifestOf = (folder: Folder) =>
  parseJson(manifestSchema, folder.read('package.json') || '{}', posix.join(folder.path, 'package.json'));

interface Program {
  name: string;
  /** Its package, where that has another name. */
  from?: string;
  subcommand?: string;
  /** The options that make it write a report. */
  reporting: string[];
  /** The arguments that check one file, the one that checks all, and the one that repairs. */
  file: string[];
  all?: string;
  fix?: string;
}

const PROGRAMS: Program[] = [
  {
    name: 'vitest',
    reporting: ['--run', '--reporter=default', '--reporter=junit', '--outputFile.junit={report}'],
    file: ['{file}'],
  },
  { name: 'jest', reporting: ['--ci', '--json', '--outputFile={report}'], file: ['--runTestsByPath', '{file}'] },
  { name: 'mocha', reporting: ['--reporter=xunit', '--reporter-option=output={report}'], file: ['{file}'] },
  { name: 'eslint', reporting: ['--format=json', '--output-file={report}'], file: ['{file}'], all: '.', fix: '--fix' },
  {
    name: 'biome',
    from: '@biomejs/biome',
    subcommand: 'lint',
    reporting: ['--reporter=checkstyle', '--max-diagnostics=none'],
    file: ['{file}'],
    fix: '--write',
  },
  { name: 'stylelint', reporting: ['--formatter=json'], file: ['{file}'], all: '**/*.css', fix: '--fix' },
];

function managerOf(folder: Folder) {
  const root = nearest(folder, 'pnpm-lock.yaml', 'yarn.lock', 'package-lock.json', 'npm-shrinkwrap.json');
  const { packageManager } = manifestOf(root ?? folder);
  const corepack: Step[] = /^(pnpm|yarn)@/.test(packageManager) ? [{ run: 'corepack enable' }] : [];
  // These two find the programs in node_modules, whichever manager put them there.
  const npm = {
    cwd: (root ?? folder).path,
    exec: ['npx', '--no-install'],
    script: (name: string) => ['npm', 'run', '--silent', name, '--'],
    steps: corepack,
  };
  if (root?.has('pnpm-lock.yaml')) {
    const steps = corepack.length ? corepack : [{ run: 'npm install --global pnpm' }];
    return { ...npm, install: ['pnpm', 'install', '--frozen-lockfile'], steps };
  }
  if (!root?.has('yarn.lock'))
    return { ...npm, install: root ? ['npm', 'ci'] : ['npm', 'install', '--no-package-lock'] };
  if (!root.read('yarn.lock').includes('__metadata:'))
    return { ...npm, install: ['yarn', 'install', '--frozen-lockfile'] };
  const script = (name: string) => ['yarn', 'run', name];
  return { ...npm, exec: ['yarn', 'exec'], script, install: ['yarn', 'install', '--immutable'] };
}

/** A program that a script gives options is run as that script runs it, and so never on one file. */
function toolOf(program: Program, scripts: Scripts, { exec, script }: ReturnType<typeof managerOf>): Tool {
  const { name, subcommand, file, all, fix } = program;
  const typeTests = name === 'vitest' && hasTypeTests(scripts) ? ['--typecheck.enabled'] : [];
  const reporting = [...program.reporting, ...typeTests];
  const base = [...exec, name, ...(subcommand ? [subcommand] : [])];
  const autofix = fix ? [...base, fix, '{file}'] : undefined;
  const usage = usageOf(name, scripts);
  if (usage) {
    const command = 'script' in usage ? script(usage.script) : [...base, ...usage.options];
    return { name, onAll: [...command, ...reporting], autofix };
  }
  const command = [...base, ...reporting];
  return { name, onAll: all ? [...command, all] : command, onFile: [...command, ...file], autofix };
}

const FORMATTERS: Record<string, string[]> = {
  prettier: ['prettier', '--write'],
  oxfmt: ['oxfmt'],
  dprint: ['dprint', 'fmt'],
  biome: ['biome', 'format', '--write'],
};

const inShell = (exec: string[], line: string): string[] => (exec[0] === 'npx' ? ['npx', '-c', line] : [...exec, line]);

function nodeTest(script: string, exec: string[]): Tool[] {
  if (!/\b(node|tsx) (.* )?--test( |$)/.test(script)) return [];
  const plain = ['node', '--test', '--test-reporter=tap'];
  if (script === 'node --test' || !isPlain(script))
    return [{ name: 'node-test', onAll: plain, onFile: [...plain, '{file}'] }];
  // Node takes no option after a path, and the paths may be globs for a shell.
  const line = script.replace(/--test(?= |$)/, '--test --test-reporter=tap');
  return [{ name: 'node-test', onAll: inShell(exec, line) }];
}

function formatCheck(scripts: Scripts, exec: string[]): Tool[] {
  const command = formatCheckIn(scripts);
  const autofix = FORMATTERS[command?.split(' ', 1)[0] ?? ''];
  return command && autofix
    ? [{ name: 'format', onAll: inShell(exec, command), autofix: [...exec, ...autofix, '{file}'] }]
    : [];
}

function typeCheck(folder: Folder, exec: string[], compiler: string): Tool {
  const mode = /"references"\s*:\s*\[\s*\{/.test(folder.read('tsconfig.json')) ? '--build' : '--noEmit';
  return { name: 'tsc', onAll: [...exec, compiler, mode, '--pretty', 'false'] };
}

function toolchainOf(folder: Folder): Stack['toolchain'] {
  const pinned = nearest(folder, '.nvmrc', '.node-version');
  const file = pinned && posix.join(pinned.path, pinned.has('.nvmrc') ? '.nvmrc' : '.node-version');
  const version: Record<string, string> = file ? { 'node-version-file': file } : { 'node-version': 'lts/*' };
  return [{ uses: 'actions/setup-node@v6', with: { ...version, 'package-manager-cache': false } }];
}

export const node: Detector = (folder) => {
  if (!folder.has('package.json')) return undefined;
  const { scripts, dependencies, devDependencies } = manifestOf(folder);
  const uses = (name: string) => name in dependencies || name in devDependencies;
  const manager = managerOf(folder);
  const { cwd, install, exec, script, steps } = manager;

  const installed = PROGRAMS.filter(({ name, from = name }) => uses(from));
  const tools = installed.map((program) => toolOf(program, scripts, manager));
  tools.unshift(...nodeTest(scripts.test ?? '', exec));
  if (uses('typescript') && folder.has('tsconfig.json'))
    tools.push(typeCheck(folder, exec, uses('vue-tsc') ? 'vue-tsc' : 'tsc'));
  tools.push(...formatCheck(scripts, exec));
  const programs = tools.flatMap(
    ({ name }) => ({ 'node-test': ['node', 'tsx'], tsc: ['tsc', 'vue-tsc'] })[name] ?? name,
  );
  if (scripts.build)
    tools.unshift({ name: 'build', onAll: script('build').filter((word) => word !== '--'), builds: true });
  return {
    language: 'node',
    tools,
    leftOut: leftOutOf(scripts, programs),
    install: { cwd, commands: [install] },
    toolchain: [...toolchainOf(folder), ...steps],
  };
};
