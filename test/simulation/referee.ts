import assert from 'node:assert/strict';
import { evidenceReferee } from './evidence-referee.ts';
import { firstNameOf, TESTS } from './repository.ts';

const dayOf = (time) => new Date(time).toISOString().slice(0, 10);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const add = (counts, key, amount = 1) => counts.set(key, (counts.get(key) ?? 0) + amount).get(key);
const isSameFile = (a, b) => firstNameOf(a) === firstNameOf(b);
const hasFile = (files, file) => files.some((other) => isSameFile(other, file));
const isSpending = (run) => run.assignment && run.alive && !run.result;
const contentOf = (item) => item && JSON.parse(item.data);

/**
 * Checks the promises to one project at every write and every outside effect. It judges by what CI, people and workers really did,
 * and shares no logic with the service.
 */
export function referee(w, team, project) {
  const { coverage } = w;
  const { name: own, budget } = project;
  const jobs = new Map();
  const dispatched = new Set();
  const recounted = new Set();
  const freedSlots = new Set();
  const actions = [];
  const startedTasks = new Set();
  const paths = new Map();
  let prunes = 0;
  const owedEvents = new Set();
  const publishedEvents = new Set();
  const postedAt = new Map();
  const lapsedLeases = new Set();
  const runs = [];
  const queuedRuns = new Set();
  const { onVerdict, checkFinalEvidence } = evidenceReferee(runs, project, coverage);

  const names = (part, file) =>
    part.report.failures.filter((failure) => isSameFile(failure.file, file)).map(({ name }) => name);

  const isRenamed = (file) =>
    runs.some(({ parts }) =>
      parts.some(({ sent, report }) => sent && report.renames?.some(({ from }) => from === file)),
    );

  const stored = (kind, key) => contentOf(w.store.peek({ pk: `${kind}#${own}`, sk: key }));
  const claimsOf = ({ task, blocks }) => (task ? [...blocks, task] : blocks);
  const done = (...kinds) => actions.filter(({ action }) => kinds.includes(action));

  function onJob({ id, subject, state: { job }, change }) {
    jobs.set(job.id, { day: dayOf(job.reservedAt), probe: job.probe });
    if (subject.kind === 'pull') return;
    if (startedTasks.has(id)) return coverage.add(change ? 'follow-up round' : 'second start');
    startedTasks.add(id);
    if (subject.files.length > 1) coverage.add('several files');
    // A file may change between the task's look at it and this write, so any of its failures will do.
    for (const path of subject.files.map((key) => paths.get(key))) {
      const votes = new Map();
      for (const { check, shape, parts } of runs) {
        const failed = parts.flatMap((part) => (part.sent ? names(part, path) : []));
        // A partial run that fails a file also votes for those of its failures that it did not get to.
        for (const name of shape === 'partial' && failed.length > 0 ? TESTS : new Set(failed))
          add(votes, `${check} ${name}`);
      }
      const isRequested = done('start').some(({ file }) =>
        subject.files.some((key) => isSameFile(paths.get(key), file)),
      );
      assert(
        Math.max(...votes.values()) >= project.confirmCount || isRequested,
        `${path} got a job without enough runs`,
      );
    }
    if (project.mode === 'ask')
      assert(startedTasks.size <= done('approve', 'start').length, `${id} got a job without an approval`);
  }

  function onResolved(before, { path: file, blocks, checks }) {
    if (blocks.some(({ state }) => state === 'abandoned')) return;
    if (
      team.runs.some((run) => hasFile(run.assignment?.files ?? [], file) && /nothing|flaky/.test(run.result?.outcome))
    )
      return;
    const sawPass = (run) =>
      run.shape === 'shards'
        ? run.parts.every((part) => part.sent && names(part, file).length === 0)
        : run.parts.some(
            (part) => part.sent && !part.report.branch && !part.report.partial && names(part, file).length === 0,
          );
    for (const { check, debt, reportedAt } of before.checks) {
      if (checks.some((state) => state.check === check && state.flakes)) continue;
      const isForgotten = !checks.some((state) => state.check === check);
      if (isForgotten && w.clock.now >= reportedAt + project.timing.pruneAfter) continue;
      assert(!debt || runs.some((run) => run.check === check && sawPass(run)), `${file} was resolved without evidence`);
    }
  }

  function onDebt(before, after, key) {
    if (!before && !after) return;
    if (!after && isRenamed(before.path)) return coverage.add('renamed');
    if (!after || (before?.checks.length > 0 && after.checks.length === 0)) {
      assert(w.clock.now >= before.since + project.timing.pruneAfter, `${before.path} was pruned early`);
      assert(!before.muted || after?.muted, `${before.path} lost its mute`);
      prunes++;
      return coverage.add('pruned');
    }
    paths.set(key, after.path);
    coverage.add(after.status);
    if (after.checks.some(({ flakes }) => flakes)) coverage.add('flaky test');
    if (after.blocks.some(({ state }) => ['merged', 'nothing-to-fix'].includes(state)))
      recounted.add(firstNameOf(after.path));
    if (after.status === 'resolved' && before && before.status !== 'resolved') onResolved(before, after);
    for (const { id } of after.outbox) owedEvents.add(id);

    const fingerprints = ({ covers }) => covers.map((cover) => cover.fingerprint);
    for (const old of before ? claimsOf(before) : []) {
      const claim = claimsOf(after).find(({ task }) => task === old.task);
      assert(!claim || claim.revision >= old.revision, `a claim on ${after.path} went back in time`);
      assert(
        !claim || fingerprints(claim).every((one) => fingerprints(old).includes(one)),
        `a task took in debt of ${after.path} that nobody was shown`,
      );
    }
  }

  function onTask(before, after) {
    const [had, has] = [before?.state.job, after?.state.job];
    if (had && had.id !== has?.id)
      assert(
        after?.pastJobs.some(({ id }) => id === had.id),
        `${before.id} lost its job`,
      );
    if (before && !after) assert(w.clock.now >= before.state.at + project.timing.pruneAfter, 'a task was pruned early');
    if (has && !jobs.has(has.id)) onJob(after);
    if (after?.state.joined) coverage.add('joined a fix');
  }

  function onMarker(marker, key) {
    if (marker?.queued) queuedRuns.add(key);
    else queuedRuns.delete(key);
    if (marker?.queued?.cursor) coverage.add('run in pieces');
  }

  function onCapacity(before, { reservations, spentByDay }) {
    for (const [day, usd] of Object.entries(before?.spentByDay ?? {}))
      assert(spentByDay[day] >= usd, 'spending was forgotten');
    for (const id of Object.keys(before?.reservations ?? {}).filter((held) => !reservations[held])) {
      assert(!team.runs.some((run) => run.job === id && isSpending(run)), 'a running fixer lost its slot');
      if (before.reservations[id].kind === 'slot') freedSlots.add(id);
    }
    assert(!Object.keys(reservations).some((id) => freedSlots.has(id) && jobs.has(id)), 'a settled slot came back');
    const slots = Object.values(reservations).filter(({ kind }) => kind === 'slot');
    assert(slots.length <= project.maxInFlight, 'more slots are held than the cap');
    for (const day of new Set(slots.map((slot) => dayOf(slot.at)))) {
      const reserved = sum(slots.filter((slot) => dayOf(slot.at) === day).map((slot) => slot.usd));
      assert((spentByDay[day] ?? 0) + reserved <= budget.perDayUsd, 'a reservation is past the daily budget');
    }
  }

  /** A file that has failed one way in every report, and was fixed or handed back, gets no job on another branch. */
  function checkPaidOnce({ branch, failures }) {
    if (done('retry').length + prunes > 0) return;
    // The flaky test may happen to fail in every report, beside a failure that is new.
    for (const { file, name } of failures.filter((failure) => failure.name !== 'flaky')) {
      const first = runs.findIndex((run) => run.failures.some((failure) => isSameFile(failure.file, file)));
      const isSteady = runs
        .slice(first)
        .every((run) =>
          run.shape === 'matrix'
            ? run.parts.every((part) => names(part, file).join() === name)
            : run.failures.some((failure) => isSameFile(failure.file, file) && failure.name === name),
        );
      const settled = ({ accepted, assignment, result }) =>
        accepted &&
        assignment.round === 1 &&
        assignment.failures.some((failure) => isSameFile(failure.file, file) && failure.name === name) &&
        assignment.branch !== branch &&
        hasFile({ handback: assignment.files, fixed: result.repairs }[result.outcome] ?? [], file);
      assert(!isSteady || !team.runs.some(settled), `${file} was paid for twice`);
    }
  }

  /** What each worker cost, or may yet cost. */
  const bills = () =>
    team.runs
      .filter((run) => run.assignment)
      .map((run) => ({
        ...jobs.get(run.job),
        files: jobs.get(run.job).probe && run.result?.outcome === 'error' ? [] : run.assignment.files,
        usd: run.result?.costUsd ?? budget.perJobUsd,
      }));

  function checkTotal(day) {
    const ofEach = w.teams.map((one) => one.referee.bills().filter((bill) => bill.day === day));
    if (ofEach.filter((some) => some.length > 0).length > 1) coverage.add('several projects paid');
    const spent = sum(ofEach.flat().map((bill) => bill.usd));
    assert(spent <= (project.totalPerDayUsd ?? spent), 'the daily budget of all projects was overspent');
  }

  return {
    runs,
    jobs,
    queuedRuns,
    bills,
    onVerdict,

    onWrite(kind, before, after) {
      if (kind === 'file') onDebt(contentOf(before), contentOf(after), (before ?? after)?.sk);
      if (kind === 'task') onTask(contentOf(before), contentOf(after));
      if (kind === 'books') onCapacity(contentOf(before), contentOf(after));
      if (kind === 'told' && contentOf(before)?.busyUntil <= w.clock.now) lapsedLeases.add(before.sk);
      if (kind === 'unfinished') onMarker(contentOf(after), (before ?? after)?.sk);
      if (kind === 'rate') assert(after.members.size <= project.runsPerMinute, 'too many runs were admitted');
      if (kind === 'run') assert(!before || before.arrival === after.arrival, 'a stored report was changed');
      if (kind === 'newest')
        assert(!before || contentOf(before).time <= contentOf(after).time, 'the newest run went back in time');
      if (kind === 'evidence' && before && !after && !isRenamed(contentOf(before).file)) {
        assert(w.clock.now >= contentOf(before).reportedAt + project.timing.pruneAfter, 'fresh evidence was pruned');
      }
    },

    onDispatch(job) {
      assert(jobs.has(job), "a job went to another project's runner");
      assert(!dispatched.has(job), 'a job was dispatched twice');
      dispatched.add(job);
    },

    onTaken({ job, assignment }) {
      const paid = team.runs.filter((run) => run.assignment);
      const spending = paid.filter(isSpending);
      assert.equal(paid.filter((run) => run.job === job).length, 1, 'two workers took one job');
      assert(spending.length <= project.maxInFlight, 'more fixers are running than the cap');
      const total = (matches) =>
        sum(
          bills()
            .filter(matches)
            .map((bill) => bill.usd),
        );
      assert(total((bill) => bill.day === jobs.get(job).day) <= budget.perDayUsd, 'the daily budget was overspent');
      checkTotal(jobs.get(job).day);
      // A retry, a merge or a prune gives a file a new budget.
      const allowed = budget.perFileUsd * (1 + done('retry', 'merge').length + prunes);
      for (const file of new Set(assignment.failures.map((failure) => failure.file))) {
        const workers = spending.filter((run) => hasFile(run.assignment.files, file));
        assert.equal(workers.length, 1, `two workers are on ${file}`);
        assert(total((bill) => hasFile(bill.files, file)) <= allowed, `the budget of ${file} was overspent`);
      }
      checkPaidOnce(assignment);
      if (!assignment.file) team.pullRequests.onTaken(paid.find((run) => run.job === job));
    },

    onAction(action, file) {
      actions.push({ action, file });
    },

    onCard({ task }) {
      // A task that is offered again after a stop gets a new card.
      const offer = `${task} ${stored('task', task)?.retry?.count} ${done('reject').length}`;
      // Slack has no idempotency key, so a card is posted again after a lost answer or a lapsed lease, and only then.
      const excused = w.faulty || lapsedLeases.has(task) || w.clock.now - postedAt.get(offer) > 30_000;
      assert(excused || !postedAt.has(offer), 'a card was posted twice');
      postedAt.set(offer, w.clock.now);
    },

    /** Debt that goes and comes back is offered anew. */
    onCardClosed({ task }) {
      for (const offer of postedAt.keys()) if (offer.startsWith(task)) postedAt.delete(offer);
    },

    onEvent({ id }) {
      publishedEvents.add(id);
    },

    /** With the faults over and all work done. */
    async atRest(closing) {
      const files = (await w.store.query(`file#${own}`)).map(contentOf);
      const tasks = (await w.store.query(`task#${own}`)).map(contentOf);
      const { reservations = {}, spentByDay = {} } = contentOf(w.store.peek({ pk: 'books', sk: own })) ?? {};
      const held = (kind) => Object.values(reservations).filter((one) => one.kind === kind).length;
      const offered = tasks.filter(({ state }) => state.kind === 'offered');
      for (const debt of files) {
        for (const { task, state } of claimsOf(debt))
          assert.equal(state, stored('task', task)?.state.kind, `${debt.path} is behind its task`);
      }
      assert(!tasks.some(({ state }) => state.kind === 'forming'), 'a task never finished forming');
      assert.equal(held('slot'), 0, 'a slot leaked');
      assert.equal(held('card'), offered.length, 'the open cards are miscounted');
      assert(sum(Object.values(spentByDay)) >= sum(bills().map((bill) => bill.usd)), 'money was spent and not booked');
      assert(sum(Object.values(spentByDay)) <= jobs.size * budget.perJobUsd, 'a job was settled twice');
      assert.deepEqual(await w.store.query(`unfinished#${own}`), [], 'a report was left unfinished');
      assert.deepEqual(
        [...owedEvents].filter((id) => !publishedEvents.has(id)),
        [],
        'an event was lost',
      );

      const spentToday = (await w.store.query('books')).map(
        (row) => contentOf(row).spentByDay[dayOf(w.clock.now)] ?? 0,
      );
      const isTotalUsedUp = sum(spentToday) + budget.perJobUsd > (project.totalPerDayUsd ?? Infinity);
      for (const { file, status, seen, reason } of team.overview.files) {
        assert(
          status !== 'fixing' && (status !== 'watching' || seen < project.confirmCount || /pruneAfter/.test(reason)),
          `${file} is stuck in ${status}`,
        );
        if (/totalPerDayUsd/.test(reason) && isTotalUsedUp) coverage.add('held by the total');
        else if (status === 'queued')
          assert.match(reason, /paused|perDayUsd|open fixes|maxOpenCards|one cause|cannot start/, `${file}: ${reason}`);
      }
      for (const { id } of offered) {
        const cards = [...team.cards.values()];
        assert(
          cards.some((card) => card.task === id && card.status === 'awaiting-approval'),
          `${id} has no card`,
        );
      }
      checkFinalEvidence(files, recounted, closing);
    },
  };
}
