import { setTimeout as sleep } from 'node:timers/promises';
import { requestIdToken } from '../../adapters/forges/github/request-id-token.ts';
import type { Gaps, TriageAnswer } from '../../protocol/answers.ts';
import type { Failure } from '../../protocol/failure.ts';
import type { ReportBody } from '../../protocol/requests.ts';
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
  gaps?: Gaps;
}

export type FileNews = NonNullable<TriageAnswer['files']>[number];

/** There is no service to be had just now, which is no fault of the job's. */
export class Unavailable extends Error {}

const OUTAGE_PATIENCE_MS = 5000;
/** The service admits runs by the minute. */
const BUSY_PATIENCE_MS = 130_000;

/** The service, as one CI run talks to it. */
export class Delivery {
  /** What the service said of each file. */
  readonly files = new Map<string, FileNews>();
  readonly #run: Run;
  readonly #env: NodeJS.ProcessEnv;
  #signIn: { at: number; connection: Promise<Connection> } | undefined;

  constructor(run: Run, env: NodeJS.ProcessEnv) {
    this.#run = run;
    this.#env = env;
  }

  /** Asks whose the failures are, and stores nothing. */
  async classify(report: CheckReport): Promise<Verdict> {
    const answers: TriageAnswer[] = [];
    for (const body of this.#bodies(report, this.#run.branch ?? 'HEAD'))
      answers.push(await this.#post('/classify', body));
    return verdictOf(answers, report);
  }

  /** A branch's votes are not worth a wait, so in a busy minute it only asks. */
  async sendFromBranch(report: CheckReport): Promise<Verdict> {
    const answers: TriageAnswer[] = [];
    try {
      for (const body of this.#bodies(report, this.#run.branch)) answers.push(await this.#post('/triage', body));
    } catch (error) {
      if (isBusy(error)) return this.classify(report);
      throw error;
    }
    return verdictOf(answers, report);
  }

  /** The default branch's word is the evidence, so it waits its turn. */
  async sendFromDefault(report: CheckReport): Promise<void> {
    for (const body of this.#bodies(report)) {
      await this.#post('/triage', body).catch(async (error) => {
        const waitMs = isBusy(error) ? (error.retryAfterMs ?? 0) : Infinity;
        if (waitMs > BUSY_PATIENCE_MS) throw error;
        await sleep(waitMs);
        await this.#post('/triage', body, BUSY_PATIENCE_MS - waitMs);
      });
    }
  }

  #bodies(report: CheckReport, branch?: string): ReportBody[] {
    const { check, partial } = report;
    const { attempt, commit, shard } = this.#run;
    const common = { v: 1, check, attempt, commit, branch, shard, partial: Boolean(partial) } as const;
    return pagesOf(listsOf(report, { branch, shard }), extrasOf(report)).map((page) => ({ ...common, ...page }));
  }

  async #post(route: string, body: ReportBody, patienceMs = OUTAGE_PATIENCE_MS): Promise<TriageAnswer> {
    const headers = { 'x-master-debt-run': headerValue(this.#run.id) };
    const answer = await callApi<TriageAnswer>(await this.#connection(), route, { body, headers, patienceMs });
    if (answer.skipped) throw new Unavailable(`The service took no report: ${answer.skipped}`);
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
  const verdict = {
    new: answers.flatMap((answer) => answer.new ?? []),
    preExisting: answers.flatMap((answer) => answer.preExisting ?? []),
    gaps: answers[0]?.gaps,
  };
  if (verdict.new.length + verdict.preExisting.length < failures.length)
    throw new Unavailable('The answer leaves some failures out.');
  return verdict;
}
