import assert from 'node:assert/strict';
import { firstNameOf } from './repository.ts';

const label = ({ file, name }) => `${firstNameOf(file)} ${name}`;
const has = (failures, failure) => failures.some((other) => label(other) === label(failure));
const isComplete = (run) => run.shape !== 'partial' && run.parts.every((part) => part.acknowledgedAt);
const isOn = (head, commit) => head !== undefined && (head === commit || isOn(head.parent, commit));
const firstSentAt = (run) => Math.min(...run.parts.map((part) => part.firstSentAt ?? Infinity));

/** The part of the referee that judges what the service believes of the default branch. */
export function evidenceReferee(runs, project, coverage) {
  const sentOnMain = (check) =>
    runs.filter((run) => run.check === check && run.shape !== 'branch' && run.parts.some((part) => part.sent));

  /** The run that is beyond doubt the newest: it was of the head, and no other report overlapped it or came after. */
  function undisputed(history, before) {
    const [last, ...others] = history.toSorted((a, b) => firstSentAt(b) - firstSentAt(a));
    const endedBefore = (run, time) => run.parts.every((part) => !part.sent || part.endedAt < time);
    const isAlone = last && others.every((run) => endedBefore(run, firstSentAt(last)));
    return isAlone && isComplete(last) && !last.wasOvertaken && endedBefore(last, before) ? last : undefined;
  }

  /** Without ancestry, the order of commits is that of their times, and the votes can be counted too. */
  function checkVotes(history, debt, recounted) {
    // A matrix run is unfinished again while a further job sends its pages, and a late vote behind it is then dropped.
    const mayReopen = ({ shape, parts }) => shape === 'matrix' && parts.length > 2;
    const isSure = (run, index) =>
      isComplete(run) && history[index + 1]?.commit !== run.commit && !history.slice(0, index).some(mayReopen);
    const isSpecial = runs.some(({ failures }) => has(failures, { ...debt, name: 'flaky' }));
    const isDisputed = runs.some(
      (run) => run.shape === 'branch' && !has(run.failures, { ...debt, ...debt.failures[0] }),
    );
    // After a merge or nothing-to-fix, runs from before it are rightly not counted.
    if (isSpecial || isDisputed || debt.flakes || recounted.has(firstNameOf(debt.file))) return;
    const agrees = (run) => has(run.failures, { ...debt, ...debt.failures[0] });
    const streak = history.findIndex((run, at) => !(isSure(run, at) && agrees(run)));
    const due = Math.min(project.confirmCount, streak < 0 ? history.length : streak);
    assert(debt.votes.length >= due, `a vote for ${debt.file} was lost`);
  }

  return {
    /** No new failure is excused. `tip` is the head of the default branch when the branch asked. */
    onVerdict(run, { askedAt, tip, isQueueEmpty }, { preExisting = [] }) {
      const history = sentOnMain(run.check);
      // A large run is acknowledged before it is applied.
      const newest = isQueueEmpty ? undisputed(history, askedAt) : undefined;
      const isBaseKnown = history.some(
        (other) =>
          other.commit === run.commit &&
          isComplete(other) &&
          other.parts.every((part) => part.acknowledgedAt < askedAt),
      );
      for (const failure of run.failures) {
        const commits = new Set(history.filter((other) => has(other.failures, failure)).map((other) => other.commit));
        // Where a force-push has removed the newest run, the earlier ones that remain are all that is known.
        const standsIn = (commit) => commit === tip || (!isOn(tip, newest.commit) && isOn(tip, commit));
        const hasItNow = newest ? has(newest.failures, failure) || [...commits].some(standsIn) : commits.size > 0;
        if (hasItNow || commits.has(run.commit) || (!isBaseKnown && commits.size > 1)) continue;
        if (commits.size > 0) coverage.add('old failure brought back');
        assert(!has(preExisting, failure), `${label(failure)} was excused, though ${run.name} brought it in`);
      }
    },

    /** The ledger agrees with the newest report. `closing` is that report, where ancestry decides which it is. */
    checkFinalEvidence(files, recounted, closing) {
      for (const check of closing ? [closing.check] : new Set(runs.map((run) => run.check))) {
        const history = runs.filter((run) => run.check === check && run.shape !== 'branch').reverse();
        const newest = closing ?? history[0];
        const isSure = closing || (newest && isComplete(newest) && history[1]?.commit !== newest.commit);
        if (!isSure || project.timing.pruneAfter < 86_400_000) continue;
        coverage.add(closing ? 'final evidence by ancestry' : 'final evidence');
        const states = files.flatMap(({ path: file, checks }) =>
          checks.filter((state) => state.check === check).map(({ debt, flakes }) => ({ file, flakes, ...debt })),
        );
        const flaky = states.flatMap(({ file, flakes = [] }) => flakes.map(({ failure }) => ({ file, ...failure })));
        const listed = states.flatMap(({ file, failures = [] }) => failures.map((failure) => ({ file, ...failure })));
        const steady = (failures) => failures.filter((failure) => !has(flaky, failure)).map(label);
        assert.deepEqual(steady(listed).sort(), steady(newest.failures).sort(), `the newest ${check} report was lost`);
        for (const debt of closing ? [] : states.filter(({ votes }) => votes)) checkVotes(history, debt, recounted);
      }
    },
  };
}
