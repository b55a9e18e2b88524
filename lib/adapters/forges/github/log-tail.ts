import { withoutColour } from '../../../util/text.ts';
import type { Check } from './checks.ts';
import type { Repository } from './client.ts';

const MAX_LOGS = 3;
const MAX_CHARACTERS = 6000;
const ERROR_MARK = '##[error]';

/** A job's log goes on with clean-up steps after the failure, and can be huge: this keeps what leads to its last error. */
async function upToLastError({ body }: Response): Promise<string> {
  const windowLength = 8 * MAX_CHARACTERS;
  let window = '';
  let found: string | undefined;
  for await (const chunk of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    window = window.slice(-windowLength) + chunk;
    const mark = window.lastIndexOf(ERROR_MARK);
    if (mark >= 0 && (found === undefined || mark >= window.length - chunk.length - 1000))
      found = window.slice(0, mark) + window.slice(mark).split('\n', 1)[0];
  }
  return withoutColour(found ?? window).replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z /gm, '');
}

async function logOf({ client, name }: Repository, { actions, summary = '' }: Check): Promise<string> {
  if (!actions) return summary;
  // Logs expire. The drop matters more than its log.
  return client.read(`/repos/${name}/actions/jobs/${actions.job}/logs`, upToLastError).catch(() => summary);
}

/** The ends of the logs of the checks that failed first: later ones often only echo them. */
export async function logTails(repository: Repository, failures: Check[]): Promise<string> {
  const first = failures.slice(0, MAX_LOGS);
  const tails = first.map(async (check) => {
    const log = await logOf(repository, check);
    return `${check.name}:\n${log.trimEnd().slice(-Math.floor(MAX_CHARACTERS / first.length))}`;
  });
  return (await Promise.all(tails)).join('\n\n');
}
