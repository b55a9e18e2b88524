import assert from 'node:assert/strict';

const dayOf = (time) => new Date(time).toISOString().slice(0, 10);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const add = (counts, key, amount = 1) => counts.set(key, (counts.get(key) ?? 0) + amount).get(key);
const isSpending = (run) => run.assignment && run.alive && !run.result;
const contentOf = (item) => item && JSON.parse(item.data);

/**
 * Checks the promises at every write and every outside effect. It judges by what CI, people and workers really did,
 * and shares no logic with the service.
 */
export function referee(w, project) {
  const { budget } = project;
  const jobs = new Map();
  const dispatched = new Set();
  const recounted = new Set();
  const freedSlots = new Set();
  const approvals = new Map();
  const startedClaims = new Map();
  const allowances = new Map();
  const owedEvents = new Set();
  const publishedEvents = new Set();
  const postedAt = new Map();
  const runs = [];
  const coverage = new Set();

  const names = (part, file) => part.report.failures.filter((failure) => failure.file === file).map(({ name }) => name);

  function onJob({ file, job, claim, listings }) {
    jobs.set(job.id, { file, day: dayOf(job.reservedAt) });
    const claims = startedClaims.get(file) ?? new Set();
    if (claims.has(claim.id)) return coverage.add(claim.fix ? 'follow-up round' : 'second start');
    startedClaims.set(file, claims.add(claim.id));
    const votes = ({ check, debt }) =>
      runs.filter(
        (run) =>
          run.check === check &&
          run.parts.some((part) => part.sent && names(part, file).includes(debt.failures[0].name)),
      );
    assert(
      listings.some((listing) => listing.debt && votes(listing).length >= 3),
      `${file} got a job without three runs`,
    );
    if (project.mode === 'ask')
      assert(claims.size <= (approvals.get(file) ?? 0), `${file} got a job without an approval`);
  }

  function onResolved(before, { file, claim, listings }) {
    if (claim.phase === 'nothing-to-fix' || claim.phase === 'retired') {
      if (w.runs.some((run) => run.assignment?.file === file && run.result?.outcome === 'nothing-to-fix')) return;
    }
    const sawPass = (run) =>
      run.shape === 'shards'
        ? run.parts.every((part) => part.sent && names(part, file).length === 0)
        : run.parts.some(
            (part) => part.sent && !part.report.branch && !part.report.partial && names(part, file).length === 0,
          );
    for (const { check, debt, reportedAt } of before.listings) {
      const isForgotten = !listings.some((listing) => listing.check === check);
      if (isForgotten && w.clock.now >= reportedAt + project.timing.pruneAfter) continue;
      assert(!debt || runs.some((run) => run.check === check && sawPass(run)), `${file} was resolved without evidence`);
    }
  }

  function onFile(before, after) {
    if (!before && !after) return;
    if (before?.job && before.job.id !== after?.job?.id) {
      assert(
        after?.pastJobs.some(({ id }) => id === before.job.id),
        `${before.file} lost its job`,
      );
    }
    if (!after) {
      assert(w.clock.now >= before.since + project.timing.pruneAfter, `${before.file} was pruned early`);
      add(allowances, before.file);
      return coverage.add('pruned');
    }
    coverage.add(after.status);
    if (['merged', 'nothing-to-fix'].includes(after.claim?.phase)) recounted.add(after.file);
    if (after.job && !jobs.has(after.job.id)) onJob(after);
    if (after.status === 'resolved' && before.status !== 'resolved') onResolved(before, after);
    for (const { id } of after.unpublished) owedEvents.add(id);
  }

  function onBooks(before, { holds, spentByDay }) {
    for (const [day, usd] of Object.entries(before?.spentByDay ?? {}))
      assert(spentByDay[day] >= usd, 'spending was forgotten');
    for (const id of Object.keys(before?.holds ?? {}).filter((held) => !holds[held])) {
      assert(!w.runs.some((run) => run.job === id && isSpending(run)), 'a running fixer lost its slot');
      if (before.holds[id].kind === 'slot') freedSlots.add(id);
    }
    assert(!Object.keys(holds).some((id) => freedSlots.has(id) && jobs.has(id)), 'a settled slot came back');
    const slots = Object.values(holds).filter((hold) => hold.kind === 'slot');
    assert(slots.length <= project.maxInFlight, 'more slots are held than the cap');
    for (const day of new Set(slots.map((slot) => dayOf(slot.at)))) {
      const reserved = sum(slots.filter((slot) => dayOf(slot.at) === day).map((slot) => slot.usd));
      assert((spentByDay[day] ?? 0) + reserved <= budget.perDayUsd, 'a reservation is past the daily budget');
    }
  }

  /** What each worker cost, or may yet cost. */
  const bills = () =>
    w.runs
      .filter((run) => run.assignment)
      .map((run) => ({ ...jobs.get(run.job), usd: run.result?.costUsd ?? budget.perJobUsd }));

  function checkFinalEvidence(files) {
    for (const check of new Set(runs.map((run) => run.check))) {
      const history = runs.filter((run) => run.check === check && run.shape !== 'branch').reverse();
      const isSure = (run, index) =>
        run?.shape !== 'partial' &&
        run?.parts.every((part) => part.acknowledged) &&
        history[index + 1]?.time !== run.time;
      if (!isSure(history[0], 0) || project.timing.pruneAfter < 86_400_000) continue;
      coverage.add('final evidence');
      const debts = files.flatMap(({ file, listings }) =>
        listings.flatMap((listing) => (listing.check === check && listing.debt ? [{ file, ...listing.debt }] : [])),
      );
      const label = ({ file, name }) => `${file} ${name}`;
      const listed = debts.map(({ file, failures }) => label({ file, name: failures[0].name }));
      assert.deepEqual(listed.sort(), history[0].failures.map(label).sort(), `the newest ${check} report was lost`);
      // After a merge or nothing-to-fix, runs from before it are rightly not counted.
      for (const debt of debts.filter(({ file }) => !recounted.has(file))) {
        const agrees = (run) =>
          run.failures.some(({ file, name }) => file === debt.file && name === debt.failures[0].name);
        const streak = history.findIndex((run, at) => !(isSure(run, at) && agrees(run)));
        assert(
          debt.votes.length >= Math.min(3, streak < 0 ? history.length : streak),
          `a vote for ${debt.file} was lost`,
        );
      }
    }
  }

  return {
    runs,
    coverage,

    onWrite(kind, before, after) {
      if (kind === 'file') onFile(contentOf(before), contentOf(after));
      if (kind === 'books') onBooks(contentOf(before), contentOf(after));
      if (kind === 'rate') assert(after.members.size <= project.runsPerMinute, 'too many runs were admitted');
      if (kind === 'run') assert(!before || before.arrival === after.arrival, 'a stored report was changed');
      if (kind === 'newest')
        assert(!before || contentOf(before).time <= contentOf(after).time, 'the newest run went back in time');
      if (kind === 'evidence' && before && !after) {
        assert(w.clock.now >= contentOf(before).reportedAt + project.timing.pruneAfter, 'fresh evidence was pruned');
      }
    },

    onDispatch(job) {
      assert(!dispatched.has(job), 'a job was dispatched twice');
      dispatched.add(job);
    },

    onTaken({ job, assignment: { file } }) {
      const paid = w.runs.filter((run) => run.assignment);
      const spending = paid.filter(isSpending);
      assert.equal(paid.filter((run) => run.job === job).length, 1, 'two workers took one job');
      assert.equal(spending.filter((run) => run.assignment.file === file).length, 1, `two workers are on ${file}`);
      assert(spending.length <= project.maxInFlight, 'more fixers are running than the cap');
      const total = (matches) =>
        sum(
          bills()
            .filter(matches)
            .map((bill) => bill.usd),
        );
      assert(total((bill) => bill.day === jobs.get(job).day) <= budget.perDayUsd, 'the daily budget was overspent');
      // A retry, a merge or a prune gives the file a new budget.
      const allowed = budget.perFileUsd * (1 + (allowances.get(file) ?? 0));
      assert(total((bill) => bill.file === file) <= allowed, `the budget of ${file} was overspent`);
    },

    onAction(action, file) {
      if (action === 'approve') add(approvals, file);
      if (action === 'retry' || action === 'merge') add(allowances, file);
    },

    onCard({ claim }) {
      // Slack has no idempotency key, so a card is posted again after a lost answer or a lapsed lease, and only then.
      const excused = w.faulty || w.clock.now - w.sleptUntil < 30_000 || w.clock.now - postedAt.get(claim) > 30_000;
      assert(excused || !postedAt.has(claim), 'a card was posted twice');
      postedAt.set(claim, w.clock.now);
    },

    onEvents(events) {
      for (const { id } of events) publishedEvents.add(id);
    },

    /** With the faults over and all work done. */
    async atRest() {
      const files = (await w.store.query('file#shop')).map(contentOf);
      const { holds = {}, spentByDay = {} } = contentOf(w.store.peek({ pk: 'books', sk: 'shop' })) ?? {};
      const held = (kind) => Object.values(holds).filter((hold) => hold.kind === kind).length;
      const offered = files.filter((file) => file.status === 'awaiting-approval');
      assert.equal(held('slot'), 0, 'a slot leaked');
      assert.equal(held('card'), offered.length, 'the open cards are miscounted');
      assert(sum(Object.values(spentByDay)) >= sum(bills().map((bill) => bill.usd)), 'money was spent and not booked');
      assert(sum(Object.values(spentByDay)) <= jobs.size * budget.perJobUsd, 'a job was settled twice');
      assert.deepEqual(await w.store.query('unfinished#shop'), [], 'a report was left unfinished');
      assert.deepEqual(
        [...owedEvents].filter((id) => !publishedEvents.has(id)),
        [],
        'an event was lost',
      );

      for (const { file, status, seen, reason } of w.overview.files) {
        assert(
          status !== 'fixing' && (status !== 'watching' || seen < 3 || /pruneAfter/.test(reason)),
          `${file} is stuck in ${status}`,
        );
        if (status === 'queued')
          assert.match(reason, /paused|budget|open fixes|for a card|one cause/, `${file}: ${reason}`);
      }
      for (const { file, claim } of offered) {
        assert(
          [...w.cards.values()].some((card) => card.claim === claim.id && card.status === 'awaiting-approval'),
          `${file} has no card`,
        );
      }
      checkFinalEvidence(files);
    },
  };
}
