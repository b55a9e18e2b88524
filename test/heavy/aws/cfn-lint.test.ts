import fs from 'node:fs';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { synth } from '../../support/aws/template.ts';

// conda-forge's build has the linter but no working launcher, so it is called through its Python API.
// W3005 objects to a DependsOn that the CDK adds to every function by itself.
const LINT = `import pathlib, sys, cfnlint
for match in cfnlint.lint_file(pathlib.Path(sys.argv[1]), {"regions": ["us-east-1"], "ignore_checks": ["W3005"]}): print(match)`;

const lint = async (file) => (await execa('python3', ['-c', LINT, file], { lines: true })).stdout;

it('cfn-lint finds nothing in the template, and does find a fault put into it', async () => {
  const { file } = synth({ enabled: true, projects: { 'acme/web': { runner: { type: 'github-actions' } } } });
  expect(await lint(file)).toEqual([]);
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"BillingMode"', '"BillingMood"'));
  expect((await lint(file)).join()).toMatch(/BillingMood/);
});
