import { ArnFormat, Stack } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { CfnSecret, type CfnSecretProps } from 'aws-cdk-lib/aws-secretsmanager';
import { Construct } from 'constructs';
import { type SecretKind, secretName } from '../lib/adapters/aws/deployment.ts';
import { acknowledge } from './acknowledge.ts';

/** Changing this makes CloudFormation replace the value of every generated secret. */
const GENERATED = { generateSecretString: { passwordLength: 48, excludePunctuation: true } };

export class SecretStore extends Construct {
  readonly #deployment: string;

  constructor(scope: Construct, deployment: string, projects: string[]) {
    super(scope, 'Secrets');
    this.#deployment = deployment;

    const add = (kind: SecretKind, props: CfnSecretProps, project?: string) =>
      new CfnSecret(this, project ? `${kind}-${encodeURIComponent(project)}` : kind, {
        name: secretName(deployment, kind, project),
        ...props,
      });
    add('admin-token', { description: 'Allows every action.', ...GENERATED });
    add('signing-key', { description: 'Signs job tokens and tracker links.', ...GENERATED });
    for (const project of projects) add('report-token', { description: 'Reports and reads.', ...GENERATED }, project);
    // The template gives these no value at all, so no deploy has one to write over what a person stored.
    add('slack', { description: 'JSON with the botToken and signingSecret of the Slack app.' });
    add('github', { description: 'JSON with the appId and privateKey of the GitHub App.' });

    acknowledge(this, 'SMG4', 'CI, Slack and GitHub hold copies, so a person rotates these. That needs no deploy.');
  }

  allowReading(kinds: SecretKind[]): PolicyStatement {
    const arnOf = (kind: SecretKind) =>
      Stack.of(this).formatArn({
        service: 'secretsmanager',
        resource: 'secret',
        arnFormat: ArnFormat.COLON_RESOURCE_NAME,
        // An ARN ends in six random characters. One pattern for all report tokens keeps the policy within IAM's size limit.
        resourceName:
          kind === 'report-token'
            ? secretName(this.#deployment, kind, '*')
            : `${secretName(this.#deployment, kind)}-??????`,
      });
    return new PolicyStatement({ actions: ['secretsmanager:GetSecretValue'], resources: kinds.map(arnOf) });
  }
}
