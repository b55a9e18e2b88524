import { CfnParameter, Tags } from 'aws-cdk-lib';
import { Match, Template } from 'aws-cdk-lib/assertions';
import { AwsSolutionsChecks } from 'cdk-nag';
import { describe, expect, it } from 'vitest';
import { MasterDebt } from '../../cdk/index.ts';
import { servicesIn } from '../../lib/cli/setup/deployment.ts';
import { newStack, synth } from '../support/aws/template.ts';

const web = { runner: { type: 'github-actions' }, slack: { channel: 'C1', approvers: ['U1'] } };
const { stack, debt, template, all } = synth({ enabled: true, projects: { 'acme/web': web } });

const statementsOf = (name) => {
  const role = stack.resolve(debt.functions[name].role.roleName);
  return all('IAM::Policy').find(({ Roles }) => Roles[0].Ref === role.Ref).PolicyDocument.Statement;
};

describe('the stack', () => {
  it('keeps the ledger on demand, recoverable, and after the stack is gone', () => {
    template.hasResource('AWS::DynamoDB::Table', {
      DeletionPolicy: 'Retain',
      Properties: {
        BillingMode: 'PAY_PER_REQUEST',
        PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
        TimeToLiveSpecification: { AttributeName: 'expiresAt', Enabled: true },
      },
    });
  });

  it('throttles the API and logs each request without its credentials', () => {
    const [stage] = all('ApiGatewayV2::Stage');
    expect(stage.DefaultRouteSettings).toEqual({ ThrottlingRateLimit: 100, ThrottlingBurstLimit: 200 });
    expect(JSON.parse(stage.AccessLogSettings.Format)).toMatchObject({ status: '$context.status' });
    expect(stage.AccessLogSettings.Format).not.toMatch(/header|query/i);
  });

  it('throttles downloads of the command line on a route that exists by then', () => {
    const [stage] = Object.values(template.findResources('AWS::ApiGatewayV2::Stage'));
    const [RouteKey] = Object.keys(stage.Properties.RouteSettings);
    const [route] = Object.keys(template.findResources('AWS::ApiGatewayV2::Route', { Properties: { RouteKey } }));
    expect(RouteKey).toBe('GET /master-debt/cli.tgz');
    expect(stage.DependsOn).toContain(route);
  });

  it('starts three fixers at a time, and retries only the messages that failed', () => {
    template.hasResourceProperties('AWS::Lambda::EventSourceMapping', {
      FunctionName: stack.resolve(debt.functions.spawn.functionName),
      ScalingConfig: { MaximumConcurrency: 3 },
    });
    template.allResourcesProperties('AWS::Lambda::EventSourceMapping', {
      FunctionResponseTypes: ['ReportBatchItemFailures'],
    });
    template.resourcePropertiesCountIs(
      'AWS::SQS::Queue',
      { RedrivePolicy: { maxReceiveCount: 5 } },
      all('Lambda::EventSourceMapping').length,
    );
  });

  it('reconciles ten projects at a time, each in an invocation of its own', () => {
    template.hasResourceProperties('AWS::Lambda::EventSourceMapping', {
      BatchSize: 1,
      ScalingConfig: { MaximumConcurrency: 10 },
    });
    template.resourcePropertiesCountIs('AWS::SQS::Queue', { VisibilityTimeout: 1800 }, 1);
    template.resourcePropertiesCountIs('AWS::SQS::Queue', { VisibilityTimeout: 720 }, 2);
  });

  it('lets only the consumers that queue their own next step feed themselves', () => {
    const allowed = all('Lambda::Function').filter(({ RecursiveLoop }) => RecursiveLoop === 'Allow');
    expect(allowed.map(({ Handler }) => Handler)).toEqual(['spawn.handler', 'reconcile.handler']);
  });

  it('reconciles every five minutes, and raises the alarm when that stops', () => {
    template.hasResourceProperties('AWS::Events::Rule', { ScheduleExpression: 'rate(5 minutes)', State: 'ENABLED' });
    template.hasResourceProperties('AWS::CloudWatch::Alarm', {
      MetricName: 'ReconcilePasses',
      Period: 300,
      ComparisonOperator: 'LessThanThreshold',
      TreatMissingData: 'breaching',
    });
  });

  it("watches one metric for crashes, which every function's log feeds", () => {
    const filters = all('Logs::MetricFilter');
    const logs = all('Lambda::Function').map(({ LoggingConfig }) => LoggingConfig);
    expect(filters.map(({ LogGroupName }) => LogGroupName)).toEqual(logs.map(({ LogGroup }) => LogGroup));
    for (const log of logs) expect(log).toMatchObject({ LogFormat: 'JSON', SystemLogLevel: 'WARN' });
    for (const { FilterPattern, MetricTransformations } of filters) {
      expect(FilterPattern).toBe('{ ($.type = "platform.report") && ($.record.status != "success") }');
      const [{ MetricNamespace: Namespace, MetricName }] = MetricTransformations;
      template.hasResourceProperties('AWS::CloudWatch::Alarm', { Namespace, MetricName, Threshold: 1 });
    }
  });

  it('sends every alarm to a topic that CloudWatch may publish to', () => {
    template.allResourcesProperties('AWS::CloudWatch::Alarm', {
      AlarmActions: [stack.resolve(debt.alarmTopic.topicArn)],
    });
    expect(all('SNS::TopicPolicy')[0].PolicyDocument.Statement).toContainEqual(
      expect.objectContaining({ Effect: 'Allow', Principal: { Service: 'cloudwatch.amazonaws.com' } }),
    );
  });

  it('keeps the bucket private', () => {
    expect(Object.values(all('S3::Bucket')[0].PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
    expect(all('S3::BucketPolicy')[0].PolicyDocument.Statement.map(({ Effect }) => Effect)).toEqual(['Deny']);
  });

  it('runs Node 24 on arm64 outside any VPC, with logs that expire', () => {
    template.allResourcesProperties('AWS::Lambda::Function', {
      Runtime: 'nodejs24.x',
      Architectures: ['arm64'],
      VpcConfig: Match.absent(),
      LoggingConfig: { LogFormat: 'JSON', LogGroup: Match.anyValue() },
    });
    template.allResourcesProperties('AWS::Logs::LogGroup', { RetentionInDays: 30 });
  });

  it('uses no service that bills by the hour', () => {
    const services = new Set(Object.values(template.toJSON().Resources).map(({ Type }) => Type.split('::')[1]));
    expect([...services].sort().join(' ')).toBe(
      'ApiGatewayV2 CloudWatch DynamoDB Events IAM Lambda Logs S3 SNS SQS SecretsManager',
    );
  });

  it('passes the AWS Solutions rules of cdk-nag', () => {
    expect(new AwsSolutionsChecks().validateScope(stack).violations).toEqual([]);
  });
});

describe('a deploy over the first release', () => {
  const { Resources } = synth({ projects: { 'acme/web': web } }, 'MasterDebt').template.toJSON();
  const generated = { GenerateSecretString: { ExcludePunctuation: true, PasswordLength: 48 } };
  const key = (AttributeName, KeyType) => ({ AttributeName, KeyType });

  // CloudFormation replaces a resource whose logical id changes, or one of these properties.
  it.each([
    ['LedgerB7379752', { TableName: undefined, KeySchema: [key('pk', 'HASH'), key('sk', 'RANGE')] }],
    ['TrackersF039B083', { BucketName: undefined }],
    ['Gateway43CB3636', { ProtocolType: 'HTTP' }],
    ['GatewayStage04E5B0D6', { StageName: '$default' }],
    ['GatewayANYmasterdebtproxyD0D200D2', { RouteKey: 'ANY /master-debt/{proxy+}' }],
    ['SlackFunction4E9309F2', { FunctionName: undefined }],
    ['SlackFunctionFunctionUrlC0238149', { TargetFunctionArn: { 'Fn::GetAtt': ['SlackFunction4E9309F2', 'Arn'] } }],
    ['Secretsadmintoken084EFC99', { Name: 'MasterDebt/admin-token', ...generated }],
    ['SecretssigningkeyA55CBE79', { Name: 'MasterDebt/signing-key', ...generated }],
    ['Secretsreporttokenacme2Fweb0E3D3E7A', { Name: 'MasterDebt/report-token/acme/web', ...generated }],
    ['Secretsslack22874339', { Name: 'MasterDebt/slack', GenerateSecretString: undefined }],
    ['SecretsgithubB0870F91', { Name: 'MasterDebt/github', GenerateSecretString: undefined }],
    ['MessagingBus52612CDD', { Name: 'MasterDebtMessagingBusDBA121D9' }],
    ['MessagingSpawnQueue5B0734FA', { QueueName: undefined }],
    ['AlarmsTopic3A2DFEBA', { TopicName: undefined }],
  ])('keeps %s', (id, lasting) => {
    const { Properties = {} } = Resources[id];
    for (const [name, value] of Object.entries(lasting)) expect(Properties[name], name).toEqual(value);
  });
});

describe('roles', () => {
  it('gives each function its own, with no managed policy and no wide rights', () => {
    expect(new Set(all('Lambda::Function').map(({ Role }) => JSON.stringify(Role))).size).toBe(5);
    template.allResourcesProperties('AWS::IAM::Role', { ManagedPolicyArns: Match.absent() });
    const statements = Object.keys(debt.functions).flatMap(statementsOf);
    expect(statements.flatMap(({ Action }) => Action).filter((action) => /\*|Scan/.test(action))).toEqual([]);
    // IAM knows no narrower resource for reading the account's quota.
    expect(statements.filter(({ Resource }) => [Resource].flat().includes('*'))).toMatchObject([
      { Action: 'lambda:GetAccountSettings' },
    ]);
  });

  it('lets none change the code, where the command line that CI installs lies', () => {
    const actions = Object.keys(debt.functions).flatMap((name) => statementsOf(name).flatMap(({ Action }) => Action));
    expect(actions.filter((action) => /^(lambda|apigateway|cloudformation):(?!Get)/.test(action))).toEqual([]);
    const writes = Object.keys(debt.functions)
      .flatMap(statementsOf)
      .filter(({ Action }) => [Action].flat().includes('s3:PutObject'));
    for (const { Resource } of writes) expect(Resource).toEqual(stack.resolve(debt.trackerBucket.arnForObjects('*')));
    expect(writes).toHaveLength(1);
  });

  it('lets only the API read the tokens, and keeps the GitHub key from the Slack endpoint', () => {
    const readers = (secret) =>
      Object.keys(debt.functions).filter((name) => JSON.stringify(statementsOf(name)).includes(`secret:Ci/${secret}`));
    expect(readers('admin-token')).toEqual(['api']);
    expect(readers('report-token')).toEqual(['api']);
    expect(readers('github')).not.toContain('slack');
  });
});

describe('secrets', () => {
  it('generates tokens in AWS, and gives what people store no value that a deploy could write back', () => {
    const secrets = all('SecretsManager::Secret');
    expect(secrets.map(({ Name, GenerateSecretString }) => [Name, Boolean(GenerateSecretString)]).sort()).toEqual([
      ['Ci/admin-token', true],
      ['Ci/github', false],
      ['Ci/report-token/acme/web', true],
      ['Ci/signing-key', true],
      ['Ci/slack', false],
    ]);
    expect(JSON.stringify(template)).not.toMatch(/"SecretString"|resolve:secretsmanager/);
  });
});

describe('with 300 projects', () => {
  const projects = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`acme/service-${index}`, web]));
  const large = synth({ projects: { ...projects, 'acme/web': web, 'acme--web': web } });

  it('needs no larger environment or policy', () => {
    const environments = (each) => each('Lambda::Function').map(({ Environment }) => Environment);
    expect(environments(large.all)).toEqual(environments(all));
    expect(large.all('IAM::Policy')).toEqual(all('IAM::Policy'));
  });

  it('leaves the secrets that were there untouched', () => {
    const secrets = (each) =>
      Object.entries(each.findResources('AWS::SecretsManager::Secret')).map(([id, { Properties }]) => [id, Properties]);
    expect(secrets(large.template)).toEqual(expect.arrayContaining(secrets(template)));
  });

  it('ships the new settings as new code', () => {
    expect(large.all('Lambda::Function')[0].Code.S3Key).not.toBe(all('Lambda::Function')[0].Code.S3Key);
  });
});

describe("in a team's own app", () => {
  it('fits twice in a stack, on its own schedule, tags and table', () => {
    const own = newStack();
    Tags.of(own).add('team', 'ci');
    new MasterDebt(own, 'Web debt', { timing: { reconcileEvery: '1m' } });
    new MasterDebt(own, 'Apps', { ledgerTable: 'restored' });
    const both = Template.fromStack(own);
    both.hasResourceProperties('AWS::SecretsManager::Secret', { Name: 'Ci/Web_debt/admin-token' });
    both.hasResourceProperties('AWS::SecretsManager::Secret', { Name: 'Ci/Apps/admin-token' });
    both.hasResourceProperties('AWS::Events::Rule', { ScheduleExpression: 'rate(1 minute)' });
    both.resourceCountIs('AWS::DynamoDB::Table', 1);
    both.resourcePropertiesCountIs(
      'AWS::Lambda::Function',
      { Environment: { Variables: { LEDGER_TABLE: 'restored' } } },
      5,
    );
  });

  it('has outputs by which setup tells two services apart', () => {
    const own = newStack();
    for (const id of ['Debt', 'Web debt']) new MasterDebt(own, id);
    const outputs = Object.entries(Template.fromStack(own).findOutputs('*')).map(([OutputKey, { Value }]) => ({
      OutputKey,
      OutputValue: typeof Value === 'string' ? Value : JSON.stringify(Value),
    }));
    expect(servicesIn(outputs).map(({ name, output }) => [name, output('ApiUrl'), output('NextCommand')])).toEqual([
      ['Ci/Debt', expect.stringContaining('"DebtGateway'), expect.stringContaining('--service Ci/Debt ')],
      ['Ci/Web_debt', expect.stringContaining('"WebdebtGateway'), expect.stringContaining('--service Ci/Web_debt ')],
    ]);
  });

  it('names every fault in the props at once', () => {
    const props = {
      enabld: true,
      maxInFlight: -1,
      timing: { reconcileEvery: '90s' },
      projects: { 'acme/web': { runner: { type: 'command', argv: ['fix'] }, slack: { channel: 'C1' } } },
    };
    const create = () => new MasterDebt(newStack(), 'Debt', props);
    for (const fault of [
      /configuration of Ci\/Debt/,
      /enabld: unknown key/,
      /maxInFlight:/,
      /timing.reconcileEvery: .*whole number of minutes/,
      /acme\/web.runner: .*master-debt serve/,
      /acme\/web.slack.approvers:/,
    ])
      expect(create).toThrow(fault);
  });

  it('refuses a value that is only known at deploy time', () => {
    const own = newStack();
    const engine = new CfnParameter(own, 'Engine').valueAsString;
    expect(() => new MasterDebt(own, 'Debt', { engine })).toThrow(/cannot hold CDK tokens/);
  });
});
