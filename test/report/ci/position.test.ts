import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { positionOf } from '../../../lib/report/ci/position.ts';
import { jobIn } from '../../../lib/report/ci/providers.ts';
import { sandbox } from '../../support/sandbox.ts';

/** main is `fork`, then `tip`. The branch `topic` leaves it at `fork`, and `merged` is their merge. */
function history() {
  const box = sandbox();
  const repo = box.repo();
  const at = (time, commit) => {
    box.env.GIT_COMMITTER_DATE = `${time} +0000`;
    commit();
    return { sha: repo.git('rev-parse', 'HEAD'), time };
  };
  const fork = at(1_700_000_100, () => repo.commit({ a: '' }));
  const tip = at(1_700_000_200, () => repo.commit({ b: '' }));
  repo.git('switch', '-c', 'topic', fork.sha);
  const topic = at(1_700_000_300, () => repo.commit({ c: '' }));
  repo.git('switch', '-c', 'merged', 'main');
  const merge = at(1_700_000_400, () => repo.git('merge', '--no-ff', 'topic'));
  const shallow = (branch) => {
    const clone = path.join(box.dir, `clone-${branch}`);
    repo.git('clone', '--depth=1', '-b', branch, `file://${repo.dir}`, clone);
    return clone;
  };
  const onGitHub = (env, event) => {
    const GITHUB_EVENT_PATH = path.join(box.dir, 'event.json');
    fs.writeFileSync(GITHUB_EVENT_PATH, JSON.stringify({ repository: { default_branch: 'main' }, ...event }));
    return jobIn({ GITHUB_ACTIONS: 'true', GITHUB_EVENT_PATH, ...env });
  };
  return { repo, fork, tip, topic, merge, shallow, onGitHub };
}

test('outside CI, git tells', async () => {
  const { repo, fork, tip, shallow } = history();
  const after = (...args) => {
    repo.git('switch', ...args);
    return positionOf(repo.dir, {});
  };
  expect(await after('main')).toEqual({
    commit: { ...tip, ancestors: [fork.sha, expect.any(String)] },
    defaultBranch: 'main',
  });
  expect(await after('topic')).toMatchObject({ branch: 'topic', commit: fork });
  expect(await after('--detach', 'topic')).toMatchObject({ branch: 'detached', commit: fork });
  expect(await after('--detach', fork.sha)).toEqual({ commit: expect.objectContaining(fork), defaultBranch: 'main' });
  expect(await positionOf(shallow('topic'), {})).toEqual({ branch: 'topic' });

  repo.addOrigin();
  repo.git('remote', 'set-head', 'origin', 'topic');
  expect(await after('main')).toMatchObject({ branch: 'main', commit: fork });
});

test('on GitHub, in shallow clones', async () => {
  const { fork, tip, topic, merge, shallow, onGitHub } = history();
  const [merged, main] = [shallow('merged'), shallow('main')];
  const pull = (GITHUB_HEAD_REF) =>
    onGitHub(
      { GITHUB_REF: 'refs/pull/7/merge', GITHUB_SHA: merge.sha, GITHUB_HEAD_REF, GITHUB_BASE_REF: 'main' },
      { pull_request: { number: 7, base: { sha: fork.sha } } },
    );
  const onTip = { sha: tip.sha, time: merge.time };

  expect(await positionOf(main, onGitHub({ GITHUB_REF: 'refs/heads/main' }, {}))).toEqual({
    commit: { ...tip, ancestors: [fork.sha] },
    defaultBranch: 'main',
  });
  expect(await positionOf(merged, pull('topic'))).toMatchObject({ branch: 'topic', commit: onTip });
  expect(await positionOf(shallow('topic'), pull('topic'))).toMatchObject({
    branch: 'topic',
    commit: { sha: fork.sha, time: topic.time },
  });
  expect((await positionOf(merged, pull('main'))).branch).toBe('main@7');

  const queue = onGitHub(
    { GITHUB_REF: 'refs/heads/gh-readonly-queue/main/pr-7' },
    { merge_group: { base_sha: tip.sha, base_ref: 'refs/heads/main' } },
  );
  expect(await positionOf(merged, queue)).toMatchObject({ branch: 'gh-readonly-queue/main/pr-7', commit: onTip });

  const checksOutOtherCode = onGitHub(
    { GITHUB_EVENT_NAME: 'workflow_run', GITHUB_REF: 'refs/heads/main', GITHUB_SHA: tip.sha },
    {},
  );
  expect((await positionOf(merged, checksOutOtherCode)).branch).toBe('main@detached');
});

test('a push to a protected branch is not on its way to the default branch', async () => {
  const { repo, onGitHub } = history();
  const onGitLab = (env) => jobIn({ GITLAB_CI: 'true', CI_DEFAULT_BRANCH: 'main', ...env });
  const targets = async (branch, isProtected) => {
    repo.git('switch', branch);
    const jobs = [
      onGitHub({ GITHUB_REF: `refs/heads/${branch}`, GITHUB_REF_PROTECTED: isProtected }),
      onGitLab({ CI_COMMIT_BRANCH: branch, CI_COMMIT_REF_PROTECTED: isProtected }),
    ];
    return Promise.all(jobs.map(async (job) => (await positionOf(repo.dir, job)).target));
  };
  expect(await targets('topic', 'true')).toEqual(['topic', 'topic']);
  expect(await targets('topic', 'false')).toEqual([undefined, undefined]);
  expect(await targets('main', 'true')).toEqual([undefined, undefined]);
});
