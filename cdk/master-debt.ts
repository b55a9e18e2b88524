import { CfnOutput, Duration, Stack } from 'aws-cdk-lib';
import type { HttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { IEventBus } from 'aws-cdk-lib/aws-events';
import { FunctionUrlAuthType } from 'aws-cdk-lib/aws-lambda';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import { slackManifest } from '../lib/adapters/slack/manifest.ts';
import { parse } from '../lib/util/parse.ts';
import { createAlarms } from './alarms.ts';
import { packCode } from './code.ts';
import { createFunctions, type Functions } from './functions.ts';
import { httpApi, routeTo } from './http-api.ts';
import { Messaging } from './messaging.ts';
import { awsSettingsSchema, type MasterDebtProps, MINUTE_MS } from './props.ts';
import { SecretStore } from './secrets.ts';
import { ledgerTable, trackerBucket } from './storage.ts';

/** The whole master-debt service. It accepts and starts nothing until `enabled` is true. */
export class MasterDebt extends Construct {
  /** The value of `MASTER_DEBT_URL`. */
  readonly url: string;
  /** Where Slack sends clicks. */
  readonly slackRequestUrl: string;
  /** Carries an event for each change of a file's status. Add rules to it to subscribe. */
  readonly bus: IEventBus;
  /** Every alarm reports here. It has no subscriber until you add one. */
  readonly alarmTopic: ITopic;
  readonly api: HttpApi;
  readonly ledger: ITable;
  readonly trackerBucket: IBucket;
  readonly functions: Functions;

  constructor(scope: Construct, id: string, { ledgerTable: existingTable, ...input }: MasterDebtProps = {}) {
    super(scope, id);
    const settings = parse(awsSettingsSchema, input, `The configuration of ${this.node.path}`);
    const reconcileEvery = Duration.minutes(settings.timing.reconcileEvery / MINUTE_MS);
    const deployment = deploymentName(this);

    const messaging = new Messaging(this, 'Messaging');
    this.bus = messaging.bus;
    this.ledger = ledgerTable(this, existingTable);
    this.trackerBucket = trackerBucket(this);
    this.api = httpApi(this, deployment);
    this.url = this.api.apiEndpoint;
    this.functions = createFunctions(this, {
      deployment,
      url: this.url,
      code: packCode(this, settings),
      ledger: this.ledger,
      spawnQueue: messaging.spawnQueue,
      upkeepQueue: messaging.upkeepQueue,
      bus: this.bus,
      bucket: this.trackerBucket,
      secrets: new SecretStore(this, deployment, Object.keys(settings.projects)),
    });

    routeTo(this.api, this.functions.api);
    // Slack cannot sign as an AWS caller. The function checks Slack's own signature.
    this.slackRequestUrl = this.functions.slack.addFunctionUrl({ authType: FunctionUrlAuthType.NONE }).url;
    messaging.feed(this.functions, reconcileEvery);
    this.alarmTopic = createAlarms(this, {
      deployment,
      api: this.api,
      functions: this.functions,
      deadLetters: messaging.deadLetters,
      reconcileEvery,
    });
    this.#addOutputs(deployment);
  }

  #addOutputs(deployment: string): void {
    const stack = Stack.of(this);
    const output = (id: string, value: string, description: string) => new CfnOutput(this, id, { value, description });
    const service = deployment === stack.stackName ? '' : ` --service ${deployment}`;
    const setup = `npx --no-install master-debt setup --stack ${stack.stackName}${service} --region ${stack.region}`;

    output('ApiUrl', this.url, 'MASTER_DEBT_URL, for CI and the command line.');
    output('TrackerUrl', `${this.url}/master-debt/tracker`, '`master-debt open` signs a browser in to it.');
    output('SlackManifest', JSON.stringify(slackManifest(this.slackRequestUrl)), 'Creates the Slack app.');
    output('SlackRequestUrl', this.slackRequestUrl, "The Slack app's interactivity request URL.");
    output('SecretsPrefix', `${deployment}/`, 'What the names of the secrets start with.');
    output('EventBus', this.bus.eventBusName, 'Carries an event for each change of status.');
    output('AlarmTopic', this.alarmTopic.topicArn, 'Subscribe to it to hear of alarms.');
    output('LedgerTable', this.ledger.tableName, 'Kept when the stack is deleted.');
    output('TrackerBucket', this.trackerBucket.bucketName, 'Trackers and exports. Kept when the stack is deleted.');
    output(
      'NextCommand',
      `${setup} && eval "$(${setup} --print-env)"`,
      'Connects GitHub and Slack, checks the deployment, and signs your shell in.',
    );
  }
}

/** The stack's name and the path within it: readable, and unique in the region. */
function deploymentName(construct: Construct): string {
  const stack = Stack.of(construct);
  const ids = construct.node.scopes.slice(stack.node.scopes.length).map(({ node }) => node.id.replace(/[^\w.-]/g, '_'));
  return [stack.stackName, ...ids.filter((id) => id !== 'Default')].join('/');
}
