import type { Failure } from '../../protocol/failure.ts';
import type { Rename } from '../../protocol/requests.ts';
import { messageOf } from '../../util/errors.ts';
import { HttpError } from '../../util/retry.ts';
import type { Finding } from '../read.ts';
import type { CheckReport } from './checks.ts';
import { Delivery, type FileNews, isOutage, type Run, type Verdict } from './delivery.ts';
import { hiddenBreak } from './gaps.ts';
import { tipOf } from './position.ts';
import { renamesIn, withRenames } from './renames.ts';

export interface ClassifyOptions {
  dryRun?: boolean;
  failOn?: 'new' | 'any';
  baseline?: string;
}

/** What a job has tested, and where. */
export interface Checkout {
  run: Run;
  repository: string;
  tracked: readonly string[];
  env: NodeJS.ProcessEnv;
}

/** What became of a job's reports. Each failure is in exactly one list. */
export interface Outcome extends Verdict {
  flaky: Failure[];
  unclassified: Failure[];
  unattributed: Finding[];
  files: Map<string, FileNews>;
  /** Why the job fails although it lists only pre-existing failures, as when a test file did not run. */
  broken: string[];
  sent: boolean;
  isQueued: boolean;
  warnings: string[];
}

type Judge = (report: CheckReport) => Promise<Verdict>;

/** Sends the reports, and finds out whose each failure is: from the service, or else from the baseline. */
export async function classifyReports(
  reports: CheckReport[],
  { run, repository, tracked, env }: Checkout,
  options: ClassifyOptions,
): Promise<Outcome> {
  const delivery = new Delivery(run, env, () => tipOf(repository, run.defaultBranch));
  const verdicts = new Map<CheckReport, Verdict>();
  let found: Promise<Rename[]> | undefined;
  const renames = () => (found ??= renamesIn(repository, run, tracked));
  const judge = async (report: CheckReport, ask: Judge, askFirst = ask) => {
    const verdict = await askFirst(report);
    verdicts.set(report, verdict.new.length ? await withRenames(verdict, report, await renames(), ask) : verdict);
  };
  const classify: Judge = (report) => delivery.classify(report);
  const warnings: string[] = [];
  let sent = !options.dryRun;
  try {
    for (const report of sent ? reports : []) {
      if (run.branch) await judge(report, classify, (own) => delivery.sendFromBranch(own));
      else {
        // It asks first, since its own report would make every failure a known one.
        if (options.failOn === 'new' && report.failures.length) await judge(report, classify);
        await delivery.sendFromDefault(report, await renames());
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
    const { baseline } = options;
    try {
      for (const report of unjudged()) await judge(report, (own) => classifyByBaseline(baseline, own));
    } catch (error) {
      warnings.push(messageOf(error));
    }
  }
  return {
    new: [...verdicts.values()].flatMap((verdict) => verdict.new),
    preExisting: [...verdicts.values()].flatMap((verdict) => verdict.preExisting),
    flaky: [...verdicts.values()].flatMap((verdict) => verdict.flaky ?? []),
    unclassified: unjudged().flatMap((report) => report.failures),
    unattributed: reports.flatMap((report) => report.unattributed),
    broken: [...verdicts].flatMap(
      ([report, { new: own, gaps }]) => (gaps && !own.length && hiddenBreak(report, gaps, tracked)) || [],
    ),
    files: delivery.files,
    sent,
    isQueued: delivery.isQueued,
    warnings,
  };
}
