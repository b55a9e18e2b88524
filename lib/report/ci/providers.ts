import { githubActions } from './github-actions.ts';
import type { Job, Shard } from './job.ts';

type Env = NodeJS.ProcessEnv;
type Provider = (env: Env) => Job | undefined;

function shardOf(index: number, total: string | undefined): Shard | undefined {
  return Number(total) > 1 && index >= 1 && index <= Number(total) ? { index, total: Number(total) } : undefined;
}

const gitlab: Provider = (env) => {
  if (!env.GITLAB_CI) return undefined;
  // The legs of a matrix are numbered too, but only a shard has its number in its name.
  const suffix = ` ${env.CI_NODE_INDEX}/${env.CI_NODE_TOTAL}`;
  const sharded = env.CI_JOB_NAME?.endsWith(suffix);
  const protectedBranch = env.CI_COMMIT_REF_PROTECTED === 'true' ? env.CI_COMMIT_BRANCH : undefined;
  return {
    run: env.CI_PIPELINE_ID,
    attempt: Number(env.CI_JOB_RETRY_COUNT) + 1,
    name: sharded ? env.CI_JOB_NAME?.slice(0, -suffix.length) : env.CI_JOB_NAME,
    shard: sharded ? shardOf(Number(env.CI_NODE_INDEX), env.CI_NODE_TOTAL) : undefined,
    branch: env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME || env.CI_COMMIT_BRANCH || env.CI_COMMIT_REF_NAME,
    defaultBranch: env.CI_DEFAULT_BRANCH,
    pullOrTag: env.CI_MERGE_REQUEST_IID || env.CI_EXTERNAL_PULL_REQUEST_IID || env.CI_COMMIT_TAG,
    target: env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME || protectedBranch,
    base: env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA || env.CI_MERGE_REQUEST_DIFF_BASE_SHA,
  };
};

const buildkite: Provider = (env) => {
  if (!env.BUILDKITE) return undefined;
  const shard = shardOf(Number(env.BUILDKITE_PARALLEL_JOB) + 1, env.BUILDKITE_PARALLEL_JOB_COUNT);
  // The label of a parallel step may hold the job's number.
  const label = shard ? env.BUILDKITE_LABEL?.replace(/\d+/g, 'n') : env.BUILDKITE_LABEL;
  return {
    run: env.BUILDKITE_BUILD_ID,
    attempt: Number(env.BUILDKITE_RETRY_COUNT) + 1,
    name: [env.BUILDKITE_PIPELINE_SLUG, env.BUILDKITE_STEP_KEY || label].filter(Boolean).join('/'),
    shard,
    branch: env.BUILDKITE_BRANCH,
    defaultBranch: env.BUILDKITE_PIPELINE_DEFAULT_BRANCH,
    pullOrTag: env.BUILDKITE_PULL_REQUEST?.replace('false', '') || env.BUILDKITE_TAG,
    target: env.BUILDKITE_PULL_REQUEST_BASE_BRANCH || undefined,
  };
};

const circleci: Provider = (env) => {
  if (!env.CIRCLECI) return undefined;
  return {
    // A workflow that is run again gets a new id, but keeps its pipeline and workspace.
    run: env.CIRCLE_PIPELINE_ID || env.CIRCLE_WORKFLOW_WORKSPACE_ID || env.CIRCLE_WORKFLOW_ID,
    name: env.CIRCLE_JOB,
    shard: shardOf(Number(env.CIRCLE_NODE_INDEX) + 1, env.CIRCLE_NODE_TOTAL),
    branch: env.CIRCLE_BRANCH || env.CIRCLE_TAG,
    pullOrTag: env.CIRCLE_PR_NUMBER || env.CIRCLE_TAG,
  };
};

const jenkins: Provider = (env) => {
  if (!env.JENKINS_URL && !env.JENKINS_HOME) return undefined;
  // In a multibranch pipeline the job's own name ends in the branch.
  const job = env.BRANCH_NAME ? env.JOB_NAME?.replace(/\/[^/]*$/, '') : env.JOB_NAME;
  return {
    run: env.BUILD_TAG || (env.BUILD_NUMBER && `jenkins-${env.JOB_NAME}-${env.BUILD_NUMBER}`),
    name: [job, env.STAGE_NAME].filter(Boolean).join('/'),
    branch: env.CHANGE_BRANCH || env.BRANCH_NAME || env.GIT_BRANCH?.replace(/^(?:refs\/\w+\/)?(?:origin\/)?/, ''),
    defaultBranch: env.BRANCH_IS_PRIMARY === 'true' ? env.BRANCH_NAME : undefined,
    pullOrTag: env.CHANGE_ID || env.ghprbPullId || env.TAG_NAME,
    target: env.CHANGE_TARGET || env.ghprbTargetBranch,
  };
};

export function jobIn(env: Env): Job {
  return githubActions(env) ?? gitlab(env) ?? buildkite(env) ?? circleci(env) ?? jenkins(env) ?? {};
}
