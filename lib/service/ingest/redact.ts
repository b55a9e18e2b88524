import type { Report } from '../../protocol/requests.ts';
import { redactFailure } from '../../util/secrets.ts';

/** The command line has done this already, but anyone with a token can post a report. */
export const redacted = (report: Report): Report => ({
  ...report,
  failures: report.failures.map(redactFailure),
  skipped: report.skipped.map(redactFailure),
  passedOnRetry: report.passedOnRetry?.map(redactFailure),
});
