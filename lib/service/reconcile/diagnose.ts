import { DAY_MS } from '../../core/capacity/capacity.ts';
import { type Finding, finding } from '../../protocol/answers.ts';
import type { Project } from '../../protocol/settings.ts';
import { messageOf } from '../../util/errors.ts';
import { span } from '../../util/text.ts';
import type { Service } from '../context.ts';
import { skipReason } from '../ingest/triage.ts';
import type { Probe } from '../ports.ts';
import { overview } from '../view/overview.ts';
import { silentChecks } from './silent-checks.ts';

const PASSES_THAT_MAY_BE_MISSED = 3;
const QUIET_DAYS = 7;

/** The service's side of `master-debt doctor`. */
export async function diagnose(service: Service, project: Project, probes: Probe[]): Promise<Finding[]> {
  const { reconciledAt, reportedAt, trouble, paused } = await overview(service, project, { keepBytes: 0 });
  const ageOf = (time: string | undefined) => (time ? service.now() - Date.parse(time) : Number.POSITIVE_INFINITY);
  const ago = (time: string | undefined) => (time ? `${span(ageOf(time))} ago` : 'never');
  const probed = await Promise.all(
    probes.map((probe) =>
      probe(project).catch((error) => [finding('outside service', false, messageOf(error), "See the service's log.")]),
    ),
  );
  return [
    finding(
      'enabled',
      project.enabled,
      project.enabled ? `Yes, in ${project.mode} mode.` : 'No report is accepted.',
      'Set "enabled": true in the settings, then deploy or restart.',
    ),
    finding(
      'runner',
      !skipReason(project),
      skipReason(project) ?? project.runner?.type ?? 'None is needed in watch mode.',
      `Give ${project.name} a "runner", or set its "mode" to "watch".`,
    ),
    finding('starts', !trouble && !paused, trouble ?? (paused ? 'Paused.' : 'Allowed.'), 'Run `master-debt resume`.'),
    finding(
      'reconcile pass',
      ageOf(reconciledAt) < PASSES_THAT_MAY_BE_MISSED * project.timing.reconcileEvery + 60_000,
      `Last ran: ${ago(reconciledAt)}.`,
      `A new service runs one within ${span(project.timing.reconcileEvery)}. After that, read the reconcile function's log.`,
    ),
    finding(
      'default branch',
      ageOf(reportedAt) < QUIET_DAYS * DAY_MS,
      `Last reported: ${ago(reportedAt)}.`,
      `Run \`master-debt report\` in CI on ${project.defaultBranch}, also when its checks pass.`,
    ),
    ...(await silentChecks(service, project)),
    ...probed.flat(),
  ];
}
