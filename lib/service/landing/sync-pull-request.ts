import type { DebtFile, OpenFix } from '../../core/debt/file.ts';
import { isLanding } from '../../core/debt/status.ts';
import { withFix, withFixState, withoutMootFix } from '../../core/task/landing.ts';
import { isSettled, isStale } from '../../core/task/upkeep.ts';
import type { Project } from '../../protocol/settings.ts';
import { momentOf, type Service } from '../context.ts';
import type { Fix, Forge } from '../ports.ts';
import { type Decide, named } from '../save-decision.ts';
import { change } from '../schedule/schedule.ts';

const forForge = ({ branch, heads, since }: OpenFix): Fix => ({ branch, heads, since });

/** The fix that the forge still has to be asked or told about. A running job has its branch to itself. */
const openFixOf = ({ claim, job }: DebtFile) => (job || claim?.fix?.retired ? undefined : claim?.fix);

const hasMootStray = ({ strayBranch, status, job }: DebtFile) =>
  strayBranch !== undefined && status === 'resolved' && !job;

export const needsTending = (file: DebtFile): boolean =>
  openFixOf(file) !== undefined || hasMootStray(file) || file.retiring.length > 0;

/** Brings a file and its pull request in line with each other. Each step is recorded after it is done, and may repeat. */
export async function syncPullRequest(
  service: Service,
  project: Project,
  forge: Forge,
  start: DebtFile,
): Promise<void> {
  let file = start;
  const update = async (decide: Decide) => {
    if (decide(file, momentOf(service, project)) === file) return;
    file = (await change(service, project, named(file.file), decide)).row.value ?? file;
  };
  const markDone = (fix: OpenFix, done: Partial<OpenFix>) =>
    update((latest) => {
      const same = latest.claim?.fix?.branch === fix.branch && latest.claim.fix.since === fix.since;
      return same ? withFix(latest, done) : latest;
    });

  const seen = openFixOf(file);
  // A handed-back fix is a person's, and is only looked at when it would be cleared away.
  const watched = file.claim && (isLanding(file.claim) || isStale(file, momentOf(service, project)));
  if (seen && watched && !seen.closed) {
    const state = await forge.inspect(forForge(seen));
    await update((latest, moment) => withFixState(latest, seen, state, moment));
  }
  await update((latest, moment) => {
    const over = isSettled(latest, moment) || (latest.claim?.fix?.closed && isStale(latest, moment));
    return over && (openFixOf(latest) || hasMootStray(latest)) ? withoutMootFix(latest, moment.now) : latest;
  });

  const fix = file.job ? undefined : file.claim?.fix;
  if (fix?.owesComment) {
    await forge.comment(forForge(fix), fix.owesComment);
    await markDone(fix, { owesComment: undefined });
  }
  if (
    fix?.owesPutBack &&
    file.status === 'ready' &&
    project.enabled &&
    !fix.retired &&
    (await forge.putBack(forForge(fix)))
  ) {
    await markDone(fix, { owesPutBack: false });
  }
  for (const { fix: old, reason, dueAt } of file.retiring) {
    if (service.now() < dueAt) continue;
    await forge.retire(forForge(old), reason);
    await update((latest) => ({
      ...latest,
      retiring: latest.retiring.filter((entry) => entry.fix.branch !== old.branch),
    }));
  }
}
