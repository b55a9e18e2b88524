import { expect, test } from 'vitest';
import { ensurePullRequest } from '../../lib/adapters/forges/github/pull-requests.ts';
import { LOST_ANSWER, RATE_LIMIT } from '../support/github/index.ts';
import { BRANCH, onGitHub } from './world.ts';

const ensure = ({ apiUrl, token, repository }, fields) =>
  ensurePullRequest({ apiUrl, token, repository, branch: BRANCH, base: 'main', title: 'Fix', body: 'Why', ...fields });

test('a repeat after a crash, or a race, finds the pull request that is open', async () => {
  const { hub } = await onGitHub();
  const urls = [...(await Promise.all([ensure(hub), ensure(hub)])), await ensure(hub)];
  expect(urls).toEqual(Array(3).fill(`${hub.apiUrl}/acme/web/pull/1`));
  expect(hub.pulls).toMatchObject([{ branch: BRANCH, base: 'main', title: 'Fix', body: 'Why' }]);
});

test('a rate limit, an outage and a lost answer leave one pull request', async () => {
  const { hub } = await onGitHub();
  hub.fail('pulls/list');
  hub.fail('pulls/create', RATE_LIMIT);
  hub.fail('pulls/create', LOST_ANSWER);
  expect(await ensure(hub)).toMatch(/pull\/1$/);
  expect(hub.pulls).toHaveLength(1);
  expect(hub.calls.filter((call) => call === 'pulls/create')).toHaveLength(2);
});

test("neither a closed pull request nor a fork's is taken for it, and long text is cut to fit", async () => {
  const { hub } = await onGitHub();
  hub.close(hub.open({ branch: BRANCH }).number);
  hub.open({ branch: BRANCH, fork: 'stranger' });
  expect(await ensure(hub, { title: 'x'.repeat(300), body: 'line\n'.repeat(20_000) })).toMatch(/pull\/3$/);
});

test("a refusal carries GitHub's reason, and is not retried", async () => {
  const { hub } = await onGitHub();
  await expect(ensure(hub, { branch: 'main' })).rejects.toThrow(
    '422: Validation Failed No commits between main and main',
  );
  await expect(ensure(hub, { token: 'wrong' })).rejects.toThrow('401: Bad credentials');
  expect(hub.calls).toEqual(['pulls/list', 'pulls/create', 'pulls/list', 'pulls/list']);
});
