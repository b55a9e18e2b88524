import { Duration } from 'aws-cdk-lib';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { IEventBus } from 'aws-cdk-lib/aws-events';
import { PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { type Environment, type FunctionName, SECRETS_OF } from '../lib/adapters/aws/deployment.ts';
import { acknowledge } from './acknowledge.ts';
import { logGroup } from './logs.ts';
import type { SecretStore } from './secrets.ts';

export type Functions = Record<FunctionName, lambda.Function>;

interface Resources {
  deployment: string;
  url: string;
  code: lambda.Code;
  ledger: ITable;
  spawnQueue: IQueue;
  upkeepQueue: IQueue;
  bus: IEventBus;
  bucket: IBucket;
  secrets: SecretStore;
}

export const CONSUMER_TIMEOUT = Duration.minutes(2);
export const UPKEEP_TIMEOUT = Duration.minutes(5);

const allow = (resource: string, ...actions: string[]) => new PolicyStatement({ actions, resources: [resource] });

export function createFunctions(scope: Construct, resources: Resources): Functions {
  const { ledger, spawnQueue, upkeepQueue, bus, bucket, secrets } = resources;
  const environment = {
    DEPLOYMENT: resources.deployment,
    PUBLIC_URL: resources.url,
    LEDGER_TABLE: ledger.tableName,
    SPAWN_QUEUE_URL: spawnQueue.queueUrl,
    UPKEEP_QUEUE_URL: upkeepQueue.queueUrl,
    EVENT_BUS: bus.eventBusName,
    TRACKER_BUCKET: bucket.bucketName,
  } satisfies Environment;

  const ledgerActions = ['GetItem', 'BatchGetItem', 'Query', 'PutItem', 'DeleteItem'];
  const useLedger = allow(ledger.tableArn, ...ledgerActions.map((action) => `dynamodb:${action}`));
  const countCalls = allow(ledger.tableArn, 'dynamodb:UpdateItem');
  const moveWork = [allow(spawnQueue.queueArn, 'sqs:SendMessage'), allow(bus.eventBusArn, 'events:PutEvents')];
  const askForUpkeep = allow(upkeepQueue.queueArn, 'sqs:SendMessage');
  const saveTrackers = allow(bucket.arnForObjects('*'), 's3:PutObject', 's3:AbortMultipartUpload');
  // Without ListBucket, S3 answers 403 for a tracker that is merely not built yet.
  const readTrackers = [allow(bucket.arnForObjects('*'), 's3:GetObject'), allow(bucket.bucketArn, 's3:ListBucket')];

  const readQuota = allow('*', 'lambda:GetAccountSettings');

  function create(name: FunctionName, statements: PolicyStatement[], options: lambda.FunctionOptions) {
    const home = new Construct(scope, name.charAt(0).toUpperCase() + name.slice(1));
    const logs = logGroup(home, 'Logs');
    // Lambda's managed policy would let it write to every log group of the account.
    const role = new Role(home, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    logs.grantWrite(role);
    // The policy names secrets by pattern, so nothing else would make CloudFormation create them first.
    role.node.addDependency(secrets);
    acknowledge(role, 'IAM5', "Wildcards cover only the stack's own trackers and secrets, and reading Lambda's quota.");
    acknowledge(home, 'L1', 'The bundles are built for Node 24 and tested on it.');
    return new lambda.Function(home, 'Function', {
      runtime: lambda.Runtime.NODEJS_24_X,
      architecture: lambda.Architecture.ARM_64,
      code: resources.code,
      handler: `${name}.handler`,
      // Processor time comes with memory, and cold starts are bound by it.
      memorySize: 1024,
      environment,
      role,
      initialPolicy: [useLedger, ...statements, secrets.allowReading(SECRETS_OF[name])],
      logGroup: logs,
      loggingFormat: lambda.LoggingFormat.JSON,
      // Lambda's own lines about each invocation that went well would be most of what the logs cost.
      systemLogLevelV2: lambda.SystemLogLevel.WARN,
      ...options,
    });
  }

  return {
    api: create('api', [countCalls, ...moveWork, askForUpkeep, ...readTrackers, readQuota], {
      description: 'Triages reports and answers the rest of the HTTP API.',
      timeout: Duration.seconds(29),
    }),
    slack: create('slack', moveWork, {
      description: 'Takes clicks on approval cards.',
      timeout: Duration.seconds(15),
    }),
    spawn: create('spawn', moveWork, {
      description: 'Starts fixers and follows their runs.',
      timeout: CONSUMER_TIMEOUT,
      // One step of a backlog queues the next, and Lambda would cut that chain at 16. An alarm watches it instead.
      recursiveLoop: lambda.RecursiveLoop.ALLOW,
    }),
    reconcile: create('reconcile', [...moveWork, askForUpkeep, saveTrackers], {
      description: 'Takes in large runs, and repairs whatever a lost message or a crash left undone.',
      timeout: UPKEEP_TIMEOUT,
      // Each piece of a large run queues the next, and there is an end to them.
      recursiveLoop: lambda.RecursiveLoop.ALLOW,
      // The next pass is the retry.
      retryAttempts: 0,
      maxEventAge: Duration.minutes(5),
    }),
    notify: create('notify', [], {
      description: 'Keeps Slack cards up to date.',
      timeout: CONSUMER_TIMEOUT,
    }),
  };
}
