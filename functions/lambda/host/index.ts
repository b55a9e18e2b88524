import { readFileSync } from 'node:fs';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import type { Context } from 'aws-lambda';
import { CLIENT_OPTIONS } from '../../../lib/adapters/aws/client-options.ts';
import {
  type Environment,
  type FunctionName,
  SECRETS_OF,
  SETTINGS_FILE,
} from '../../../lib/adapters/aws/deployment.ts';
import { powertoolsLog } from '../../../lib/adapters/aws/log.ts';
import { secretsManager } from '../../../lib/adapters/aws/secrets.ts';
import type { S3Trackers } from '../../../lib/adapters/aws/trackers.ts';
import { dynamoStore } from '../../../lib/adapters/ledger/dynamo-store.ts';
import { ledgerIn, randomId } from '../../../lib/adapters/ledger/index.ts';
import { projectsOf, type Settings } from '../../../lib/protocol/settings.ts';
import type { Service, WithSecrets, WithUrl } from '../../../lib/service/context.ts';
import { isUpkeep } from '../../../lib/service/ports.ts';
import { messageOf } from '../../../lib/util/errors.ts';
import { once } from '../../../lib/util/once.ts';

export interface LambdaHost {
  service: Service & WithSecrets & WithUrl & { trackers: S3Trackers };
  /** Has the secrets fetched again without waiting for their cache to run out. */
  forgetSecrets(): void;
  /** Middleware that marks an invocation's log lines with its id. */
  logContext: { before(call: { context: Context }): void };
  /** Middleware that raises the alarm where a handler throws, which it also does just before it would time out. */
  logFailure: { onError(call: { error: Error | null }): void };
}

function variable(name: keyof Environment): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. The MasterDebt construct gives it to every function.`);
  return value;
}

/** The ports that AWS provides. Many invocations use only the ledger and the secrets, so the rest load on first use. */
export function lambdaHost(name: FunctionName): LambdaHost {
  // Checked at synth, and packed beside this code.
  const settings: Settings = JSON.parse(readFileSync(new URL(SETTINGS_FILE, import.meta.url), 'utf8'));
  const deployment = variable('DEPLOYMENT');
  const log = powertoolsLog(deployment);
  const secrets = secretsManager({
    deployment,
    kinds: SECRETS_OF[name],
    projects: Object.keys(settings.projects),
    log,
  });
  const queueAt = (url: 'SPAWN_QUEUE_URL' | 'UPKEEP_QUEUE_URL') =>
    once(async () => (await import('../../../lib/adapters/aws/queue.ts')).sqsQueue(variable(url)));
  const [work, upkeep] = [queueAt('SPAWN_QUEUE_URL'), queueAt('UPKEEP_QUEUE_URL')];
  const bus = once(async () =>
    (await import('../../../lib/adapters/aws/bus.ts')).eventBridgeBus(variable('EVENT_BUS')),
  );
  const trackers = once(async () =>
    (await import('../../../lib/adapters/aws/trackers.ts')).s3Trackers(variable('TRACKER_BUCKET')),
  );

  return {
    service: {
      settings,
      projects: projectsOf(settings),
      publicUrl: variable('PUBLIC_URL'),
      log,
      now: Date.now,
      newId: randomId,
      ledger: ledgerIn(dynamoStore(new DynamoDBClient(CLIENT_OPTIONS), variable('LEDGER_TABLE')), log),
      secrets: secrets.read,
      queue: {
        send: async (message, delayMs) => (await (isUpkeep(message) ? upkeep() : work())).send(message, delayMs),
      },
      bus: { publish: async (events) => (await bus()).publish(events) },
      trackers: {
        save: async (overview, claims) => (await trackers()).save(overview, claims),
        storedAt: async (project) => (await trackers()).storedAt(project),
      },
    },
    forgetSecrets: secrets.forget,
    logContext: { before: ({ context }) => log.enter(context) },
    logFailure: { onError: ({ error }) => log.error('An invocation failed', { cause: messageOf(error) }) },
  };
}
