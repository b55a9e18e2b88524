import type { Status } from '../../protocol/answers.ts';
import { headlineOf } from '../../protocol/headline.ts';
import { sum } from '../../util/lists.ts';
import { clip, plural } from '../../util/text.ts';
import type { Finding } from '../read.ts';
import type { CheckReport } from './checks.ts';
import type { Outcome } from './classify-reports.ts';
import type { FileNews, Run } from './delivery.ts';

export interface Section {
  title: string;
  /** Whether these fail the job. */
  yours: boolean;
  rows: { finding: Finding; place: string; what: string; news?: string }[];
  more: number;
}

export interface Summary {
  headline: string;
  sections: Section[];
  notes: string[];
}

const MAX_ROWS = 20;

const FLAKY_NOTE =
  'A flaky test may pass if the job is run again. It fails `--fail-on new` unless `--allow-flaky` is given.';

const BEING_DONE: Record<Status, string> = {
  watching: 'being watched',
  queued: 'queued for a fixer',
  'awaiting-approval': 'a fix awaits approval',
  dismissed: 'a fix was turned down',
  muted: 'muted',
  fixing: 'being fixed',
  'needs-decision': 'a fix waits for a decision',
  ready: 'a fix is ready to merge',
  resolved: 'fixed since: update your branch',
  stalled: 'its fixer stalled',
  'gave-up': 'needs a person',
  'handed-back': 'needs a person',
};

const newsOf = ({ status, firstSeen, pullRequest }: FileNews): string =>
  [firstSeen && `since ${firstSeen.slice(0, 10)}`, BEING_DONE[status], pullRequest].filter(Boolean).join(', ');

export function summarise(reports: CheckReport[], run: Run, outcome: Outcome): Summary {
  const section = (title: string, findings: Finding[], { yours = true, withNews = false } = {}): Section => ({
    title: `${title} (${findings.length})`,
    yours,
    rows: findings.slice(0, MAX_ROWS).map((finding) => {
      const news = withNews ? outcome.files.get(finding.file ?? '') : undefined;
      return {
        finding,
        place: finding.file ? [finding.file, finding.line].filter(Boolean).join(':') : '',
        what: clip([finding.name, headlineOf(finding.message)].filter(Boolean).join(': ').replace(/\s+/g, ' '), 200),
        news: news && newsOf(news),
      };
    }),
    more: Math.max(findings.length - MAX_ROWS, 0),
  });
  const count = sum(reports, ({ failures, unattributed }) => failures.length + unattributed.length);
  const checks = reports.map(({ check }) => check).join(', ');
  const red = reports.some(({ unexplained }) => unexplained);
  const where = run.branch ? `branch ${run.branch}` : 'the default branch';
  return {
    headline: `${count ? plural(count, 'failure') : red ? 'Red with no file to blame' : 'No failures'} in ${checks}, on ${where}${outcome.sent ? '' : ' (not sent)'}`,
    sections: [
      section(run.branch ? 'Yours' : 'New', outcome.new),
      section(run.branch ? 'Not classified' : 'Failing', outcome.unclassified, { withNews: true }),
      section('Unattributed, as no one tracked file fits', outcome.unattributed),
      section('Flaky on the default branch', outcome.flaky, { yours: false }),
      section('Pre-existing', outcome.preExisting, { yours: false, withNews: true }),
    ].filter(({ rows }) => rows.length),
    notes: [
      ...new Set(reports.flatMap(({ partial }) => (partial ? [`The report is partial: ${partial}.`] : []))),
      ...(outcome.flaky.length ? [FLAKY_NOTE] : []),
      ...(outcome.isQueued ? ['The run is large. The service has stored it, and is still applying it.'] : []),
      ...outcome.broken.map((reason) => `Old debt does not account for this run: ${reason}.`),
    ],
  };
}

export function asText({ headline, sections, notes }: Summary): string {
  const blocks = sections.map(({ title, rows, more }) =>
    [
      title,
      ...rows.map(({ place, what, news }) => `  - ${[place, what, news && `(${news})`].filter(Boolean).join('  ')}`),
      ...(more ? [`  and ${more} more`] : []),
    ].join('\n'),
  );
  // CI runners take "##[" anywhere in a line for a command.
  return [headline, ...blocks, ...notes].join('\n\n').replaceAll('##[', '## [');
}
