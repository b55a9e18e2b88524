import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import * as z from 'zod';
import { InputError, messageOf } from '../../../util/errors.ts';
import { testLikeness } from '../../../util/test-files.ts';
import { automates, type Detector, type Folder, nearest, type Step, type Tool } from '../stack.ts';

const table = z.record(z.string(), z.unknown());
const pyprojectSchema = z.object({
  project: z
    .object({ 'optional-dependencies': table.catch({}) })
    .optional()
    .catch(undefined),
  'dependency-groups': table.catch({}),
});

const REQUIREMENTS = /^(requirements([-_/](base|dev|tests?))?|(dev|tests?)[-_]requirements)\.txt$/;
const SETTINGS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini'];
const OWN_FILES = /^(\.?pytest\.(ini|toml)|\.?ruff\.toml|\.?mypy\.ini)$/;

const forDevelopment = (names: object = {}): string[] =>
  Object.keys(names).filter((name) => /^(dev|tests?|testing|lint|typing)$/.test(name));

function pyprojectOf(folder: Folder) {
  try {
    return pyprojectSchema.parse(parseToml(folder.read('pyproject.toml')));
  } catch (error) {
    throw new InputError(`${posix.join(folder.path, 'pyproject.toml')} is not valid: ${messageOf(error)}`);
  }
}

const formatter = (name: string, command: string[]): Tool => ({
  name,
  onAll: [...command, '--check', '.'],
  onFile: [...command, '--check', '{file}'],
  autofix: [...command, '{file}'],
});

const packageOf = ({ name }: Tool): string => name.replace('-format', '');

function toolsOf(run: (program: string) => string[], mypyKnowsItsFiles: boolean): Tool[] {
  // Only xunit1 reports name each test's file. Without the last option one bad import stops every test.
  const pytest = [
    ...run('pytest'),
    '--junitxml={report}',
    '-o',
    'junit_family=xunit1',
    '--continue-on-collection-errors',
  ];
  const ruff = [...run('ruff'), 'check', '--no-fix', '--output-format=sarif', '--output-file={report}'];
  return [
    { name: 'pytest', onAll: pytest, onFile: [...pytest, '{file}'] },
    { name: 'ruff', onAll: ruff, onFile: [...ruff, '{file}'], autofix: [...run('ruff'), 'check', '--fix', '{file}'] },
    { name: 'mypy', onAll: [...run('mypy'), '--no-pretty', ...(mypyKnowsItsFiles ? [] : ['.'])] },
    formatter('ruff-format', [...run('ruff'), 'format']),
    formatter('black', run('black')),
  ];
}

function withPip(folder: Folder, programs: string[]): string[][] {
  const { project, 'dependency-groups': groups } = pyprojectOf(folder);
  const extras = forDevelopment(project?.['optional-dependencies']);
  const pip = ['.venv/bin/python', '-m', 'pip', 'install'];
  const wanted = [
    ...folder.files.filter((file) => REQUIREMENTS.test(file)).flatMap((file) => ['-r', file]),
    ...(project || folder.has('setup.py') ? ['-e', extras.length ? `.[${extras}]` : '.'] : []),
    ...forDevelopment(groups).flatMap((group) => ['--group', group]),
  ];
  return [
    ['python3', '-m', 'venv', '.venv'],
    ...(wanted.includes('--group') ? [[...pip, 'pip>=25.1']] : []),
    [...pip, ...wanted, ...programs],
  ];
}

function setupPython(folder: Folder): Step {
  const pinned = nearest(folder, '.python-version');
  const file = pinned && posix.join(pinned.path, '.python-version');
  return {
    uses: 'actions/setup-python@v6',
    with: file ? { 'python-version-file': file } : { 'python-version': '3.x' },
  };
}

/** uv or Poetry, whichever has its lock file in `root`. */
function managerOf(folder: Folder, root: Folder) {
  const extras = forDevelopment(pyprojectOf(root).project?.['optional-dependencies']);
  if (root.has('uv.lock'))
    return {
      lock: 'uv.lock',
      python: ['uv', 'run', '--no-sync', 'python'],
      install: ['uv', 'sync', '--locked', '--all-packages', '--all-groups', ...extras.map((name) => `--extra=${name}`)],
      toolchain: [{ uses: 'astral-sh/setup-uv@v7', with: { 'enable-cache': false } }],
    };
  return {
    lock: 'poetry.lock',
    python: ['poetry', 'run', 'python'],
    install: ['poetry', 'install', ...extras.map((name) => `--extras=${name}`)],
    toolchain: [setupPython(folder), { run: 'pipx install poetry' }],
  };
}

export const python: Detector = (folder) => {
  const manifests = folder.files.filter(
    (file) => SETTINGS.includes(file) || REQUIREMENTS.test(file) || OWN_FILES.test(file),
  );
  if (!manifests.length) return undefined;
  const settings = manifests
    .map((file) => `${file}\n${folder.read(file)}`)
    .join('\n')
    .replace(/#.*/g, '');
  const mypyKnowsItsFiles = /^\[(tool\.)?mypy\]\s*\n(?:(?!\[).*\n)*?(files|packages|modules) *=/m.test(
    settings.replaceAll('\r', ''),
  );
  const isUsed = ({ name }: Tool) => {
    // Having a formatter does not mean that the code is held to it.
    if (name === 'ruff-format') return automates(folder, /\bruff[ -]format\b/);
    if (name === 'black') return automates(folder, /\bblack\b/);
    if (name === 'pytest' && folder.files.some((file) => file.endsWith('.py') && testLikeness(file) === 2)) return true;
    return new RegExp(String.raw`\b${name}\b`).test(settings);
  };
  const found = (...runner: string[]) =>
    toolsOf((program) => [...runner, '-m', program], mypyKnowsItsFiles).filter(isUsed);
  const leftOut = ['flake8', 'pylint', 'pyright', 'isort'].filter((name) =>
    automates(folder, new RegExp(`\\b${name}\\b`)),
  );

  const root = nearest(folder, 'uv.lock', 'poetry.lock');
  if (!root) {
    const tools = found('.venv/bin/python');
    const commands = withPip(folder, [...new Set(tools.map(packageOf))]);
    return {
      language: 'python',
      tools,
      leftOut,
      install: { cwd: folder.path, commands },
      toolchain: [setupPython(folder)],
    };
  }
  const manager = managerOf(folder, root);
  const locked = root.read(manager.lock);
  const isLocked = (tool: Tool) => locked.includes(`name = "${packageOf(tool)}"`);
  return {
    language: 'python',
    tools: found(...manager.python).filter(isLocked),
    leftOut: [
      ...leftOut,
      ...found().flatMap((tool) => (isLocked(tool) ? [] : `${tool.name}, which ${manager.lock} lacks`)),
    ],
    install: { cwd: root.path, commands: [manager.install] },
    toolchain: manager.toolchain,
  };
};
