import { DeleteMessageCommand, ReceiveMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { checkout } from './checkout.ts';
import { frontDoor } from './front-door.ts';
import { lambda } from './lambda.ts';
import { ACCOUNT, awsEnv, REGION, startMoto } from './moto.ts';
import { startPolicyGate } from './policy-gate.ts';

/**
 * A bootstrapped account in moto. moto runs no function, so this plays API Gateway, Lambda and IAM, each as the
 * deployed template says. `env` is added to every function, to point it at stand-ins for Slack and GitHub.
 */
export async function startCloud(env) {
  let template;
  let functions = [];
  const all = (type) => Object.values(template.Resources).filter(({ Type }) => Type === `AWS::${type}`);
  const propertiesOf = (type) => all(type).map(({ Properties }) => Properties);
  const functionAt = (arnOrName) => functions.find(({ arn }) => arn.endsWith(arnOrName));
  const functionNamed = (name) => functions.find((each) => each.name === name);

  const gateway = await frontDoor((method, path) => {
    const routed = propertiesOf('ApiGatewayV2::Route').some(({ RouteKey }) =>
      new RegExp(`^${RouteKey.replace('ANY', '\\w+').replace('{proxy+}', '.+')}$`).test(`${method} ${path}`),
    );
    return routed && functionAt(propertiesOf('ApiGatewayV2::Integration')[0].IntegrationUri);
  });
  const functionUrl = await frontDoor(() => functionAt(propertiesOf('Lambda::Url')[0].TargetFunctionArn));
  const moto = await startMoto({ API_ENDPOINT: gateway.url, FUNCTION_URL: `${functionUrl.url}/` });
  const statementsOf = (name) =>
    propertiesOf('IAM::Policy')
      .filter(({ Roles }) => Roles.some((role) => functionNamed(name).role.endsWith(`/${role}`)))
      .flatMap(({ PolicyDocument }) => PolicyDocument.Statement);
  const gate = await startPolicyGate(moto.endpoint, statementsOf);
  const project = checkout(moto.endpoint);
  const sqs = new SQSClient(moto.config);
  const stopFunctions = () => Promise.all(functions.map((each) => each.stop()));

  /** Hands one batch to the mapping's function, and tells whether there was one. */
  async function poll({ EventSourceArn, FunctionName, BatchSize }) {
    const QueueUrl = `${moto.endpoint}/${ACCOUNT}/${EventSourceArn.split(':').pop()}`;
    const MaxNumberOfMessages = Math.min(BatchSize, 10);
    const { Messages = [] } = await sqs.send(new ReceiveMessageCommand({ QueueUrl, MaxNumberOfMessages }));
    if (Messages.length === 0) return false;
    const { batchItemFailures } = await functionAt(FunctionName).invoke({
      Records: Messages.map(({ MessageId, Body }) => ({ messageId: MessageId, body: Body, eventSource: 'aws:sqs' })),
    });
    for (const { MessageId, ReceiptHandle } of Messages)
      if (!batchItemFailures.some(({ itemIdentifier }) => itemIdentifier === MessageId))
        await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
    return true;
  }

  const cloud = {
    config: moto.config,
    /** What a person's shell needs to reach this account. */
    env: awsEnv(moto.endpoint),
    gate,
    statementsOf,
    outputs: {},
    functions: () => functions,
    template: () => template,
    /** The next invocations are cold starts, with nothing cached. */
    stopFunctions,

    async deploy(settings) {
      await stopFunctions();
      project.configure(settings);
      if (!template) await project.cdk('bootstrap', `aws://${ACCOUNT}/${REGION}`);
      // moto executes only the first change set of a stack, and forgets its parameters.
      const again = template ? ['--method', 'direct', '--no-previous-parameters'] : [];
      await project.cdk('deploy', '--require-approval', 'never', ...again);
      template = await (await fetch(`${moto.endpoint}/resolved/MasterDebt`)).json();
      cloud.outputs = Object.fromEntries(Object.entries(template.Outputs).map(([key, { Value }]) => [key, Value]));
      const host = { assembly: `${project.dir}/cdk.out`, endpoint: gate.url, env };
      functions = all('Lambda::Function').map((resource) => lambda(resource, host));
    },

    /** Delivers messages until no queue has one that is due. */
    async drain() {
      for (let busy = true; busy; ) {
        busy = false;
        for (const mapping of propertiesOf('Lambda::EventSourceMapping')) busy = (await poll(mapping)) || busy;
      }
    },

    /** Fires the schedule once, and runs the passes that it asks for. */
    async tick() {
      const { Targets } = propertiesOf('Events::Rule').find((rule) => rule.ScheduleExpression);
      await functionAt(Targets[0].Arn).invoke({ source: 'aws.events', 'detail-type': 'Scheduled Event', detail: {} });
      const upkeep = propertiesOf('Lambda::EventSourceMapping').find(({ EventSourceArn }) =>
        /Upkeep/.test(EventSourceArn),
      );
      while (await poll(upkeep));
    },

    async stop() {
      await stopFunctions();
      for (const server of [gateway, functionUrl, gate, moto]) await server.stop();
      project.remove();
    },
  };
  return cloud;
}
