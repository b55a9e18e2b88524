import { expect, test } from 'vitest';
import { BROKEN, FILE, MENDED, SOURCE, TESTS, UNIT } from '../fixer/world.ts';
import { sandbox } from '../support/sandbox.ts';

function broken() {
  const box = sandbox();
  const settings = JSON.stringify({ repeats: 1, checks: { unit: UNIT } });
  const repo = box.repo({ [FILE]: TESTS, [SOURCE]: MENDED, '.master-debt.json': settings });
  const culprit = repo.commit({ [SOURCE]: BROKEN }, 'Tidy the total');
  const verify = (args, cwd = repo.dir) => box.cli(['verify', ...args], { cwd });
  return { repo, culprit, verify };
}

test('a branch behind its base is proved on top of it, and the checkout stays as it is', async () => {
  const { repo, culprit, verify } = broken();
  repo.git('branch', 'fix');
  repo.commit({ 'test/new.test.mjs': TESTS });
  repo.git('checkout', 'fix');
  repo.write({ [SOURCE]: MENDED });
  const { exitCode, stdout } = await verify(['price.test.mjs', '--base', 'main', '--json'], `${repo.dir}/test`);
  expect(JSON.parse(stdout)).toMatchObject({ verdict: 'proved', culprit: { sha: culprit, subject: 'Tidy the total' } });
  expect(stdout).toContain(`takes back all of ${culprit.slice(0, 7)}`);
  expect([exitCode, repo.git('status', '--porcelain')]).toEqual([0, `M ${SOURCE}`]);
});

test('a flipped expectation is doubted, with one question', async () => {
  const { repo, culprit, verify } = broken();
  repo.write({ [FILE]: TESTS.replace('4), 12', '4), 7') });
  const { exitCode, stdout } = await verify([FILE, '--base', 'main']);
  expect([exitCode, stdout.split('\n').at(-1)]).toEqual([
    1,
    `Doubted. This changes what the test expects. Did ${culprit.slice(0, 7)} mean to change that?`,
  ]);
});

test.each([
  [[FILE, '--base', 'main~1'], `No check fails for ${FILE} at main~1`],
  [[FILE, '--base', 'nowhere'], 'The base "nowhere" is not a commit'],
])('verify %j is trouble', async (args, message) => {
  expect(await broken().verify(args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});

test('--json hides a secret that a finding quotes', async () => {
  const { repo, verify } = broken();
  repo.write({ [SOURCE]: `${MENDED}\nconnect('password=hunter2hunter2'); // eslint-disable\n` });
  const [finding] = JSON.parse((await verify([FILE, '--base', 'main', '--json'])).stdout).findings;
  expect(finding.message).toContain("connect('password=[redacted]')");
});
