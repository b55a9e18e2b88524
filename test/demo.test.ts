import { execa } from 'execa';
import { expect, it } from 'vitest';
import { ROOT, sandbox } from './support/sandbox.ts';

it('npm start takes a red check to a verified fix, for nothing, and stops a cheat', async () => {
  const options = { cwd: ROOT, env: sandbox().env, extendEnv: false };
  const { stdout } = await execa(process.execPath, ['--import', 'tsx', 'examples/demo/main.ts', '--exit'], options);
  expect(stdout).toMatch(
    /flaky +test\/stock.test.js[\s\S]*by autofix, for \$0.00[\s\S]*resolved +src\/cart.js[\s\S]*Tracker: http/,
  );
  expect(stdout).toMatch(
    /cheat +a scripted edit[\s\S]*Culprit: .*Tidy the cart[\s\S]*doubt: In "adds up[\s\S]*Doubted\./,
  );
});
