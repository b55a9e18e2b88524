import { DAY_MS } from '../../core/capacity/capacity.ts';
import { type Finding, warning } from '../../protocol/answers.ts';
import type { Project } from '../../protocol/settings.ts';
import { someOf, span } from '../../util/text.ts';
import type { Service } from '../context.ts';
import { byKey } from '../ledger.ts';

const CHECK = 'checks';

/** A nightly check may skip a weekend. After a month, one is taken to have been removed on purpose. */
const SILENT_AFTER_MS = 4 * DAY_MS;
const RETIRED_AFTER_MS = 30 * DAY_MS;

/** A check that stops reporting while the others go on looks just like one that passes. */
export async function silentChecks(service: Service, project: Project): Promise<Finding[]> {
  const newest = [...byKey(await service.ledger.newest(project.name).list())];
  const latest = newest.reduce((most, [, { at }]) => Math.max(most, at), 0);
  const silent = newest
    .filter(([, { at }]) => latest - at > SILENT_AFTER_MS && latest - at < RETIRED_AFTER_MS)
    .map(([check, { at }]) => `${check} (for ${span(service.now() - at)})`);
  if (!silent.length) return newest.length ? [{ check: CHECK, ok: true, detail: 'None has gone silent.' }] : [];
  return [
    warning(
      CHECK,
      `Silent while other checks report: ${someOf(silent, 10)}.`,
      'See that CI still runs each, and reports all its shards. For one that was renamed or removed, this ends after 30 days.',
    ),
  ];
}
