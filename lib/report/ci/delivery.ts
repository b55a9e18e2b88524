import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { requestIdToken } from '../../adapters/forges/github/request-id-token.ts';
import type { Gaps, TriageAnswer } from '../../protocol/answers.ts';
import type { Failure } from '../../protocol/failure.ts';
import type { Rename, ReportBody } from '../../protocol/requests.ts';
import { type Connection, callApi, connectionFrom } from '../../util/api-client.ts';
import { InputError } from '../../util/errors.ts';
import { HttpError } from '../../util/retry.ts';
import type { CheckReport } from './checks.ts';
import { extrasOf, listsOf } from './contents.ts';
import type { Shard } from './job.ts';
import { pagesOf } from './pages.ts';
import type { Position } from './position.ts';

export interface Run extends Position {
  id: string;
  attempt?: number;
  shard?: Shard;
}

export interface Verdict {
  new: Failure[];
  preExisting: Failure[];
  /** Flaky tests that fail as they are known to. */
  flaky?: Failure[];
  gaps?: Gaps;
}

export type FileNews = NonNullable<TriageAnswer['files']>[number];

/** The service cannot be used just now, which is no fault of the job's. */
class Unavailable extends Error {}

const OUTAGE_PATIENCE_MS = 5000;
/** The service admits runs by the minute. */
const BUSY_PATIENCE_MS = 130_000;

const PAGES_AT_ONCE = 4;

/** The first page goes alone: it counts towards the rate limit, and sets the run's order among other runs. */
async function sendAll(bodies: ReportBody[], send: (body: ReportBody) => Promise<TriageAnswer>) {
  const first = await pMap(bodies.slice(0, 1), send);
  return [...first, ...(await pMap(bodies.slice(1), send, { concurrency: PAGES_AT_ONCE }))];
}

/** The service, as one CI run talks to it. */
export class Delivery {
  /** What the service said of each file. */
  readonly files = new Map<string, FileNews>();
  /** The service has stored a run that it has yet to apply. */
  isQueued = false;
  readonly #run: Run;
  readonly #env: NodeJS.ProcessEnv;
  readonly #askTip: () => Promise<string | undefined>;
  #tip: Promise<string | undefined> | undefined;
  #signIn: { at: number; connection: Promise<Connection> } | undefined;

  constructor(run: Run, env: NodeJS.ProcessEnv, askTip = async (): Promise<string | undefined> => undefined) {
    this.#askTip = askTip;
    this.#run = run;
    this.#env = env;
  }

  /** Asks whose the failures are, and stores nothing. */
  async classify(report: CheckReport): Promise<Verdict> {
    const bodies = this.#bodies(report, { branch: this.#run.branch ?? 'HEAD' });
    return verdictOf(await sendAll(bodies, (body) => this.#post('/classify', body)), report);
  }

  /** A branch's report is not worth a wait, so at the rate limit it is only classified, and not stored. */
  async sendFromBranch(report: CheckReport): Promise<Verdict> {
    const bodies = this.#bodies(report, { branch: this.#run.branch });
    try {
      return verdictOf(await sendAll(bodies, (body) => this.#post('/triage', body)), report);
    } catch (error) {
      if (isBusy(error)) return this.classify(report);
      throw error;
    }
  }

  /** The default branch's report is what debt is judged by, so at the rate limit it waits. */
  async sendFromDefault(report: CheckReport, renames?: Rename[]): Promise<void> {
    await sendAll(this.#bodies(report, { renames }), (body) =>
      this.#post('/triage', body).catch(async (error) => {
        const waitMs = isBusy(error) ? (error.retryAfterMs ?? 0) : Infinity;
        if (waitMs > BUSY_PATIENCE_MS) throw error;
        await sleep(waitMs);
        // Origin's head is asked for again: a stale one would look like a force-push back to this commit.
        this.#tip = undefined;
        return this.#post('/triage', body, BUSY_PATIENCE_MS - waitMs);
      }),
    );
  }

  #bodies(report: CheckReport, { branch, renames }: { branch?: string; renames?: Rename[] }): ReportBody[] {
    const { check, partial } = report;
    const { attempt, commit, shard, target } = this.#run;
    const common = { v: 1, check, attempt, commit, branch, target, shard, partial: Boolean(partial) } as const;
    return pagesOf(listsOf(report, { branch, shard }), extrasOf(report, renames)).map((page) => ({
      ...common,
      ...page,
    }));
  }

  async #post(route: string, body: ReportBody, patienceMs = OUTAGE_PATIENCE_MS): Promise<TriageAnswer> {
    const headers = { 'x-master-debt-run': headerValue(this.#run.id) };
    const connection = await this.#connection();
    const needsTip = !body.branch || body.failures.length > 0;
    if (needsTip) this.#tip ??= this.#askTip();
    const tip = await this.#tip;
    const answer = await callApi<TriageAnswer>(connection, route, {
      body: { ...body, tip },
      headers,
      patienceMs,
    }).catch((error) => {
      // Dependabot's runs have an ID token and no secrets. Where the service wants a secret, they go on as forks do.
      const hasNoWayIn = error instanceof HttpError && error.status === 401 && !this.#env.MASTER_DEBT_TOKEN;
      throw hasNoWayIn && this.#run.branch ? new Unavailable(`MASTER_DEBT_TOKEN is not set. ${error.message}`) : error;
    });
    if (answer.skipped) throw new Unavailable(`The service took no report: ${answer.skipped}`);
    this.isQueued ||= answer.queued === true;
    for (const file of answer.files ?? []) this.files.set(file.file, file);
    return answer;
  }

  #connection(): Promise<Connection> {
    // An ID token lasts five minutes, and waiting out a rate limit may take over two.
    if (!this.#signIn || Date.now() - this.#signIn.at > 120_000)
      this.#signIn = { at: Date.now(), connection: signIn(this.#env) };
    return this.#signIn.connection;
  }
}

async function signIn(env: NodeJS.ProcessEnv): Promise<Connection> {
  if (!env.MASTER_DEBT_URL) throw new Unavailable('MASTER_DEBT_URL is not set');
  const connection = connectionFrom(env, env.MASTER_DEBT_TOKEN || 'yet to be fetched');
  if (env.MASTER_DEBT_TOKEN) return connection;
  const token = await requestIdToken(env, new URL(connection.url).origin);
  if (!token) throw new Unavailable('MASTER_DEBT_TOKEN is not set, and CI offers no ID token');
  return { ...connection, token };
}

const headerValue = (text: string): string => text.replace(/[^!-~]/gu, (character) => encodeURIComponent(character));

const isBusy = (error: unknown): error is HttpError => error instanceof HttpError && error.status === 429;

/** Switching the service off (403) must not turn builds red, any more than an outage does. */
export const isOutage = (error: unknown): boolean =>
  error instanceof Unavailable || (error instanceof HttpError && (error.passing || error.status === 403));

function verdictOf(answers: TriageAnswer[], { failures }: CheckReport): Verdict {
  if (answers.some((answer) => !answer.new || !answer.preExisting))
    throw new InputError('The service takes this branch for its default branch. Name that with --default-branch.');
  const flaky = answers.flatMap((answer) => answer.flaky ?? []);
  const flakyOnes = new Set(flaky.map((failure) => JSON.stringify(failure)));
  const verdict = {
    new: answers.flatMap((answer) => answer.new ?? []).filter((failure) => !flakyOnes.has(JSON.stringify(failure))),
    flaky,
    preExisting: answers.flatMap((answer) => answer.preExisting ?? []),
    gaps: answers[0]?.gaps,
  };
  if (verdict.new.length + flaky.length + verdict.preExisting.length < failures.length)
    throw new Unavailable('The answer leaves some failures out.');
  return verdict;
}
