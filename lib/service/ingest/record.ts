import type { Debt } from '../../core/debt/debt.ts';
import type { Refusal } from '../../core/decision.ts';
import { callsForJudging, type Size, sizeOf, whyFull } from '../../core/evidence/receipts.ts';
import type { Report } from '../../protocol/requests.ts';
import type { Project } from '../../protocol/settings.ts';
import type { Service } from '../context.ts';
import type { Row } from '../ledger.ts';
import { passOn } from '../schedule/follow-up.ts';
import { moveQueue } from '../schedule/schedule.ts';
import type { Known } from './classify.ts';
import { addInOrder } from './history.ts';
import { type Ingestion, ingestPiece } from './ingest-run.ts';
import { expectMore, stopExpecting, underMarker } from './markers.ts';
import { PIECE } from './pieces.ts';
import { enqueue } from './queued-runs.ts';

export interface Delivery {
  report: Report;
  run: string;
  owner?: string;
}

export interface Recorded {
  /** The rows of the run's files, unless they may have moved on since they were read. */
  rows?: Row<Debt>[];
  queued?: true;
}

const isSmall = ({ failures, bytes }: Size): boolean => failures <= PIECE.files && bytes <= PIECE.bytes;

/** Takes in a run's first piece, which is nearly always all of it, and leaves any others to the queue. */
async function ingestNow(service: Service, project: Project, ingestion: Ingestion): Promise<Recorded> {
  const { saved, next, overdueAt } = await ingestPiece(service, project, ingestion);
  if (overdueAt) await expectMore(service, ingestion, overdueAt);
  const { movesQueue, movedFiles } = await passOn(service, project, saved);
  if (next) await enqueue(service, project, ingestion, { cursor: next, movesQueue });
  else if (movesQueue) await moveQueue(service, project);
  return { rows: movedFiles ? undefined : saved.map(({ row }) => row), queued: next && true };
}

/** Stores one request of a run, and applies the run if that request completes it. */
export async function record(
  service: Service,
  project: Project,
  delivery: Delivery,
  known?: Known,
): Promise<Recorded | Refusal> {
  const { ledger } = service;
  const { report, run } = delivery;
  const stream = { project: project.name, check: report.check, onBranch: report.branch !== undefined };
  const name = { stream, run };
  const before = await ledger.receiptsOf(stream, run);
  const refused = whyFull(sizeOf(before));
  // A branch needs its verdict more than its votes, and a large one has none.
  if (stream.onBranch && (refused || !isSmall(sizeOf(before)))) return {};
  if (refused) return { refused };

  const own = await (stream.onBranch
    ? ledger.addPart(stream, { ...delivery, time: 0, at: service.now() })
    : addInOrder(service, stream, delivery));
  // Of two that race to be last, at least one has to see the other.
  const after = own.shards * own.pages > 1 ? await ledger.receiptsOf(stream, run) : [...before, own];
  if (!callsForJudging(own, before, after)) {
    await expectMore(service, name, service.now() + project.timing.orphanAfter);
    return {};
  }
  if (!isSmall(sizeOf(after))) {
    if (stream.onBranch) return {};
    await enqueue(service, project, name);
    return { queued: true };
  }
  return underMarker(service, project, name, async (beforeWrite) => {
    if (after.length > 1) await stopExpecting(service, name, beforeWrite);
    return ingestNow(service, project, { ...name, known, beforeWrite });
  });
}
