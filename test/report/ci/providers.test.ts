import { expect, test } from 'vitest';
import { jobIn } from '../../../lib/report/ci/providers.ts';

test.each([
  [
    {
      GITHUB_ACTIONS: 'true',
      GITHUB_RUN_ID: '9',
      GITHUB_RUN_ATTEMPT: '2',
      GITHUB_WORKFLOW: 'CI',
      GITHUB_JOB: 'unit',
      GITHUB_REF: 'refs/heads/a/b',
    },
    { run: '9', attempt: 2, name: 'CI/unit', branch: 'a/b', pullOrTag: undefined },
  ],
  [
    { GITHUB_ACTIONS: 'true', GITHUB_REF: 'refs/tags/main' },
    { branch: 'main', pullOrTag: 'tags' },
  ],
  [
    {
      GITLAB_CI: 'true',
      CI_PIPELINE_ID: '9',
      CI_JOB_RETRY_COUNT: '1',
      CI_JOB_NAME: 'unit 2/3',
      CI_NODE_INDEX: '2',
      CI_NODE_TOTAL: '3',
      CI_COMMIT_BRANCH: 'trunk',
      CI_DEFAULT_BRANCH: 'trunk',
    },
    { run: '9', attempt: 2, name: 'unit', shard: { index: 2, total: 3 }, branch: 'trunk', defaultBranch: 'trunk' },
  ],
  [
    {
      GITLAB_CI: 'true',
      CI_JOB_NAME: 'unit: [arm]',
      CI_NODE_INDEX: '2',
      CI_NODE_TOTAL: '3',
      CI_MERGE_REQUEST_IID: '4',
      CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: 'x',
      CI_MERGE_REQUEST_DIFF_BASE_SHA: 'abc',
    },
    { name: 'unit: [arm]', shard: undefined, branch: 'x', pullOrTag: '4', base: 'abc' },
  ],
  [
    {
      BUILDKITE: 'true',
      BUILDKITE_BUILD_ID: 'b',
      BUILDKITE_RETRY_COUNT: '0',
      BUILDKITE_LABEL: 'unit 0',
      BUILDKITE_PARALLEL_JOB: '0',
      BUILDKITE_PARALLEL_JOB_COUNT: '2',
      BUILDKITE_BRANCH: 'main',
      BUILDKITE_PULL_REQUEST: 'false',
    },
    { run: 'b', attempt: 1, name: 'unit n', shard: { index: 1, total: 2 }, branch: 'main', pullOrTag: undefined },
  ],
  [
    {
      CIRCLECI: 'true',
      CIRCLE_WORKFLOW_ID: 'again',
      CIRCLE_WORKFLOW_WORKSPACE_ID: 'w',
      CIRCLE_JOB: 'unit',
      CIRCLE_NODE_INDEX: '0',
      CIRCLE_NODE_TOTAL: '1',
      CIRCLE_BRANCH: 'x',
    },
    { run: 'w', name: 'unit', shard: undefined, branch: 'x' },
  ],
  [
    {
      JENKINS_URL: 'http://ci.example',
      BUILD_TAG: 'jenkins-shop-PR-4-2',
      JOB_NAME: 'shop/PR-4',
      STAGE_NAME: 'Unit',
      BRANCH_NAME: 'PR-4',
      CHANGE_ID: '4',
      CHANGE_BRANCH: 'x',
    },
    { run: 'jenkins-shop-PR-4-2', name: 'shop/Unit', branch: 'x', pullOrTag: '4' },
  ],
  [
    { JENKINS_URL: 'http://ci.example', JOB_NAME: 'shop/unit', GIT_BRANCH: 'origin/main' },
    { name: 'shop/unit', branch: 'main' },
  ],
])('the job of %j', (env, job) => expect(jobIn(env)).toMatchObject(job));

test.each([
  [null, 'unit', undefined],
  [{ os: 'linux', node: 20 }, 'unit/20,linux', undefined],
  [{ shard: 'b' }, 'unit', { index: 3, total: 8 }],
  [{ os: 'linux', shard: '2/4' }, 'unit/linux', { index: 2, total: 4 }],
  [{ os: 'linux', shardIndex: 2, shardTotal: 4 }, 'unit/linux', { index: 2, total: 4 }],
  [{ ci_node_index: 0, ci_node_total: 4 }, 'unit', { index: 4, total: 4 }],
  [{ os: 'linux', shard: 2 }, 'unit/linux,2', undefined],
])('the matrix %j is the job %s and the shard %j', (matrix, name, shard) => {
  const strategy = JSON.stringify({ 'job-index': 2, 'job-total': 8 });
  const job = jobIn({
    GITHUB_ACTIONS: 'true',
    GITHUB_JOB: 'unit',
    MASTER_DEBT_MATRIX: JSON.stringify(matrix),
    MASTER_DEBT_STRATEGY: strategy,
  });
  expect([job.name, job.shard]).toEqual([name, shard]);
});
