import pMap from 'p-map';
import type { Diagnosis, Finding } from '../../protocol/answers.ts';
import { printable } from '../../tracker/words.ts';
import { type Connection, callApi } from '../../util/api-client.ts';
import { groupBy } from '../../util/lists.ts';
import { count, plural, someOf } from '../../util/text.ts';
import { indented, paint } from '../terminal.ts';
import { CALLS_AT_ONCE } from './service.ts';

/** A check that cannot be made from this machine is skipped, which is not a failure. */
export type Result = Finding & { skipped?: true };

type OfProject = Finding & { project: string };

/** Projects that pass a check share one line, and so do those with the same fault. */
function merged(findings: OfProject[]): Finding[] {
  const isFine = ({ ok, warning }: Finding) => ok && !warning;
  return [...groupBy(findings, ({ check }) => check).values()].flatMap((ofCheck) =>
    [...groupBy(ofCheck, (each) => isFine(each) || each.detail).values()].map((alike) => {
      const { project: _, ...first } = alike[0] as OfProject;
      const names = alike.map(({ project }) => project);
      const detail = isFine(first)
        ? `Fine in ${plural(names.length, 'project')}.`
        : `${someOf(names, 5)}: ${first.detail}`;
      return { ...first, detail };
    }),
  );
}

/** What the service says of its side of the set-up, for at least one project. */
export async function diagnoseProjects(connection: Connection, names: (string | undefined)[]): Promise<Diagnosis> {
  const ask = (project?: string) => callApi<Diagnosis>({ ...connection, project }, '/doctor');
  const all = await pMap(names, ask, { concurrency: CALLS_AT_ONCE });
  const first = all[0] as Diagnosis;
  if (all.length === 1) return first;
  const findings = all.flatMap((each, index) => each.findings.map((one) => ({ ...one, project: names[index] ?? '' })));
  return { role: first.role, findings: merged(findings) };
}

function markOf({ ok, warning, skipped }: Result): string {
  if (skipped) return paint('dim', '–');
  if (warning) return paint('yellow', '!');
  return ok ? paint('green', '✓') : paint('red', '✗');
}

export function findingsText(findings: Result[]): string {
  const width = Math.max(...findings.map(({ check }) => check.length)) + 2;
  const lines = findings.map((finding) => {
    const { check, detail, remedy } = finding;
    const text = printable(detail) + (remedy ? `\n${paint('yellow', `→ ${printable(remedy)}`)}` : '');
    return `${markOf(finding)} ${printable(check).padEnd(width)}${indented(text, width + 2).trimStart()}`;
  });
  const faults = findings.filter(({ ok }) => !ok).length;
  const warnings = findings.filter(({ warning }) => warning).length;
  const verdict = faults ? `${plural(faults, 'check')} failed.` : 'No check failed.';
  return `${lines.join('\n')}\n\n${verdict}${warnings ? ` ${count(warnings)} gave a warning.` : ''}`;
}
