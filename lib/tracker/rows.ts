import type { FileView, Round, Status } from '../protocol/answers.ts';
import { checkOfPath, type Failure, type Kind } from '../protocol/failure.ts';
import type { Culprit, Proof } from '../protocol/requests.ts';
import { sum } from '../util/lists.ts';
import { type Action, actionsOf } from './actions.ts';
import type { Entry, Subject } from './entries.ts';
import { block, historyInWords, line, OUTCOME_LABELS, STATUS_LABELS } from './words.ts';

export interface Link {
  label: string;
  /** Missing where the service knows only a number or a branch, or an address that is not HTTP. */
  url?: string;
}

/** A task or a lone file, as the tracker shows it. Its text is cut to length and holds no control characters. */
export interface Row {
  project: string;
  subject: Subject;
  /** Its first file, its check's name or its branch. */
  title: string;
  /** The first of `files`. */
  file: string;
  files: string[];
  /** How much it adds to its section's total. */
  size: number;
  status: Status;
  label: string;
  reason: string;
  /** From CODEOWNERS. */
  owners: string[];
  /** Whoever first reported it, where the report said. */
  owner?: string;
  since: string;
  firstSeen: string;
  spentUsd: number;
  kinds: Kind[];
  failureCount: number;
  /** Of a resolved row, those that it had. */
  failures: Failure[];
  confirmCount: number;
  checks: FileView['checks'];
  culprit?: Culprit;
  proof?: Proof;
  /** Its fix has doubts, and a person can accept it or send it back. */
  toDecide: boolean;
  branch?: string;
  links: Link[];
  /** The most useful comes first. */
  actions: Action[];
  rounds: (Round & { number: number; label: string })[];
  history: FileView['history'];
  /** Its evidence, rounds and history were left out to keep the tracker small. */
  abridged: boolean;
}

const DEPTHS = {
  full: { failures: 50, name: 300, message: 1500, prose: 1000, entries: 30 },
  brief: { failures: 3, name: 120, message: 0, prose: 240, entries: 0 },
};
type Depth = (typeof DEPTHS)['full'];

const link = (label: string, address: string): Link =>
  /^https?:\/\/\S{1,2000}$/i.test(address) ? { label, url: address } : { label };

function linksOf({ branch, pullRequest, runUrl }: FileView): Link[] {
  const number = /(?:^|\/pull\/)(\d{1,12})$/.exec(pullRequest ?? '')?.[1];
  return [
    ...(pullRequest ? [link(number ? `Pull request #${number}` : 'Pull request', pullRequest)] : []),
    ...(runUrl ? [link('Fixer run', runUrl)] : []),
    ...(branch ? [{ label: `Branch ${line(branch, 300)}` }] : []),
  ];
}

function labelOf({ overview: { confirmCount }, subject, files: [{ status, merged, seen }] }: Entry): string {
  if (subject === 'pull' && status === 'ready') return 'Waiting to land';
  if (subject === 'pull' && status === 'resolved') return 'Merged';
  if (status === 'ready' && merged) return 'Merged';
  return STATUS_LABELS[status] + (status === 'watching' ? ` ${seen} of ${confirmCount}` : '');
}

const proofOf = ({ steps, doubts, question }: Proof, depth: Depth): Proof => ({
  steps: steps
    .slice(0, depth.entries)
    .map(({ step, result }) => ({ step: line(step, depth.name), result: line(result, depth.prose) })),
  doubts: doubts.map(({ rule, message }) => ({ rule: line(rule, depth.name), message: line(message, depth.prose) })),
  question: question && line(question, depth.prose),
});

/** Each file carries its whole task's cost, until it is resolved. So the costs are not added up: the largest counts. */
const costOf = (files: Entry['files']): number =>
  Math.max(
    sum(files[0].rounds, ({ costUsd = 0 }) => costUsd),
    ...files.map(({ spentUsd }) => spentUsd),
  );

export function rowOf(entry: Entry, detail: keyof typeof DEPTHS): Row {
  const { overview, subject, files } = entry;
  const [first] = files;
  const depth = DEPTHS[detail];
  const name = (text?: string) => (text ? line(text, depth.name) : undefined);
  const latest = <T>(list: T[]) => list.slice(Math.max(0, list.length - depth.entries));
  const failures = files.flatMap((file) => file.pastFailures ?? file.failures);
  const checks = new Map(files.flatMap((file) => file.checks).map((check) => [check.check, check]));
  const { culprit, proof } = first;
  return {
    project: overview.project,
    subject,
    title: block(subject === 'check' ? checkOfPath(first.file) : first.file, 1024),
    file: block(first.file, 1024),
    files: files.map(({ file }) => block(file, 1024)),
    size: files.length,
    status: first.status,
    label: labelOf(entry),
    reason: line(first.reason, depth.prose),
    owners: [...new Set(files.flatMap(({ owners = [] }) => owners))].map((owner) => line(owner, depth.name)),
    owner: name(first.owner),
    since: first.since,
    firstSeen: files.map(({ firstSeen }) => firstSeen).sort()[0] ?? first.firstSeen,
    spentUsd: costOf(files),
    kinds: [...new Set(failures.map(({ kind }) => kind))],
    failureCount: sum(files, (file) => file.pastFailures?.length ?? file.failureCount),
    failures: failures.slice(0, depth.failures).map((failure) => ({
      kind: failure.kind,
      file: block(failure.file, 1024),
      name: name(failure.name || failure.message),
      message: failure.message && depth.message ? block(failure.message, depth.message) : undefined,
      line: failure.line,
    })),
    confirmCount: overview.confirmCount,
    checks: latest([...checks.values()]).map((check) => ({
      ...check,
      check: line(check.check, depth.name),
      runs: check.runs.slice(-5).map((run) => line(run, 100)),
    })),
    culprit: culprit && { ...culprit, subject: line(culprit.subject, 300), author: line(culprit.author, 200) },
    proof: proof && proofOf(proof, depth),
    toDecide: first.actions.includes('accept'),
    branch: name(first.branch),
    links: linksOf(first),
    actions: actionsOf(overview, first),
    rounds: latest(first.rounds.map((round, index) => ({ ...round, number: index + 1 }))).map((round) => ({
      ...round,
      label: OUTCOME_LABELS[round.outcome],
      failure: line(round.failure, depth.name),
      engine: name(round.engine),
      detail: round.detail && block(round.detail, depth.message),
    })),
    history: latest(first.history).map(({ at, what, by }) => ({
      at,
      what: line(historyInWords(what), depth.prose),
      by: name(by),
    })),
    abridged: detail === 'brief',
  };
}

/** What to show without being asked. A decision has two answers, and showing one alone would suggest it. */
export const firstActions = ({ toDecide, actions }: Row): Action[] => actions.slice(0, toDecide ? 2 : 1);
