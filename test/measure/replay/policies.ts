import { DAY_MS } from '../../../lib/core/capacity/capacity.ts';
import { checksOf } from '../../../lib/report/ci/checks.ts';
import { listsOf } from '../../../lib/report/ci/contents.ts';
import { pagesOf } from '../../../lib/report/ci/pages.ts';
import { quickStory } from '../../support/story.ts';

const MINUTE_MS = 60_000;

/** The run as it would have been with the fixes so far. */
const readingAfterFixes = ({ reading }, index, fixers) => ({
  ...reading,
  failures: reading.failures.filter(({ file }) => !fixers.isRepaired(file, index)),
});

/** A policy that starts a fixer for each group that it makes of a run's red files. */
const simplePolicy = (groupsOf) => (runs, fixers) => {
  for (const [index, run] of runs.entries()) {
    const red = new Set(readingAfterFixes(run, index, fixers).failures.map(({ file }) => file));
    for (const files of groupsOf([...red])) fixers.start(files, index, run.at);
  }
};

async function masterDebt(runs, fixers) {
  const merged = async () => ({ state: 'merged', commitTime: Math.floor(s.service.now() / 1000) });
  const s = quickStory({ name: 'replay', startAt: runs[0].at, forge: { inspect: merged, retire: async () => {} } });
  const timeUntil = (at) => Math.max(1, at - s.service.now());

  let finished = 0;
  async function runFixers(index) {
    while (finished < s.runs.length) {
      const { files } = await s.take(++finished);
      const repairs = fixers.start(files, index, s.service.now());
      await s.finish(finished, { outcome: repairs.length > 0 ? 'fixed' : 'nothing-to-fix', repairs, costUsd: 1 });
    }
    s.trackers.length = 0;
  }

  for (const [index, run] of runs.entries()) {
    await s.wait(`${timeUntil(run.at)}ms`);
    const commit = { sha: run.sha, time: Math.floor(runs.find(({ sha }) => sha === run.sha).at / 1000) };
    const [report] = checksOf([readingAfterFixes(run, index, fixers)], { check: 'tests', root: '' });
    for (const { failures, ...page } of pagesOf(listsOf(report, {})))
      await s.report(failures, { ...page, run: `${index}`, commit, partial: report.partial !== undefined });
    await runFixers(index);

    const nextRunAt = runs[index + 1]?.at ?? run.at + DAY_MS;
    for (let at = run.at + 5 * MINUTE_MS; at < nextRunAt; at += DAY_MS) {
      await s.pass(`${timeUntil(at)}ms`);
      await runFixers(index);
    }
  }
}

export const POLICIES = {
  'An agent on every red run': simplePolicy((files) => (files.length > 0 ? [files] : [])),
  'An agent per newly failing file': simplePolicy((files) => files.map((file) => [file])),
  'master-debt': masterDebt,
};
