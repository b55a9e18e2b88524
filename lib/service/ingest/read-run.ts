import { fileKey } from '../../core/debt/debt.ts';
import { withAllParts } from '../../core/evidence/receipts.ts';
import { type JudgedRun, judgeRun, type Part } from '../../core/evidence/run.ts';
import type { Project } from '../../protocol/settings.ts';
import type { Service } from '../context.ts';
import type { StoredRun } from '../ledger.ts';

export const judge = (service: Service, project: Project, parts: Part[]): JudgedRun | undefined =>
  judgeRun(parts, service.now(), project.timing.orphanAfter);

/** A default-branch run, to judge a branch by. Its last part may be in while it still waits in the queue. */
export async function openDefaultRun(
  service: Service,
  project: Project,
  check: string,
  run: string,
): Promise<StoredRun> {
  const { ledger } = service;
  const stream = { project: project.name, check, onBranch: false };
  const stored = await ledger.openRun(stream, run);
  if (judge(service, project, stored.parts)?.complete !== false) return stored;
  const receipts = await ledger.receiptsOf(stream, run);
  const isBehind = receipts.length > stored.parts.length && withAllParts(receipts).length > 0;
  return isBehind ? ledger.openRun(stream, run, { fresh: true }) : stored;
}

/** The run as far as it concerns `files`. It may seem to have passed any other. */
export const runAbout = async (service: Service, project: Project, stored: StoredRun, files: Iterable<string>) =>
  judge(service, project, await stored.read([...files].map(fileKey)));
