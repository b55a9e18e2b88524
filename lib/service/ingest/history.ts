// The default branch's runs of one check, in their order.
import { ANCESTORS_KEPT, timeOf } from '../../core/evidence/ancestry.ts';
import type { Receipt } from '../../core/evidence/receipts.ts';
import type { RunRef } from '../../core/evidence/records.ts';
import { compareOrder, type Order, type Part } from '../../core/evidence/run.ts';
import type { Commit } from '../../protocol/requests.ts';
import type { Service } from '../context.ts';
import type { Stream } from '../ledger.ts';

/** How many runs are read at a time: the newest, and those on each side of an older commit. */
const RUNS_READ = 50;
/** Later than any commit's time. */
export const LATEST = 10 ** 14;

type Check = Pick<Stream, 'project' | 'check'>;

export const newestRuns = ({ ledger }: Service, { project, check }: Check): Promise<RunRef[]> =>
  ledger.history(project, check, LATEST, RUNS_READ);

/** The newest runs and, where `commit` may be older than those, the runs of its day. Newest first. */
export async function runsReaching(service: Service, stream: Check, commit: Commit | undefined): Promise<RunRef[]> {
  const newest = await newestRuns(service, stream);
  if (!commit || newest.length < RUNS_READ || newest.some(({ sha }) => sha === commit.sha)) return newest;
  const { project, check } = stream;
  const sides = await Promise.all([
    service.ledger.history(project, check, commit.time, RUNS_READ),
    service.ledger.historyAfter(project, check, commit.time, RUNS_READ),
  ]);
  const all = [...newest, ...sides.flat()].sort((a, b) => compareOrder(b, a));
  return all.filter((ref, index) => index === 0 || compareOrder(ref, all[index - 1] ?? ref) !== 0);
}

export function refOf({ run, time, at }: Order, commit: Commit | undefined): RunRef {
  const committedAt = commit && commit.time > at / 1000 ? commit.time : undefined;
  return { run, time, at, sha: commit?.sha, ancestors: commit?.ancestors?.slice(0, ANCESTORS_KEPT), committedAt };
}

/** Stores a default-branch report, in its place among the others. */
export async function addInOrder(
  service: Service,
  stream: Stream,
  arrival: Omit<Part, 'time' | 'at'>,
): Promise<Receipt> {
  const { commit, tip, shard, page } = arrival.report;
  const history = await newestRuns(service, stream);
  const at = service.now();
  const part = { ...arrival, time: timeOf(commit, history, at, tip), at };
  const receipt = await service.ledger.addPart(stream, part);
  // The run is judged when its last part is in. Runs that report before then have to find it.
  if ((shard || page) && !history.some(({ run }) => run === part.run)) {
    await service.ledger.addToHistory(stream.project, stream.check, refOf(part, commit));
  }
  return receipt;
}
