import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_AUTHOR_NAME: 'GitHub',
  GIT_AUTHOR_EMAIL: 'noreply@github.invalid',
  GIT_COMMITTER_NAME: 'GitHub',
  GIT_COMMITTER_EMAIL: 'noreply@github.invalid',
};

/** GitHub's times have no milliseconds. */
export const timestamp = (ms = Date.now()) => new Date(ms).toISOString().replace(/\.\d+/, '');

/** Each branch's head, from git's files: every request needs them, and a process for each would double the tests' time. */
function tipsIn(origin) {
  const read = (...names) => fs.readFileSync(path.join(origin, ...names), 'utf8');
  const packed = fs.existsSync(path.join(origin, 'packed-refs')) ? read('packed-refs') : '';
  const tips = new Map([...packed.matchAll(/^(\w+) refs\/heads\/(.+)/gm)].map(([, sha, name]) => [name, sha]));
  for (const name of fs.readdirSync(path.join(origin, 'refs/heads'), { recursive: true })) {
    try {
      tips.set(name, read('refs/heads', name).trim());
    } catch {
      // It is a folder, or a push has just removed it.
    }
  }
  return tips;
}

/** The state of one repository: a real bare git repository, and what GitHub keeps beside it. */
export function createRepository(origin) {
  /** Undefined where git fails. */
  const git = (...args) => {
    const { status, stdout } = spawnSync('git', args, { cwd: origin, env: GIT_ENV, encoding: 'utf8' });
    return status === 0 ? stdout.trim() : undefined;
  };
  let lastId = 1000;
  const nextId = () => ++lastId;
  const pulls = [];
  const checks = [];
  const runs = [];

  const tip = (branch) => tipsIn(origin).get(branch);
  const mergedTree = (onto, head) => git('merge-tree', '--write-tree', onto, head);
  const pull = (number) => pulls.find((candidate) => candidate.number === number);

  /** An open pull request follows its branch, and closes when that is deleted. */
  function sync() {
    const tips = pulls.length ? tipsIn(origin) : undefined;
    for (const open of pulls.filter(({ state }) => state === 'open')) {
      const head = tips.get(open.branch);
      if (!head) open.state = 'closed';
      if (!head || open.lagging) continue;
      if (open.head && open.head !== head && git('merge-base', open.head, head) !== open.head)
        record(open.number, 'HeadRefForcePushedEvent');
      Object.assign(open, { head, baseSha: tips.get(open.base) });
    }
  }

  /** GitHub works this out only when asked, and forgets it at each push to the base. */
  function mergeable(open) {
    const isKnown = open.askedAt === open.baseSha;
    open.askedAt = open.baseSha;
    return isKnown ? (mergedTree(open.baseSha, open.head) ? 'MERGEABLE' : 'CONFLICTING') : 'UNKNOWN';
  }

  const commits = (...range) =>
    git('log', '-z', '--reverse', '--format=%H %cI %B', ...range)
      ?.split('\0')
      .filter(Boolean)
      .map((entry) => /^(?<sha>\S+) (?<date>\S+) (?<message>.*)/s.exec(entry).groups);

  function record(number, type, fields = {}) {
    pull(number).timeline.push({ __typename: type, id: `event-${nextId()}`, createdAt: timestamp(), ...fields });
  }

  /**
   * Reports a check on a commit. `kind` is `job` (GitHub Actions), `app` (another App's check run) or `status`.
   * A null `conclusion` is still running. Jobs with the same `run` belong to one workflow run.
   */
  function check(sha, { at, ...fields }) {
    const defaults = {
      kind: 'job',
      workflow: 'CI',
      conclusion: 'failure',
      step: 'Run tests',
      log: '',
      required: false,
    };
    checks.push({ id: nextId(), run: nextId(), sha, at: timestamp(at), ...defaults, ...fields });
    return checks.at(-1);
  }

  /** What people, CI and the merge queue do. */
  const actions = {
    check,
    finish: (job, conclusion) => Object.assign(job, { conclusion, at: timestamp() }),
    open(fields) {
      const blank = { base: 'main', state: 'open', comments: [], timeline: [], labels: [] };
      pulls.push({ number: pulls.length + 1, ...blank, askedAt: tip(fields.base ?? 'main'), ...fields });
      sync();
      return pulls.at(-1);
    },
    label(number, name, { by = 'writer', at } = {}) {
      pull(number).labels.push(name);
      record(number, 'LabeledEvent', {
        label: { name },
        actor: { __typename: 'User', login: by },
        createdAt: timestamp(at),
      });
    },
    /** What a run for the pull request tests: its head merged into the base as that is now. A re-run tests the same. */
    testMerge(number) {
      sync();
      const { baseSha, head } = pull(number);
      return git('commit-tree', mergedTree(baseSha, head), '-m', 'Test merge', '-p', baseSha, '-p', head);
    },
    close(number) {
      sync();
      Object.assign(pull(number), { state: 'closed', queued: false });
      record(number, 'ClosedEvent');
    },
    merge(number, method = 'squash') {
      sync();
      const { base, baseSha, head, title = 'Merge' } = pull(number);
      const tree = mergedTree(baseSha, head);
      if (!tree) throw new Error(`Pull request ${number} conflicts`);
      const mergeCommit = git(
        'commit-tree',
        tree,
        '-m',
        title,
        '-p',
        baseSha,
        ...(method === 'merge' ? ['-p', head] : []),
      );
      git('update-ref', `refs/heads/${base}`, mergeCommit);
      Object.assign(pull(number), { state: 'merged', queued: false, mergeCommit });
      return mergeCommit;
    },
    enqueue(number, at) {
      pull(number).queued = true;
      record(number, 'AddedToMergeQueueEvent', { createdAt: timestamp(at) });
    },
    /** Takes it out of the merge queue, once `tested` has had the queue's commit and the one beneath it. */
    async eject(number, { reason = 'failed_checks', behindAnother = false, tested } = {}) {
      sync();
      const { baseSha, head } = pull(number);
      const parent = behindAnother ? git('commit-tree', `${baseSha}^{tree}`, '-m', 'Ahead', '-p', baseSha) : baseSha;
      const group = git('commit-tree', mergedTree(parent, head), '-m', `Group ${nextId()}`, '-p', parent, '-p', head);
      await tested?.(group, parent);
      pull(number).queued = false;
      record(number, 'RemovedFromMergeQueueEvent', { reason, group });
    },
  };

  return { git, nextId, pulls, checks, runs, tip, mergedTree, mergeable, pull, sync, commits, actions };
}
