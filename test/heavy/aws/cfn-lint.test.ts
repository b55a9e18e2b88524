import fs from 'node:fs';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { synth } from '../../support/aws/template.ts';

// conda-forge's build has the linter but no working launcher, so it is called through its Python API.
const LINT = 'import sys, cfnlint\nfor match in cfnlint.lint_all(open(sys.argv[1]).read()): print(match)';

const lint = async (file) => (await execa('python3', ['-c', LINT, file], { lines: true })).stdout;

it('cfn-lint finds nothing in the template, and does find a fault put into it', async () => {
  const { file } = synth({ enabled: true, projects: { 'acme/web': { runner: { type: 'github-actions' } } } });
  expect(await lint(file)).toEqual([]);
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"PAY_PER_REQUEST"', '"PAY_LATER"'));
  expect((await lint(file)).join()).toMatch(/PAY_LATER/);
});
