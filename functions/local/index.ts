import { createRequire } from 'node:module';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Context } from 'aws-lambda';
import { ledgerIn, randomId } from '../../lib/adapters/ledger/index.ts';
import { commandRunner } from '../../lib/adapters/runners/command/runner.ts';
import { connectSlack } from '../../lib/adapters/slack/index.ts';
import { DAY_MS } from '../../lib/core/capacity/capacity.ts';
import { projectsOf, type Settings } from '../../lib/protocol/settings.ts';
import { notify } from '../../lib/service/notify/notify.ts';
import type { Log, Secrets } from '../../lib/service/ports.ts';
import type { Reconciler } from '../../lib/service/reconcile/pass.ts';
import { apiHandler } from '../handlers/api.ts';
import { connectGitHub } from '../handlers/github.ts';
import { reconcileHandler } from '../handlers/reconcile.ts';
import { slackHandler } from '../handlers/slack.ts';
import { spawnHandler } from '../handlers/spawn.ts';
import { background } from './background.ts';
import { checkoutForges } from './checkout-forges.ts';
import { loadSecrets, lockFolder, removeJobFiles } from './data-folder.ts';
import { answerWith, listen } from './http.ts';
import { levelStore } from './level-store.ts';
import { localBus, localQueue } from './messaging.ts';
import { requestsFirst } from './priority.ts';
import { folderTrackers } from './trackers.ts';

const SWEEP_EVERY_MS = 6 * 3_600_000;

/** The handlers read nothing of Lambda's context. */
const NO_CONTEXT = {} as Context;

export interface HostOptions {
  settings: Settings;
  folder: string;
  port: number;
  env: NodeJS.ProcessEnv;
  log: Log;
}

export interface Host {
  url: string;
  service: Reconciler;
  secrets: Secrets;
  /** Finishes what is under way. Fixers go on running, and report to the next start. */
  close(): Promise<void>;
}

/** The service on one machine: the handlers that run on AWS, with local stand-ins for what AWS provides. */
export async function startHost(options: HostOptions): Promise<Host> {
  const closers: (() => Promise<unknown>)[] = [];
  const close = async () => {
    for (let next = closers.pop(); next; next = closers.pop()) await next();
  };
  try {
    return { ...(await assemble(options, (closer) => closers.push(closer))), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function assemble(
  { settings, folder, port, env, log }: HostOptions,
  onClose: (closer: () => Promise<unknown>) => void,
) {
  onClose(await lockFolder(folder));
  const projects = projectsOf(settings);
  const secrets = await loadSecrets(folder, projects, env);
  const store = await levelStore(path.join(folder, 'ledger'), log);
  onClose(store.close);
  const tasks = background(log);
  onClose(tasks.stop);
  const { server, url } = await listen(port);
  onClose(promisify(server.close.bind(server)));

  const queue = localQueue(tasks, {
    work: (batch) => spawn(batch, NO_CONTEXT),
    upkeep: (batch) => reconcile(batch, NO_CONTEXT),
  });
  const bus = localBus(tasks, log, (event) => notify(service, event));
  const commandHost = {
    url,
    env,
    folder: path.join(folder, 'jobs'),
    onExit: (job: string) => queue.send({ type: 'check', job }),
  };
  const slack = connectSlack(async () => secrets, env.SLACK_API_URL);
  const github = connectGitHub({ env, secrets: async () => secrets });
  const checkoutForge = checkoutForges({ env, secrets: async () => secrets });
  const service: Reconciler = {
    settings,
    projects,
    ledger: ledgerIn(store, log),
    queue,
    bus,
    log,
    now: Date.now,
    newId: randomId,
    secrets: async () => secrets,
    publicUrl: env.MASTER_DEBT_PUBLIC_URL || url,
    chat: slack.chat,
    trackers: folderTrackers(path.join(folder, 'tracker')),
    runnerFor: (project) =>
      project.runner?.type === 'command' ? commandRunner(project.runner, commandHost) : github.runnerFor(project),
    forgeFor: async (project) => github.forgeFor(project) ?? checkoutForge(project),
  };

  const packedCli = createRequire(import.meta.url).resolve('#packed-cli');
  const api = apiHandler({ ...service, github, packedCli, probes: [slack.probe, github.probe] });
  const clicks = slackHandler(service);
  const spawn = spawnHandler(service);
  const { answering, giveWay } = requestsFirst();
  const reconcile = reconcileHandler({ ...service, giveWay, ledger: ledgerIn(store, log, giveWay) });
  answerWith(server, (request) =>
    answering((request.rawPath === '/master-debt/slack' ? clicks : api)(request, NO_CONTEXT)),
  );

  const { reconcileEvery, pruneAfter, stallAfter } = settings.timing;
  tasks.every(reconcileEvery, 'reconcile', () => reconcile({}, NO_CONTEXT));
  const sweep = async () => {
    await store.expire(Date.now());
    await removeJobFiles(folder, Date.now() - stallAfter - Math.max(pruneAfter, DAY_MS));
  };
  tasks.every(SWEEP_EVERY_MS, 'delete expired data', sweep, 600_000);
  return { url, service, secrets };
}
