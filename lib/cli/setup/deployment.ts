import { CloudFormationClient, DescribeStacksCommand, type Output } from '@aws-sdk/client-cloudformation';
import { PutSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { CLIENT_OPTIONS } from '../../adapters/aws/client-options.ts';
import { type SecretKind, secretName } from '../../adapters/aws/deployment.ts';
import { readSecret } from '../../adapters/aws/secrets.ts';
import { InputError, messageOf } from '../../util/errors.ts';

export interface StackOptions {
  stack: string;
  /** Which of several services in the stack, by the prefix of its secrets. */
  service?: string;
  region?: string;
}

/** A service on AWS, reached with the credentials of whoever deployed it. */
export interface Deployment {
  url: string;
  slackManifest: string;
  alarmTopic: string;
  read(kind: SecretKind): Promise<string | undefined>;
  store(kind: SecretKind, value: object): Promise<void>;
}

/** In a team's own app the CDK puts the construct's path before an output's name, and a hash after it. */
const outputKey = (path: string, name: string) => new RegExp(`^${path}${name}([0-9A-F]{8})?$`);

export function servicesIn(outputs: Output[]) {
  return outputs.flatMap(({ OutputKey = '', OutputValue = '' }) => {
    const path = outputKey('(\\w*)', 'SecretsPrefix').exec(OutputKey)?.[1];
    if (path === undefined) return [];
    const output = (name: string) => outputs.find((each) => outputKey(path, name).test(each.OutputKey ?? ''));
    return { name: OutputValue.replace(/\/$/, ''), output: (name: string) => output(name)?.OutputValue ?? '' };
  });
}

export async function findDeployment({ stack, service, region }: StackOptions): Promise<Deployment> {
  // We bundle an SDK that supports this Node, so its warning about later ones is not for our users.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const options = { ...CLIENT_OPTIONS, region };
  const { Stacks } = await new CloudFormationClient(options)
    .send(new DescribeStacksCommand({ StackName: stack }))
    .catch((error) => {
      const advice = 'Use the AWS credentials and the --region of `cdk deploy`, and name another stack with --stack.';
      throw new InputError(`Cannot read the stack ${stack}: ${messageOf(error)}\n${advice}`);
    });
  const services = servicesIn(Stacks?.[0]?.Outputs ?? []);
  if (!services.length) throw new InputError(`The stack ${stack} has no master-debt service. Has its deploy finished?`);
  const found = services.find(({ name }) => (service ? name === service : services.length === 1));
  if (!found) throw new InputError(`Choose one with --service: ${services.map(({ name }) => name).join(', ')}.`);

  const secrets = new SecretsManagerClient(options);
  return {
    url: found.output('ApiUrl'),
    slackManifest: found.output('SlackManifest'),
    alarmTopic: found.output('AlarmTopic'),
    read: (kind) => readSecret(secrets, secretName(found.name, kind)),
    async store(kind, value) {
      const secret = { SecretId: secretName(found.name, kind), SecretString: JSON.stringify(value) };
      await secrets.send(new PutSecretValueCommand(secret));
    },
  };
}
