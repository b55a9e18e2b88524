import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { App, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { afterAll } from 'vitest';
import { MasterDebt } from '../../../cdk/index.ts';

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'master-debt-synth-'));
afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

export const newStack = (name = 'Ci') =>
  new Stack(new App({ outdir: fs.mkdtempSync(path.join(scratch, 'out-')) }), name);

/** Synthesizes the construct in a stack of its own. `file` is the template on disk, until the test file ends. */
export function synth(props, stackName) {
  const stack = newStack(stackName);
  const debt = new MasterDebt(stack, 'Default', props);
  const template = Template.fromStack(stack);
  const all = (type) => Object.values(template.findResources(`AWS::${type}`)).map((each) => each.Properties);
  return { stack, debt, template, all, file: path.join(App.of(stack).outdir, stack.templateFile) };
}
