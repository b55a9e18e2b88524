import assert from 'node:assert/strict';
import { reportDrop } from '../../lib/service/landing/drops.ts';
import { act } from '../../lib/service/schedule/act.ts';

const BRANCHES = ['vouchers', 'search'];

/** People's own pull requests: what their authors and CI do, what the forge shows, and the promises about them. */
export function pullRequests(w, team) {
  const { random, clock, coverage } = w;
  const { project } = team;
  let count = 0;
  const newSha = () => `beef${++count}`;
  let base = newSha();
  // `requests` counts the times that someone who may has opted it in.
  const pulls = new Map(BRANCHES.map((branch) => [branch, { branch, state: 'open', head: newSha(), requests: 0 }]));
  const paidOn = (branch) => team.runs.filter((run) => run.assignment?.branch === branch);

  const label = (by) => (pull) => {
    Object.assign(pull, { label: { by, at: ++clock.now }, requests: pull.requests + Number(by === 'writer') });
  };
  const command = (action) => (pull) => {
    if (action === 'land') pull.requests++;
    team.start(action, (service) => act(service, project, { action, branch: pull.branch }));
  };
  function drop(pull) {
    const { branch, head } = pull;
    pull.drop = { id: `drop-${++count}`, failure: random.pick(['x', 'y']), blamed: random.chance(0.9) };
    const body = { ...pull.drop, branch, head };
    if (random.chance(0.7)) team.start('drop', (service) => reportDrop(service, project, body));
  }
  const push = (pull) => Object.assign(pull, { head: newSha(), drop: undefined });
  const leave = (pull) =>
    Object.assign(pull, random.pick([{ label: undefined }, { draft: true }, { state: 'closed' }, { state: 'merged' }]));
  const comeIn = [label('writer'), label('writer'), label('triager'), command('land')];
  const goOn = [drop, drop, drop, drop, drop, push, leave, command('unland'), random.pick(comeIn)];

  const showing = ({ state, head, drop, draft = false, label }) =>
    state === 'open' ? { state, head, base, drop, draft, labelled: label !== undefined } : { state, commitTime: 1 };
  const optInOf = ({ branch, state, draft, label }) =>
    state === 'open' && label
      ? { how: 'label', branch, url: branch, ...label, fault: draft ? 'A draft.' : undefined }
      : [];
  const unlabel = (branch, at) => {
    const pull = pulls.get(branch);
    if (pull.label?.at <= at) pull.label = undefined;
  };

  return {
    author() {
      const pull = pulls.get(random.pick(BRANCHES));
      if (random.chance(0.3)) base = newSha();
      random.pick(pull.requests ? goOn : comeIn)(pull);
      return true;
    },

    /** The forge of the fixes, with these on it too. */
    forge(fixes, outside) {
      const call =
        (what, effect) =>
        (...args) =>
          outside('github', what, () => effect(...args));
      const notTheirs =
        (method) =>
        (fix, ...rest) => {
          // The service would catch and log an error that was thrown here.
          if (pulls.has(fix.branch)) pulls.get(fix.branch).misuse = method;
          return fixes[method](fix, ...rest);
        };
      return {
        ...fixes,
        ...Object.fromEntries(['comment', 'setDraft', 'retire'].map((method) => [method, notTheirs(method)])),
        inspect: (fix) =>
          pulls.has(fix.branch) ? call('inspect', showing)(pulls.get(fix.branch)) : fixes.inspect(fix),
        pullRequests: {
          optIns: call('opt-ins', () => [...pulls.values()].flatMap(optInOf)),
          canWrite: call('permission', (user) => user === 'writer'),
          turnDown: call('turn down', ({ branch, at }) => unlabel(branch, at)),
          unlabel: call('unlabel', ({ branch }, at) => unlabel(branch, at)),
          summarise: call('summarise', ({ branch }, summary) => Boolean(Object.assign(pulls.get(branch), { summary }))),
        },
      };
    },

    onTaken(run) {
      const { branch } = run.assignment;
      const { head, requests } = pulls.get(branch);
      run.startedFrom = head;
      // Left to the author's own moves, a push would seldom fall within a round.
      if (random.chance(0.15)) push(pulls.get(branch));
      coverage.add('pull request round');
      assert(requests > 0, `${branch} got a job, and nobody who may has opted it in`);
      assert.equal(
        paidOn(branch).filter(({ alive, result }) => alive && !result).length,
        1,
        `two workers are on ${branch}`,
      );
      // The day's budget pays for a probe that fails.
      const costs = paidOn(branch).map(({ result }) =>
        result?.outcome === 'error' ? 0 : (result?.costUsd ?? project.budget.perJobUsd),
      );
      const spent = costs.reduce((sum, usd) => sum + usd);
      assert(spent <= requests * project.budget.perPullRequestUsd, `the budget of ${branch} was overspent`);
    },

    resultOf({ assignment: { branch }, startedFrom: headBefore }) {
      const pull = pulls.get(branch);
      const outcomes = ['fixed', 'fixed', 'merged', 'flaky', 'blocked', 'nothing-to-fix', 'unchanged', 'error'];
      const outcome = pull.head === headBefore ? random.pick(outcomes) : 'superseded';
      if (outcome === 'fixed' || outcome === 'merged') push(pull);
      coverage.add(`pull request ${outcome}`);
      const costUsd = random.pick([undefined, 0.25, 2]);
      return { outcome, headBefore, headAfter: pull.head, costUsd, repairs: [], blockedBy: { base, files: ['a.ts'] } };
    },

    async atRest() {
      const tasks = (await w.store.query(`task#${project.name}`)).map(({ data }) => JSON.parse(data));
      for (const { branch, state, draft, label, summary, misuse } of pulls.values()) {
        const { status, reason, rounds } = team.overview.pulls.find((view) => view.branch === branch) ?? {};
        assert(!misuse, `${misuse} was called on ${branch}, which is a person's`);
        if (state !== 'open' || draft) assert([undefined, 'resolved'].includes(status), `${branch} was not let go`);
        if (state === 'open' && !draft && label?.by === 'writer') assert(status, `the label on ${branch} does nothing`);
        assert.notEqual(status, 'fixing', `${branch} is stuck`);
        if (status === 'queued') assert.match(reason, /paused|budget|cannot start/, `${branch}: ${reason}`);
        const owed = tasks.find((task) => task.branch === branch)?.outbox.filter(({ type }) => type !== 'put-back');
        assert.deepEqual(owed ?? [], [], `something about ${branch} was never sent`);
        // A process that stalls and then dies can leave an old comment, until the next change.
        if (status && !w.faulty) assert.deepEqual(summary.rounds, rounds, `the comment on ${branch} is out of date`);
      }
    },
  };
}
