import pMap from 'p-map';
import { withCheckState } from '../../core/debt/check-states.ts';
import { fileKey } from '../../core/debt/debt.ts';
import { checkStateOf } from '../../core/evidence/evidence.ts';
import { observeFlakyJob } from '../../core/evidence/observe-branch.ts';
import type { Member } from '../../core/task/members.ts';
import type { Project } from '../../protocol/settings.ts';
import { type Service, WRITES_AT_ONCE } from '../context.ts';
import { saveDebt } from '../save-debt.ts';
import { followUp } from '../schedule/follow-up.ts';

/** Adds to the evidence that a job saw its files' failures come and go. If this is lost, they count as not reproduced. */
export async function noteFlakyJob(service: Service, project: Project, job: string, members: Member[]): Promise<void> {
  const note = async ({ debt: { path }, claim, check }: Member & { check: string }) => {
    const { row } = await service.ledger
      .evidence(project.name, check)
      .update(fileKey(path), (evidence) =>
        observeFlakyJob(evidence, job, claim.failures, { file: path, project, now: service.now() }),
      );
    const state = row.value && checkStateOf(check, row.value, project.confirmCount);
    return saveDebt(service, project, { row: row.key }, (debt, moment) =>
      state ? withCheckState(debt, state, moment) : debt,
    );
  };
  const checks = members.flatMap((member) => member.claim.covers.map(({ check }) => ({ ...member, check })));
  await followUp(service, project, await pMap(checks, note, { concurrency: WRITES_AT_ONCE }));
}
