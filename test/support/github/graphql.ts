import fs from 'node:fs';
import { buildClientSchema, execute, parse, validate } from 'graphql';
import { timestamp } from './repository.ts';

let schema;

function publishedSchema() {
  const file = new URL('../../../node_modules/@octokit/graphql-schema/schema.json', import.meta.url);
  schema ??= buildClientSchema(JSON.parse(fs.readFileSync(file, 'utf8')), { assumeValid: true });
  return schema;
}

const refusal = (type, message) => Object.assign(new Error(message), { type });
const constantCase = (name) => name.replace(/\B[A-Z]/g, '_$&').toUpperCase();

function root(hub, repository, allows) {
  const { git, tip, pulls, checks } = repository;
  const needs = (permission) => {
    if (!allows(permission)) throw refusal('FORBIDDEN', 'Resource not accessible by integration');
  };

  function connection(items, { first, last, after = '0' }, most = 100) {
    if (!((first ?? last) <= 100)) throw new Error('A connection needs `first` or `last`, of at most 100');
    if (last) return { nodes: items.slice(-last) };
    const end = Number(after) + Math.min(first, most);
    return {
      nodes: items.slice(Number(after), end),
      pageInfo: { hasNextPage: end < items.length, endCursor: `${end}` },
    };
  }

  function context({ kind, id, run, name, workflow, conclusion, step, log, required, at }) {
    needs(kind === 'status' ? 'statuses:read' : 'checks:read');
    const state = conclusion?.toUpperCase();
    const shared = { id: `check-${id}`, isRequired: required };
    if (kind === 'status')
      return {
        __typename: 'StatusContext',
        ...shared,
        context: name,
        state: state ?? 'PENDING',
        description: log,
        createdAt: at,
      };
    const steps = [
      { name: 'Set up job', conclusion: 'SUCCESS' },
      { name: step, conclusion: state },
    ];
    return {
      __typename: 'CheckRun',
      ...shared,
      name,
      databaseId: id,
      conclusion: state,
      completedAt: conclusion && at,
      summary: kind === 'app' ? log : null,
      steps: (page) => connection(kind === 'job' ? steps : [], page),
      checkSuite: {
        status: checks.some((other) => other.run === run && !other.conclusion) ? 'IN_PROGRESS' : 'COMPLETED',
        workflowRun: kind === 'job' ? { databaseId: run, event: 'pull_request', workflow: { name: workflow } } : null,
      },
    };
  }

  function commit(oid) {
    if (!oid) return null;
    const own = checks.filter(({ sha }) => sha === oid);
    return {
      __typename: 'Commit',
      oid,
      committedDate: () => git('log', '-1', '--format=%cI', oid),
      history: (page) => connection(git('rev-list', oid).split('\n').map(commit), page),
      parents: (page) => connection(git('rev-parse', `${oid}^@`).split('\n').map(commit), page),
      statusCheckRollup() {
        needs('checks:read');
        const state = own.every(({ conclusion }) => conclusion === 'success') ? 'SUCCESS' : 'FAILURE';
        return own.length ? { state, contexts: (page) => connection(own.map(context), page, hub.pageSize) } : null;
      },
    };
  }

  const pullRequest = (pull) => ({
    id: `pull-${pull.number}`,
    number: pull.number,
    url: `${hub.apiUrl}/${hub.repository}/pull/${pull.number}`,
    state: pull.state.toUpperCase(),
    headRefName: pull.branch,
    baseRefName: pull.base,
    labels: (page) =>
      connection(
        pull.labels.map((name) => ({ name })),
        page,
      ),
    // It stays on through a push by anyone who can write.
    autoMergeRequest: pull.autoMergeAt ? { enabledAt: timestamp(pull.autoMergeAt) } : null,
    isCrossRepository: Boolean(pull.fork),
    isDraft: Boolean(pull.draft),
    isInMergeQueue: Boolean(pull.queued),
    headRefOid: pull.head,
    mergeable: () => pull.mergeable ?? repository.mergeable(pull),
    mergeCommit: commit(pull.mergeCommit),
    timelineItems({ itemTypes, ...page }) {
      const events = pull.timeline.filter(({ __typename }) => itemTypes.includes(constantCase(__typename)));
      return connection(
        events.map((event) => ({ ...event, beforeCommit: commit(event.group) })),
        page,
      );
    },
  });

  function change({ pullRequestId }, fields) {
    needs('pull_requests:write');
    Object.assign(
      pulls.find(({ number }) => `pull-${number}` === pullRequestId),
      fields,
    );
    return {};
  }

  return {
    repository({ owner, name }) {
      if (`${owner}/${name}` !== hub.repository) throw refusal('NOT_FOUND', 'Could not resolve to a Repository');
      needs('contents:read');
      return {
        id: 'repository',
        object: ({ oid }) => commit(oid),
        ref({ qualifiedName }) {
          const oid = tip(qualifiedName.replace('refs/heads/', ''));
          return oid && { target: commit(oid) };
        },
        pullRequests({ headRefName, states, labels, orderBy, ...page }) {
          needs('pull_requests:read');
          const wanted = pulls.filter(
            (pull) =>
              (!headRefName || pull.branch === headRefName) &&
              (!states || states.includes(pull.state.toUpperCase())) &&
              (!labels || labels.some((label) => pull.labels.includes(label))),
          );
          const updatedAt = ({ timeline }) => timeline.at(-1)?.createdAt ?? '';
          if (orderBy) wanted.sort((a, b) => updatedAt(b).localeCompare(updatedAt(a)));
          return connection(wanted.map(pullRequest), page);
        },
      };
    },
    convertPullRequestToDraft: ({ input }) => change(input, { draft: true }),
    markPullRequestReadyForReview: ({ input }) => change(input, { draft: false }),
    disablePullRequestAutoMerge: ({ input }) => change(input, { autoMergeAt: undefined }),
    enqueuePullRequest({ input }) {
      needs('contents:write');
      const pull = pulls.find(({ number }) => `pull-${number}` === input.pullRequestId);
      if (input.expectedHeadOid !== pull.head) throw refusal('UNPROCESSABLE', 'The head has changed');
      if (checks.some(({ sha, required, conclusion }) => sha === pull.head && required && conclusion !== 'success'))
        throw refusal('UNPROCESSABLE', 'Required status checks have not passed');
      repository.actions.enqueue(pull.number);
      return {};
    },
    updateRefs({ input }) {
      needs('contents:write');
      for (const { name, afterOid, beforeOid } of input.refUpdates)
        if (git('update-ref', name, afterOid, beforeOid) === undefined)
          throw refusal('UNPROCESSABLE', `${name} has moved`);
      return {};
    },
  };
}

/** Runs a request on GitHub's published schema, which judges both it and the answer. */
export async function answerGraphql(hub, repository, allows, { query, variables }) {
  const document = parse(query);
  const [invalid] = validate(publishedSchema(), document);
  if (invalid) throw invalid;
  const rootValue = root(hub, repository, allows);
  const { data, errors } = await execute({ schema, document, rootValue, variableValues: variables });
  const fault = errors?.find((error) => !error.originalError?.type);
  if (fault) throw fault;
  return { data, errors: errors?.map(({ message, originalError }) => ({ message, type: originalError.type })) };
}
