import { InputError, messageOf } from '../../util/errors.ts';
import type { CheckReport } from './checks.ts';
import { type Checkout, classifyReports, type Outcome } from './classify-reports.ts';
import type { Run } from './delivery.ts';
import { withOwners } from './owners.ts';
import type { RunOptions } from './run.ts';
import { asText, summarise } from './summary.ts';

/** Sends a job's reports and prints the verdict. Returns false where that is against the job. */
export async function submit(found: CheckReport[], checkout: Checkout, options: RunOptions): Promise<boolean> {
  const { run, repository, env } = checkout;
  const reports = run.branch ? found : await withOwners(repository, found);
  const outcome = await classifyReports(reports, checkout, options);
  if (options.saveBaseline && run.branch) console.error('Only the default branch saves a baseline.');
  else if (options.saveBaseline) await (await import('./baseline.ts')).saveBaseline(options.saveBaseline, reports, run);
  await print(reports, run, outcome, options, env);
  return passes(reports, outcome, options);
}

async function print(reports: CheckReport[], run: Run, outcome: Outcome, { json }: RunOptions, env: NodeJS.ProcessEnv) {
  const summary = summarise(reports, run, outcome);
  const { files, warnings, preExisting, flaky, broken, sent } = outcome;
  for (const warning of warnings) console.error(`master-debt: warning: ${warning}`);
  if (json) {
    const failures = reports.flatMap((check) => [...check.failures, ...check.unattributed]);
    const checks = reports.map(({ check, partial, passed, skipped, passedOnRetry }) => ({
      check,
      partial,
      passed,
      skipped,
      passedOnRetry,
    }));
    console.log(
      JSON.stringify({
        failures,
        new: outcome.new,
        preExisting,
        flaky,
        broken,
        sent,
        files: [...files.values()],
        run,
        checks,
      }),
    );
  } else console.log(asText(summary));
  if (!env.GITHUB_ACTIONS) return;
  const { annotations, appendJobSummary } = await import('./github-output.ts');
  if (!json) for (const line of annotations(summary, warnings)) console.log(line);
  if (env.GITHUB_STEP_SUMMARY)
    await appendJobSummary(env.GITHUB_STEP_SUMMARY, summary, warnings).catch((error) =>
      console.error(`master-debt: warning: no job summary: ${messageOf(error)}`),
    );
}

function passes(reports: CheckReport[], outcome: Outcome, { failOn, allowFlaky }: RunOptions): boolean {
  if (!failOn) return true;
  if (outcome.new.length || outcome.unattributed.length || reports.some(({ unexplained }) => unexplained)) return false;
  if (outcome.broken.length || (outcome.flaky.length && !(allowFlaky && failOn === 'new'))) return false;
  if (failOn === 'any') return !outcome.preExisting.length && !outcome.unclassified.length;
  if (outcome.unclassified.length)
    throw new InputError('Cannot tell which failures are new: there is neither a service nor a --baseline to ask.');
  return true;
}
