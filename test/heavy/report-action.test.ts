import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { npmEnv } from '../support/npm.ts';
import { ROOT, sandbox } from '../support/sandbox.ts';

const ACTION = '.github/actions/report';

test("the docs' workflows pass actionlint with the Action's real inputs", async () => {
  const page = fs.readFileSync(path.join(ROOT, 'docs/ci.md'), 'utf8');
  const workflows = [...page.matchAll(/```yaml\n(on:[^`]*)```/g)].map(([, yaml], index) => [
    `.github/workflows/${index}.yml`,
    yaml.replace(/\S+\/actions\/report@\S+/g, `./${ACTION}`),
  ]);
  const { dir } = sandbox().repo(Object.fromEntries(workflows));
  fs.cpSync(path.join(ROOT, ACTION), path.join(dir, ACTION), { recursive: true });
  const { stderr } = await execa('actionlint', ['-verbose'], { cwd: dir });
  expect(stderr).toContain('Found 0 errors in 2 files');
});

test('the Action builds a working program from its own source', async () => {
  const box = sandbox();
  const env = { ...box.env, ...npmEnv(), RUNNER_TEMP: box.dir, GITHUB_OUTPUT: path.join(box.dir, 'output') };
  for (const step of ['name', 'install'])
    await execa('bash', [path.join(ROOT, ACTION, 'install.sh'), step], { env, extendEnv: false });
  const [, program] = /^program=(.*)/m.exec(fs.readFileSync(env.GITHUB_OUTPUT, 'utf8'));
  const { stdout } = await execa(process.execPath, [program, 'report', '-', '--dry-run'], {
    cwd: box.repo().dir,
    input: '[]',
  });
  expect(stdout).toContain('No failures');
});
