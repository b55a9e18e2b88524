import { entriesFor } from '../core/capacity/capacity.ts';
import { type DebtFile, needsAPerson } from '../core/debt/file.ts';
import type { Project } from '../protocol/settings.ts';
import { enter } from './capacity.ts';
import type { Service } from './context.ts';
import { hint, publish } from './publish.ts';
import type { Commit } from './save-decision.ts';

const owesForge = (file: DebtFile | undefined) =>
  Boolean(file?.claim?.fix?.owesPutBack || file?.claim?.fix?.owesComment);

/** Does what written rows call for: settles the books, then sends events and hints. Returns whether a hold was freed. */
export async function runEffects(service: Service, project: Project, commits: Commit[]): Promise<boolean> {
  const written = commits.filter((commit) => commit.changed);
  if (written.length === 0) return false;

  const entries = written.map(({ before, row }) => entriesFor(before, row.value));
  const release = entries.flatMap((entry) => entry.release);
  await enter(service, project, { add: entries.flatMap((entry) => entry.add), release });
  for (const [, costUsd] of release) if (costUsd > 0) service.log.count('SpentUsd', costUsd);

  for (const { before, row, changes } of written) {
    const file = row.value;
    if (!file) continue;
    if (changes.some((change) => needsAPerson(change.to))) service.log.count('NeedsPerson');
    const retryAt = file.claim?.notBefore;
    if (retryAt && retryAt !== before?.claim?.notBefore) {
      await hint(service, { type: 'advance', project: project.name }, Math.max(0, retryAt - service.now()));
    }
    if (owesForge(file) && !owesForge(before))
      await hint(service, { type: 'tend', project: project.name, file: file.file });
  }
  await publish(service, project, written);
  return release.length > 0;
}
