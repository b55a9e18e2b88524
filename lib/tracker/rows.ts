import type { FileView, Overview, Round, Status } from '../protocol/answers.ts';
import type { Failure, Kind } from '../protocol/failure.ts';
import { block, commandLine, line, STATUS_LABELS } from './words.ts';

export interface Link {
  label: string;
  /** Missing where the service knows only a number or a branch, or an address that is not HTTP. */
  url?: string;
}

/** One file as the tracker shows it. Its text is cut to length and holds no control characters. */
export interface Row {
  project: string;
  file: string;
  status: Status;
  label: string;
  reason: string;
  owner?: string;
  since: string;
  firstSeen: string;
  spentUsd: number;
  kinds: Kind[];
  failureCount: number;
  failures: Omit<Failure, 'file'>[];
  confirmCount: number;
  checks: FileView['checks'];
  branch?: string;
  links: Link[];
  /** The most useful comes first. */
  commands: string[];
  rounds: (Round & { number: number })[];
  history: FileView['history'];
  /** Its evidence, rounds and history were left out to keep the tracker small. */
  abridged: boolean;
}

export interface Entry {
  overview: Overview;
  file: FileView;
}

const DEPTHS = {
  full: { failures: 50, name: 300, message: 1500, prose: 1000, entries: 30 },
  brief: { failures: 3, name: 120, message: 0, prose: 240, entries: 0 },
};

const UNBLOCKING = ['approve', 'retry', 'unmute'];

const link = (label: string, address: string): Link =>
  /^https?:\/\/\S{1,2000}$/i.test(address) ? { label, url: address } : { label };

function linksOf({ status, branch, pullRequest, runUrl }: FileView): Link[] {
  const number = /(?:^|\/pull\/)(\d{1,12})$/.exec(pullRequest ?? '')?.[1];
  return [
    ...(pullRequest ? [link(number ? `Pull request #${number}` : 'Pull request', pullRequest)] : []),
    ...(status === 'ready' && branch && !pullRequest ? [{ label: `Branch ${line(branch, 300)}` }] : []),
    ...(runUrl ? [link('Fixer run', runUrl)] : []),
  ];
}

export function rowOf({ overview, file }: Entry, detail: keyof typeof DEPTHS): Row {
  const depth = DEPTHS[detail];
  const name = (text?: string) => (text ? line(text, depth.name) : undefined);
  const latest = <T>(list: T[]) => list.slice(Math.max(0, list.length - depth.entries));
  const seen = `${file.seen} of ${overview.confirmCount}`;
  return {
    project: overview.project,
    file: block(file.file, 1024),
    status: file.status,
    label: STATUS_LABELS[file.status] + (file.status === 'watching' ? ` ${seen}` : ''),
    reason: line(file.reason, depth.prose),
    owner: name(file.owner),
    since: file.since,
    firstSeen: file.firstSeen,
    spentUsd: file.spentUsd,
    kinds: [...new Set(file.failures.map(({ kind }) => kind))],
    failureCount: file.failureCount,
    failures: file.failures.slice(0, depth.failures).map((failure) => ({
      kind: failure.kind,
      name: name(failure.name || failure.message),
      message: failure.message && depth.message ? block(failure.message, depth.message) : undefined,
      line: failure.line,
    })),
    confirmCount: overview.confirmCount,
    checks: latest(file.checks).map((check) => ({
      ...check,
      check: line(check.check, depth.name),
      runs: check.runs.slice(-5).map((run) => line(run, 100)),
    })),
    branch: name(file.branch),
    links: linksOf(file),
    commands: file.actions
      .toSorted((a, b) => Number(UNBLOCKING.includes(b)) - Number(UNBLOCKING.includes(a)))
      .map((action) => commandLine(overview.project, action, file.file)),
    rounds: latest(file.rounds.map((round, index) => ({ ...round, number: index + 1 }))).map((round) => ({
      ...round,
      failure: line(round.failure, depth.name),
      engine: name(round.engine),
      detail: round.detail && block(round.detail, depth.message),
    })),
    history: latest(file.history).map(({ at, what, by }) => ({ at, what: line(what, depth.prose), by: name(by) })),
    abridged: detail === 'brief',
  };
}

const bytesOf = (row: Row): number => Buffer.byteLength(JSON.stringify(row));

/** Lists as many entries as fit in brief, then spends the room that is left on the first of them in full. */
export function rowsWithin(entries: Entry[], roomBytes: number): Row[] {
  const listed: { entry: Entry; row: Row; bytes: number }[] = [];
  let used = 0;
  for (const entry of entries) {
    const row = rowOf(entry, 'brief');
    const bytes = bytesOf(row);
    // A tenth is kept back, so that the files at the top are whole however long the list is.
    if (used + bytes > 0.9 * roomBytes) break;
    used += bytes;
    listed.push({ entry, row, bytes });
  }
  for (const item of listed) {
    const row = rowOf(item.entry, 'full');
    used += bytesOf(row) - item.bytes;
    if (used > roomBytes) break;
    item.row = row;
  }
  return listed.map(({ row }) => row);
}
