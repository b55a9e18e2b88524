import type { Overview, Status } from '../protocol/answers.ts';
import type { JobResult } from '../protocol/requests.ts';
import { shellLine } from '../util/shell.ts';
import { clip, count, UNPRINTABLE, withoutColour } from '../util/text.ts';

export const STATUS_LABELS: Record<Status, string> = {
  'needs-decision': 'Needs a decision',
  'handed-back': 'Handed back',
  'gave-up': 'Gave up',
  stalled: 'Stalled',
  'awaiting-approval': 'Awaiting approval',
  fixing: 'Fixing',
  queued: 'Queued',
  ready: 'Ready to merge',
  watching: 'Watching',
  dismissed: 'Dismissed',
  muted: 'Muted',
  resolved: 'Resolved',
};

export const MODE_LABELS: Record<Overview['mode'], string> = {
  watch: 'Only watches',
  ask: 'Asks first',
  auto: 'Fixes unasked',
};

export const OUTCOME_LABELS: Record<JobResult['outcome'], string> = {
  fixed: 'pushed a fix',
  merged: 'merged the default branch in',
  unchanged: 'changed nothing',
  flaky: 'found the failure flaky',
  handback: 'handed the work back',
  'nothing-to-fix': 'found nothing to fix',
  covered: 'found that a waiting fix repairs it',
  blocked: 'found that the default branch fails the same way',
  superseded: 'was overtaken by a push',
  error: 'failed to run',
};

/** The ledger's history names statuses and outcomes as the API does. People read their labels. */
export function historyInWords(what: string): string {
  const [, status, outcome] = /^(?:Became ([a-z-]+)|The fixer reported ([a-z-]+))$/.exec(what) ?? [];
  if (status && Object.hasOwn(STATUS_LABELS, status)) return STATUS_LABELS[status as Status];
  if (outcome && Object.hasOwn(OUTCOME_LABELS, outcome))
    return `The fixer ${OUTCOME_LABELS[outcome as JobResult['outcome']]}`;
  return what;
}

/** Report text that is safe to show anywhere, with its lines kept. */
export const printable = (text: string): string =>
  withoutColour(text).replace(/\r\n?/g, '\n').replace(UNPRINTABLE, '\ufffd');

export const block = (text: string, length: number): string => printable(clip(text, length)).trimEnd();

export const line = (text: string, length: number): string => block(text, length).replace(/\s+/g, ' ').trimStart();

/** A command line that is safe to paste into a POSIX shell, whatever the file is called. */
export function commandLine(project: string, verb: string, file?: string): string {
  const operand = file === undefined ? [] : [file.startsWith('-') ? `./${file}` : file];
  return shellLine(['master-debt', verb, ...operand, '--project', project]);
}

export const notOnThisPage = (missing: number): string => (missing > 0 ? `Not on this page: ${count(missing)}.` : '');
