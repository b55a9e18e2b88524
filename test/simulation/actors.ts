import { reportSchema } from '../../lib/protocol/requests.ts';
import { PIECE } from '../../lib/service/ingest/pieces.ts';
import { admitRun } from '../../lib/service/ingest/rate-limit.ts';
import { classifyReport, triage } from '../../lib/service/ingest/triage.ts';
import { finishJob, startJob } from '../../lib/service/jobs/jobs.ts';
import { reportDrop } from '../../lib/service/landing/drops.ts';
import { act } from '../../lib/service/schedule/act.ts';
import { takeDue } from './host.ts';
import { FILES, firstNameOf, repository, TESTS } from './repository.ts';

/** A real request holds less than a piece, so a report that is larger comes in pages. */
function pagesOf({ failures, passedOnRetry, ...rest }) {
  const total = Math.ceil(failures.length / PIECE.files);
  if (total <= 1) return [{ failures, passedOnRetry, ...rest }];
  return Array.from({ length: total }, (_, index) => ({
    ...rest,
    failures: failures.slice(index * PIECE.files, (index + 1) * PIECE.files),
    passedOnRetry: index === 0 ? passedOnRetry : undefined,
    page: { index: index + 1, total },
  }));
}

const isOver = ({ shape, parts }) => shape === 'branch' || parts.every((part) => part.acknowledgedAt && part.endedAt);

/** One project's CI, workers and people. Each function starts at most one process and returns whether it did. */
export function actors(w, team) {
  const { random, clock } = w;
  const { project, referee } = team;
  let errorsToCome = random.chance(0.08) ? 6 : 0;
  const checks = random.chance(0.25) ? ['unit', 'lint'] : ['unit'];
  const repo = repository(w);
  // Files that break after a green run went red together.
  const breaksAtRun = random.pick([0, 1, 1]);
  const unsent = [];
  let runCount = 0;

  const askingNow = () => ({ askedAt: ++clock.now, tip: repo.head, isQueueEmpty: referee.queuedRuns.size === 0 });

  function changeCode() {
    const { broken } = repo;
    if (runCount === breaksAtRun) {
      for (const file of FILES) if (random.chance(0.7)) broken.set(file, 'first');
    } else if (runCount > breaksAtRun && random.chance(0.2)) {
      const file = random.pick(FILES);
      if (broken.has(file) && random.chance(0.7)) broken.delete(file);
      else broken.set(file, random.pick(['first', 'second']));
    }
    const isQuiet = referee.runs.every(isOver) && unsent.length + referee.queuedRuns.size === 0;
    // With two checks, or a report under way, a file is for a while under both names, which the referee cannot judge.
    repo.push({ mayRename: isQuiet && checks.length === 1 });
    // The first commit's run is cancelled.
    if (random.chance(0.15)) repo.push();
  }

  function queueRun(commit, shape, check = random.pick(checks)) {
    const broken = new Map(commit.broken);
    if (shape === 'branch' && random.chance(0.7)) broken.set(...repo.anyBreak());
    const flakes = repo.flakes();
    const isRetried = shape === 'whole' && random.chance(0.3);
    const failures = [...repo.failuresIn(broken), ...(isRetried ? [] : flakes)];
    const half = (odd) => failures.filter((_, index) => index % 2 === odd);
    const bodies = {
      whole: [{ failures, passedOnRetry: isRetried ? flakes : undefined }],
      shards: [0, 1].map((odd) => ({ failures: half(odd), shard: { index: odd + 1, total: 2 } })),
      matrix: [{ failures }, { failures: half(0) }],
      branch: [{ failures, branch: `feature-${random.below(4)}` }],
      partial: [{ failures: half(1), partial: true }],
    }[shape];
    const run = { name: `run-${++runCount}`, check, commit, shape, failures };
    run.parts = bodies.flatMap(pagesOf).map((body) => ({
      run,
      report: reportSchema.parse({
        v: 1,
        check,
        commit: repo.described(commit),
        renames: body.branch ? undefined : repo.renamesUpTo(commit),
        ...body,
        failures: repo.reported(body.failures, commit),
        passedOnRetry: repo.reported(body.passedOnRetry, commit),
      }),
    }));
    referee.runs.push(run);
    for (const part of run.parts) unsent.push({ item: part, dueAt: clock.now });
    return run;
  }

  function ciRun() {
    const shape = random.pick(['whole', 'whole', 'whole', 'whole', 'shards', 'matrix', 'branch', 'branch', 'partial']);
    if (runCount <= breaksAtRun) changeCode();
    else if (shape === 'branch') return Boolean(queueRun(repo.recent(), shape));
    else if (repo.allowsForcePush && random.chance(0.12)) repo.forcePush();
    else if (random.chance(0.9)) changeCode();
    return Boolean(queueRun(repo.head, shape));
  }

  function sendReport() {
    const part = takeDue(w, unsent);
    if (!part) return false;
    const { run } = part;
    const asking = askingNow();
    Object.assign(part, { sent: true, firstSentAt: part.firstSentAt ?? clock.now, endedAt: undefined });
    run.wasOvertaken ||= run.commit !== repo.head;
    const report = { ...part.report, tip: repo.tip() };
    const send = async (service) =>
      (await admitRun(service, project, run.name)) === undefined && triage(service, project, { report, run: run.name });
    team.start(`triage ${run.name}`, send, (outcome) => {
      part.endedAt = clock.now;
      if (outcome?.value) part.acknowledgedAt ??= clock.now;
      if (outcome?.value && report.branch) referee.onVerdict(run, asking, outcome.value);
      // The command line tries again, usually. A proxy may repeat even a request that worked.
      const again = clock.faultOdds > 0 ? random.chance(outcome?.value ? 0.05 : 0.9) : !outcome?.value;
      if (again) unsent.push({ item: part, dueAt: clock.now + (outcome ? 60_000 : 0) });
    });
    return true;
  }

  /** A branch that has every failure there could be, so that any wrong excuse shows. */
  function askAboutOldFailures(base, check = 'unit') {
    const failures = FILES.flatMap((file) => TESTS.map((name) => repo.failureOf(file, name)));
    const commit = repo.described((w.without === 'the right base' && base.parent) || base);
    const reported = repo.reported(failures, base);
    const report = reportSchema.parse({ v: 1, check, branch: 'all', failures: reported, commit, tip: repo.tip() });
    const asking = askingNow();
    team.start(
      'classify',
      (service) => classifyReport(service, project, report),
      ({ value }) => referee.onVerdict({ name: 'a branch', check, commit: base, failures }, asking, value),
    );
  }

  function resultOf({ branch, round, files, waitingFixes }, run) {
    if (errorsToCome-- > 0) return { outcome: 'error', costUsd: 0 };
    const outcomes = round > 1 ? ['fixed', 'merged', 'flaky', 'unchanged'] : ['fixed', 'fixed', 'fixed', 'handback'];
    const coveredBy = round === 1 ? random.pick(waitingFixes) : undefined;
    const outcome = random.pick([
      ...outcomes,
      'error',
      random.pick(['nothing-to-fix', 'flaky']),
      ...(coveredBy ? ['covered', 'covered'] : []),
    ]);
    const head = `f00d${run.worker}`;
    if (outcome === 'fixed' || outcome === 'merged') team.pulls.set(branch, { state: 'open', head, base: 'ba5e' });
    const repairs = files.filter((_, index) => index === 0 || random.chance(0.6));
    const doubts = random.chance(0.2) ? [{ rule: 'old-tests', message: head }] : [];
    const costUsd = outcome === 'covered' ? 0 : random.pick([undefined, 0.25, 2]);
    return { outcome, headAfter: head, costUsd, repairs, coveredBy, proof: { steps: [], doubts } };
  }

  function work() {
    const run = random.pick(team.runs.filter((one) => one.alive && !one.busy));
    if (!run) return false;
    if (clock.faultOdds > 0 && random.chance(0.1)) {
      run.alive = false;
      if (random.chance(0.5)) w.messages.push({ item: { type: 'check', job: run.job }, dueAt: clock.now });
      return true;
    }
    run.busy = true;
    if (!run.assignment) {
      team.start(
        'take',
        (service) => startJob(service, run.job, run.worker),
        (outcome) => {
          run.busy = false;
          if (outcome?.value.refused) run.alive = false;
          else if (outcome && run.alive) referee.onTaken(Object.assign(run, { assignment: outcome.value }));
        },
      );
    } else {
      run.result ??= run.assignment.file ? resultOf(run.assignment, run) : team.pullRequests.resultOf(run);
      team.start(
        'result',
        (service) => finishJob(service, run.job, run.result),
        (outcome) => {
          run.busy = false;
          if (outcome) Object.assign(run, { alive: false, accepted: !outcome.value.refused });
        },
      );
    }
    return true;
  }

  function person() {
    const action = random.pick([
      'approve',
      'approve',
      'approve',
      'approve',
      'reject',
      'retry',
      'accept',
      'start',
      'mute',
      'unmute',
      'pause',
      'resume',
      'resume',
    ]);
    const offered = [...team.cards.values()].filter((card) => card.status === 'awaiting-approval');
    const file = random.pick(offered)?.files[0] ?? repo.pathOf(random.pick(FILES), repo.head);
    const fresh = action === 'retry' && random.chance(0.3);
    referee.onAction(action, file);
    team.start(action, (service) =>
      act(service, project, action === 'pause' || action === 'resume' ? { action } : { action, file, fresh }),
    );
    return true;
  }

  function mergeGate() {
    const [branch, pull] =
      random.pick(
        [...team.pulls].filter(
          ([name, { state }]) =>
            state === 'open' && !team.runs.some((run) => run.alive && run.assignment?.branch === name),
        ),
      ) ?? [];
    if (!branch || (pull.drop && random.chance(0.8))) return false;
    const fate = random.pick(['drop', 'drop', 'drop', 'drop', 'merged', 'merged', 'closed']);
    if (fate === 'drop') {
      const drop = { id: `drop-${pull.head}`, failure: random.pick(['x', 'y']), blamed: random.chance(0.8) };
      team.pulls.set(branch, { ...pull, drop });
      if (random.chance(0.5))
        team.start('drop', (service) => reportDrop(service, project, { ...drop, branch, head: pull.head }));
      return true;
    }
    team.pulls.set(branch, { state: fate, commitTime: repo.seconds + 1 });
    if (fate === 'merged') {
      const mended = team.runs.filter(({ assignment, result }) =>
        [assignment?.branch, result?.coveredBy].includes(branch),
      );
      for (const file of new Set(mended.flatMap(({ result }) => result?.repairs ?? []))) {
        if (random.chance(0.7)) repo.broken.delete(firstNameOf(file));
      }
      referee.onAction('merge');
    }
    return true;
  }

  return { team, repo, unsent, queueRun, askAboutOldFailures, ciRun, sendReport, work, person, mergeGate };
}
