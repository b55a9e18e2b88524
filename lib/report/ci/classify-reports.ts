import type { Failure } from '../../protocol/failure.ts';
import { messageOf } from '../../util/errors.ts';
import { HttpError } from '../../util/retry.ts';
import type { Finding } from '../read.ts';
import type { CheckReport } from './checks.ts';
import { Delivery, type FileNews, isOutage, type Run, type Verdict } from './delivery.ts';
import { hiddenBreak } from './gaps.ts';

export interface ClassifyOptions {
  dryRun?: boolean;
  failOn?: 'new' | 'any';
  baseline?: string;
}

/** What became of a job's reports. Each failure is in exactly one list. */
export interface Outcome extends Verdict {
  unclassified: Failure[];
  unattributed: Finding[];
  files: Map<string, FileNews>;
  /** Why runs that show only old debt have broken all the same. */
  broken: string[];
  sent: boolean;
  warnings: string[];
}

/** Sends the reports, and finds out whose each failure is: from the service, or else from the baseline. */
export async function classifyReports(
  reports: CheckReport[],
  run: Run,
  options: ClassifyOptions,
  env: NodeJS.ProcessEnv,
  tracked: readonly string[] = [],
): Promise<Outcome> {
  const delivery = new Delivery(run, env);
  const verdicts = new Map<CheckReport, Verdict>();
  const warnings: string[] = [];
  let sent = !options.dryRun;
  try {
    for (const report of sent ? reports : []) {
      if (run.branch) verdicts.set(report, await delivery.sendFromBranch(report));
      else {
        // It asks first, since its own report would make every failure a known one.
        if (options.failOn === 'new' && report.failures.length) verdicts.set(report, await delivery.classify(report));
        await delivery.sendFromDefault(report);
      }
    }
  } catch (error) {
    if (!isOutage(error) && !(error instanceof HttpError && options.baseline)) throw error;
    sent = false;
    warnings.push(`Not reported. ${messageOf(error)}`);
  }

  const unjudged = () => reports.filter((report) => report.failures.length && !verdicts.has(report));
  if (options.baseline && !sent && unjudged().length) {
    const { classifyByBaseline } = await import('./baseline.ts');
    try {
      for (const report of unjudged()) verdicts.set(report, await classifyByBaseline(options.baseline, report));
    } catch (error) {
      warnings.push(messageOf(error));
    }
  }
  return {
    new: [...verdicts.values()].flatMap((verdict) => verdict.new),
    preExisting: [...verdicts.values()].flatMap((verdict) => verdict.preExisting),
    unclassified: unjudged().flatMap((report) => report.failures),
    unattributed: reports.flatMap((report) => report.unattributed),
    broken: [...verdicts].flatMap(
      ([report, { new: own, gaps }]) => (gaps && !own.length && hiddenBreak(report, gaps, tracked)) || [],
    ),
    files: delivery.files,
    sent,
    warnings,
  };
}
