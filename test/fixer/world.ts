import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { runWhole } from '../../lib/fixer/stages/stages.ts';
import { resultSchema } from '../../lib/protocol/requests.ts';
import { sandbox } from '../support/sandbox.ts';

export const FILE = 'test/price.test.mjs';
export const SOURCE = 'src/price.mjs';
export const BRANCH = 'master-debt/price';
export const JOB_TOKEN = 'job-token-for-this-test';

export const BROKEN = 'export const total = (price, count) => price + count;\n';
export const MENDED = 'export const total = (price, count) => price * count;\n';
export const TESTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/price.mjs';

test('multiplies', () => {
  assert.equal(total(3, 4), 12);
});
test('doubles two', () => {
  assert.equal(total(2, 2), 4);
});
`;

/** Shell commands, for agents and autofixes. */
export const put = (file, text) =>
  `mkdir -p "$(dirname '${file}')"; printf %s '${text.replaceAll("'", `'\\''`)}' > '${file}'\n`;
export const MEND = put(SOURCE, MENDED);
export const sh = (script, ...args) => ['sh', '-c', script, 'sh', ...args];

/** One process per run, where `--test` would take two. */
export const UNIT = { run: ['node', '--test-reporter=junit', '{file}'] };

/** The job routes of the service, for one job at a time. */
async function jobRoutes(job) {
  const service = { job, results: [], signIns: [], worker: undefined, over: false, pushToken: undefined };
  const answer = (route, token, body) => {
    if (route === 'token') {
      service.signIns.push({ token, ...body });
      return [200, { token: JOB_TOKEN, pushToken: body.push ? service.pushToken : undefined }];
    }
    if (token !== JOB_TOKEN) return [401, { error: { code: 'unauthorized', message: 'Bad token' } }];
    if (route === 'result') return [200, { count: service.results.push(resultSchema.parse(body)) }];
    service.worker ??= body.worker;
    if (service.over || service.worker !== body.worker) return [409, { error: { code: 'taken', message: 'Taken' } }];
    return [200, service.job];
  };
  const server = http.createServer(async (request, response) => {
    const token = request.headers.authorization.slice('Bearer '.length);
    const [status, body] = answer(path.basename(request.url), token, await json(request));
    response.writeHead(status).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return Object.assign(service, { url: `http://127.0.0.1:${server.address().port}` });
}

/** A repository in debt, its origin, and a service with a job for it. The agent is a shell script. */
export async function world({ files = {}, settings = {}, job = {} } = {}) {
  const box = sandbox();
  const notes = path.join(box.dir, 'notes');
  fs.mkdirSync(notes);
  const agent = `try=$(($(ls "$NOTES" | grep -c brief) + 1)); cat > "$NOTES/brief-$try"; . "$NOTES/agent"`;
  const repo = box.repo({
    [FILE]: TESTS,
    [SOURCE]: BROKEN,
    '.master-debt.json': JSON.stringify({
      checks: { unit: UNIT },
      engines: { script: { argv: sh(agent) } },
      repeats: 2,
      ...settings,
    }),
    ...files,
  });
  const origin = repo.addOrigin();
  const service = await jobRoutes({
    job: 'job-1',
    project: 'acme/web',
    defaultBranch: 'main',
    file: FILE,
    files: job.files ?? [job.file ?? FILE],
    checks: ['unit'],
    debts: (job.files ?? [job.file ?? FILE]).map((file) => ({ file, checks: job.checks ?? ['unit'] })),
    spared: [],
    waitingFixes: [],
    requested: false,
    failures: [{ kind: 'test', file: FILE, name: 'multiplies', message: '7 !== 12' }],
    brief: 'Mend it.',
    engine: 'script',
    fallbackEngine: 'claude-sonnet',
    budgetUsd: 2,
    branch: BRANCH,
    round: 1,
    rounds: [],
    ...job,
  });
  const env = {
    ...box.env,
    NOTES: notes,
    MASTER_DEBT_URL: service.url,
    MASTER_DEBT_JOB: 'job-1',
    MASTER_DEBT_JOB_TOKEN: JOB_TOKEN,
  };
  const note = (name) => fs.readFileSync(path.join(notes, name), 'utf8');
  const onOrigin = (...args) => repo.git('--git-dir', origin, ...args);
  const host = (more) => ({
    cwd: repo.dir,
    env: { ...env, ...more },
    signal: new AbortController().signal,
    patienceMs: 1200,
    say() {},
  });

  /** Sets the agent's script, in which `$try` counts from 1, and forgets earlier tries. */
  const script = (text) => {
    for (const name of fs.readdirSync(notes)) if (name.startsWith('brief')) fs.rmSync(path.join(notes, name));
    fs.writeFileSync(path.join(notes, 'agent'), text);
  };
  return {
    box,
    repo,
    origin,
    service,
    env,
    notes,
    note,
    onOrigin,
    host,
    script,
    /** Runs a job in this process and returns its result. `changes` are changes to its assignment. */
    fix(text, { env: more, ...changes } = {}) {
      script(text);
      Object.assign(service, { worker: undefined, job: { ...service.job, ...changes } });
      return runWhole(host(more));
    },
    briefs: () =>
      fs
        .readdirSync(notes)
        .filter((name) => name.startsWith('brief'))
        .map(note),
    branches: () => onOrigin('branch', '--format=%(refname:short)').split('\n'),
    /** The files that the fix changes. */
    changed: () => onOrigin('diff', '--name-only', '-z', `main...${BRANCH}`).split('\0').filter(Boolean),
    scratchFolders: () => fs.readdirSync(box.dir).filter((name) => name.startsWith('master-debt-fix-')),
    push: repo.pushTo,
  };
}

/** The same where no test is flaky, so that each check runs once. That halves a job's processes. */
export const steadyWorld = (options = {}) => world({ ...options, settings: { repeats: 1, ...options.settings } });
