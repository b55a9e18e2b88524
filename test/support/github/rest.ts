import { randomUUID } from 'node:crypto';
import { timestamp } from './repository.ts';

const commentId = (pull, index) => pull * 1000 + index;
const NOT_FOUND = [404, { message: 'Not Found' }];

/** By operation id: the permission that it needs, and how it answers. `page` cuts a list and sets the Link header. */
export function restRoutes(hub, repository) {
  const { pulls, runs, checks, pull, commits, nextId } = repository;
  const site = `${hub.apiUrl}/${hub.repository}`;
  const pullView = ({ number, state, title, body, branch, head }) => ({
    number,
    title,
    body,
    state: state === 'open' ? 'open' : 'closed',
    html_url: `${site}/pull/${number}`,
    head: { ref: branch, sha: head },
  });
  const commitView = ({ sha, message, date }) => ({ sha, commit: { message, committer: { date } } });
  const runView = ({ id, status, inputs, ref, workflow }) => ({
    id,
    status,
    event: 'workflow_dispatch',
    head_branch: ref,
    path: `.github/workflows/${workflow}`,
    display_title: `master-debt ${inputs.job}`,
  });
  const run = (id) => runs.find((candidate) => candidate.id === id);

  return {
    'apps/get-repo-installation': [
      'app',
      () => (hub.installed ? [200, { id: hub.installationId, permissions: hub.permissions }] : NOT_FOUND),
    ],
    'apps/create-installation-access-token': [
      'app',
      ({ installation_id }, { permissions = hub.permissions, repositories } = {}) => {
        if (installation_id !== hub.installationId) return NOT_FOUND;
        if (Object.entries(permissions).some(([name, level]) => ![level, 'write'].includes(hub.permissions[name])))
          return [422, { message: 'The permissions requested are not granted to this installation.' }];
        const token = `ghs_${randomUUID()}`;
        hub.tokens.set(token, { permissions: { metadata: 'read', ...permissions }, repositories });
        return [201, { token, expires_at: timestamp(Date.now() + 3_600_000) }];
      },
    ],
    'repos/get': [
      'metadata:read',
      () => [200, { id: hub.repositoryId, full_name: hub.repository, default_branch: 'main' }],
    ],
    'repos/compare-commits-with-basehead': [
      'contents:read',
      ({ basehead, page }) => {
        const ahead = commits(basehead.replace('...', '..'));
        return ahead ? [200, { ahead_by: ahead.length, commits: page(ahead).map(commitView) }] : NOT_FOUND;
      },
    ],
    'pulls/list': [
      'pull_requests:read',
      ({ state, head, page }) => {
        const owner = hub.repository.split('/')[0];
        const wanted = pulls.filter((each) => `${each.fork ?? owner}:${each.branch}` === head).map(pullView);
        return [200, page(wanted.filter((each) => each.state === state))];
      },
    ],
    'pulls/create': [
      'pull_requests:write',
      (_, { head, base, title, body, draft }) => {
        const invalid = (message) => [422, { message: 'Validation Failed', errors: [{ code: 'custom', message }] }];
        if (pulls.some(({ branch, state, fork }) => branch === head && state === 'open' && !fork))
          return invalid(`A pull request already exists for ${head}.`);
        if (!commits(`${base}..${head}`)?.length) return invalid(`No commits between ${base} and ${head}`);
        if (title.length > 256 || body.length > 65_536) return invalid('The title or the body is too long');
        return [201, pullView(repository.actions.open({ branch: head, base, title, body, draft }))];
      },
    ],
    'pulls/update': [
      'pull_requests:write',
      ({ pull_number }, { state, body }) => {
        if (body !== undefined) pull(pull_number).body = body;
        if (state === 'closed') repository.actions.close(pull_number);
        return [200, pullView(pull(pull_number))];
      },
    ],
    'pulls/list-commits': [
      'pull_requests:read',
      ({ pull_number, page }) => {
        const { baseSha, head } = pull(pull_number);
        return [200, page(commits(`${baseSha}..${head}`)).map(commitView)];
      },
    ],
    'issues/list-comments': [
      'pull_requests:read',
      ({ issue_number, page }) => [
        200,
        page(pull(issue_number).comments.map((body, index) => ({ id: commentId(issue_number, index), body }))),
      ],
    ],
    'issues/create-comment': [
      'pull_requests:write',
      ({ issue_number }, { body }) => {
        const id = commentId(issue_number, pull(issue_number).comments.push(body) - 1);
        return [201, { id, body }];
      },
    ],
    'issues/update-comment': [
      'pull_requests:write',
      ({ comment_id: id }, { body }) => {
        pull(Math.floor(id / 1000)).comments[id % 1000] = body;
        return [200, { id, body }];
      },
    ],
    'issues/remove-label': [
      'pull_requests:write',
      ({ issue_number, name }) => {
        const { labels } = pull(issue_number);
        return labels.includes(name) ? [200, labels.splice(labels.indexOf(name), 1).slice(1)] : NOT_FOUND;
      },
    ],
    'repos/get-collaborator-permission-level': [
      'metadata:read',
      ({ username }) => {
        const role = hub.roles[username];
        const permission = { maintain: 'write', triage: 'read' }[role] ?? role;
        return role ? [200, { permission, role_name: role }] : NOT_FOUND;
      },
    ],
    'issues/delete-comment': [
      'pull_requests:write',
      ({ comment_id }) => {
        pull(Math.floor(comment_id / 1000)).comments.splice(comment_id % 1000, 1);
        return [204];
      },
    ],
    'actions/get-workflow': [
      'actions:read',
      ({ workflow_id }) => (hub.workflows[workflow_id] ? [200, { state: hub.workflows[workflow_id] }] : NOT_FOUND),
    ],
    'actions/create-workflow-dispatch': [
      'actions:write',
      ({ workflow_id: workflow }, { ref, inputs, return_run_details }) => {
        if (!hub.workflows[workflow]) return NOT_FOUND;
        if (!repository.tip(ref)) return [422, { message: `No ref found for: ${ref}` }];
        if (Object.keys(inputs).join() !== 'job') return [422, { message: 'Unexpected inputs provided' }];
        const id = nextId();
        runs.push({ id, workflow, ref, inputs, status: 'queued' });
        if (!return_run_details || !hub.tellsRunId) return [204];
        return [200, { workflow_run_id: id, html_url: `${site}/actions/runs/${id}` }];
      },
    ],
    'actions/list-workflow-runs': [
      'actions:read',
      ({ workflow_id, branch, page }) => {
        const wanted = runs.filter(({ workflow, ref }) => workflow === workflow_id && ref === branch).reverse();
        return [200, { total_count: wanted.length, workflow_runs: page(wanted).map(runView) }];
      },
    ],
    'actions/get-workflow-run': [
      'actions:read',
      ({ run_id }) => {
        const jobs = checks.filter((job) => job.run === run_id);
        const status = jobs.every((job) => job.conclusion) ? 'completed' : 'in_progress';
        const found =
          run(run_id) ?? (jobs.length > 0 && { id: run_id, status, inputs: {}, ref: 'main', workflow: 'ci.yml' });
        return found ? [200, runView(found)] : NOT_FOUND;
      },
    ],
    'actions/cancel-workflow-run': [
      'actions:write',
      ({ run_id }) => {
        if (!run(run_id)) return NOT_FOUND;
        if (run(run_id).status === 'completed')
          return [409, { message: 'Cannot cancel a workflow run that is completed.' }];
        Object.assign(run(run_id), { status: 'completed', cancelled: true });
        return [202, {}];
      },
    ],
    'actions/re-run-workflow-failed-jobs': [
      'actions:write',
      ({ run_id }) => {
        const jobs = checks.filter((job) => job.run === run_id);
        if (jobs.some((job) => !job.conclusion)) return [403, { message: 'This workflow is already running' }];
        if (jobs.some((job) => job.expired)) return [403, { message: 'Unable to retry this workflow run' }];
        for (const job of jobs.filter(({ conclusion }) => conclusion !== 'success'))
          Object.assign(job, { id: nextId(), conclusion: null, reruns: (job.reruns ?? 0) + 1 });
        return [201, {}];
      },
    ],
    'actions/download-job-logs-for-workflow-run': [
      'actions:read',
      ({ job_id }) =>
        checks.find(({ id }) => id === job_id).expired
          ? [410, { message: 'Gone' }]
          : [302, undefined, { location: `${hub.apiUrl}/logs/${job_id}` }],
    ],
  };
}
