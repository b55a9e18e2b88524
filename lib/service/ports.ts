import type { FixState } from '../core/task/landing.ts';
import type { OptIn } from '../core/task/pull.ts';
import type { PullSummary } from '../core/view/pull-summary.ts';
import type { TaskView } from '../core/view/task-view.ts';
import type { Finding, Overview, Status } from '../protocol/answers.ts';
import type { Project } from '../protocol/settings.ts';

/** These move a fixer or its pull request on. */
export type WorkMessage =
  /** Dispatch this reserved job. */
  | { type: 'spawn'; job: string }
  /** This job's run may have ended. */
  | { type: 'check'; job: string }
  /** A waiting task may be able to move. */
  | { type: 'schedule'; project: string }
  /** This task's pull request needs looking at, or something done to it. */
  | { type: 'sync'; project: string; task: string };

/** These can be slow and many, so they have a queue of their own, and hold up no fixer. */
export type UpkeepMessage =
  /** This check has a run to be taken in. */
  | { type: 'ingest'; project: string; check: string }
  /** It is time for this project's pass. */
  | { type: 'reconcile'; project: string };

/** A hint that there is something to do. Any message may be lost, late or doubled. */
export type Message = WorkMessage | UpkeepMessage;

export const isUpkeep = (message: Message): message is UpkeepMessage =>
  message.type === 'ingest' || message.type === 'reconcile';

export interface Queue {
  send(message: Message, delayMs?: number): Promise<void>;
}

interface StatusChange {
  /** The same for each delivery of one change. */
  id: string;
  project: string;
  /** Null where the file is not tracked, or the branch is not opted in. */
  from: Status | null;
  to: Status | null;
  at: string;
}

export type DebtEvent =
  | (StatusChange & { type: 'status-changed'; file: string })
  | (StatusChange & { type: 'pull-status-changed'; branch: string; pullRequest?: string })
  /** A claimed file's failures or reason changed, and its status did not. */
  | { type: 'claim-changed'; project: string; file: string }
  /** A task or one of its files changed. */
  | { type: 'task-changed'; project: string; task: string }
  /** Something that the tracker shows has changed. One follows every batch of the other events. */
  | { type: 'project-changed'; project: string };

export interface Bus {
  /** Throws unless every event was accepted. */
  publish(events: DebtEvent[]): Promise<void>;
}

export interface Secrets {
  adminToken: string;
  /** Signs job tokens and tracker links. */
  signingKey: string;
  /** Serves every project that has no token of its own. */
  reportToken?: string;
  projectTokens: Record<string, string>;
  slackBotToken?: string;
  slackSigningSecret?: string;
  githubAppId?: string;
  githubPrivateKey?: string;
  /** By project, as `master-debt setup` looked them up. */
  repositoryIds?: Record<string, number>;
}

/** One dispatch of one job. */
export interface Run {
  job: string;
  /** What `Runner.start` returned. Missing where the service died before it could store it. */
  handle?: string;
}

export interface Runner {
  /** Dispatches once. Throws where that failed or may have failed: the job then ends, and a stray run gets 409. */
  start(job: { id: string; token: string }): Promise<{ handle: string; url?: string }>;
  /** Throws where it cannot tell. */
  isAlive(run: Run): Promise<boolean>;
  /** Returns once the run is over or bound to end. Harmless for one that has ended. */
  cancel(run: Run): Promise<void>;
}

export interface Fix {
  branch: string;
  /** The heads that fixers pushed, oldest first. */
  heads: string[];
  /** When we last decided to put it back, in epoch milliseconds. What failed before then has been dealt with. */
  since: number;
  /** Its head when we last looked. */
  head?: string;
  /** No drop could be acted on just now, so none need be looked for. */
  ignoresDrops?: boolean;
  /** What fixers wrote, as opposed to a clean merge, may land only once a person has sent it on its way. */
  needsReview?: boolean;
}

export type { FixState, OptIn, PullSummary };

/** What a forge with pull requests offers for people's own. */
export interface PullRequests {
  /** The requests on open pull requests, in a fixed number of calls. */
  optIns(withQueueDrops: boolean): Promise<OptIn[]>;
  canWrite(user: string): Promise<boolean>;
  /** Says why once, and takes the label off, so that no later pass finds it. */
  turnDown(optIn: OptIn, reason: string): Promise<void>;
  /** Takes the label off, unless it has been put on again since `labelledAt`. */
  unlabel(fix: Fix, labelledAt: number): Promise<void>;
  /** Posts the summary, or edits it in place. False means: there is no pull request yet. */
  summarise(fix: Fix, summary: PullSummary): Promise<boolean>;
}

/** Where fixes wait to land. Every method may be repeated. */
export interface Forge {
  inspect(fix: Fix): Promise<FixState>;
  /** Re-runs its checks, or re-enqueues it if it had been in the merge queue. False means: ask again later. */
  putBack(fix: Fix): Promise<boolean>;
  /** Posts once per `id`. The text is plain, and must stay text. */
  comment(fix: Fix, comment: { id: string; text: string }): Promise<void>;
  /** Makes it a draft, or marks it ready for review. */
  setDraft(fix: Fix, draft: boolean): Promise<void>;
  /** Closes it with `reason` if it is still open, and deletes its branch unless a person has committed to it. */
  retire(fix: Fix, reason: string): Promise<void>;
  pullRequests?: PullRequests;
}

/** What a chat message about one task shows. */
export interface Notice {
  project: Project;
  task: string;
  /** What its buttons carry. */
  ticket: string;
  title: string;
  /** Missing where the card is withdrawn. */
  view?: TaskView;
  trackerUrl: string;
}

export interface Chat {
  /** Posts a task's card, and returns a reference to it. */
  post(notice: Notice): Promise<string>;
  edit(card: string, notice: Notice): Promise<void>;
  /** Tells the channel that a task needs a person, and what to do. */
  alert(card: string, notice: Notice): Promise<void>;
  /** Tells the channel of a fault that stops the whole project. The text is plain. */
  say(project: Project, text: string): Promise<void>;
}

export interface Trackers {
  /** Renders and stores every format, and `claims`, the export of the ledger as JSON in pieces. */
  save(overview: Overview, claims: AsyncIterable<string>): Promise<void>;
}

export interface Log {
  info(message: string, fields?: Record<string, unknown>): void;
  warn(message: string, fields?: Record<string, unknown>): void;
  /** Raises the alarm on AWS. */
  error(message: string, fields?: Record<string, unknown>): void;
  /** Adds to a metric. */
  count(metric: Metric, amount?: number): void;
}

export type Metric = 'ReportsAccepted' | 'FixersStarted' | 'SpentUsd' | 'NeedsPerson' | 'ReconcilePasses';

/** Checks an outside service for `master-debt doctor`. */
export type Probe = (project: Project) => Promise<Finding[]>;
