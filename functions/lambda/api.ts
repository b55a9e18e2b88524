import { awsProbe } from '../../lib/adapters/aws/probe.ts';
import { connectSlack } from '../../lib/adapters/slack/index.ts';
import { apiHandler } from '../handlers/api.ts';
import { connectGitHub } from '../handlers/github.ts';
import { lambdaHost } from './host/index.ts';

const { service, forgetSecrets, logContext } = lambdaHost('api');
const github = connectGitHub({ env: process.env, secrets: service.secrets });
const slack = connectSlack(service.secrets, process.env.SLACK_API_URL);

const quotaProbe = async () => (await import('../../lib/adapters/aws/quota.ts')).probeQuota();

export const handler = apiHandler({
  ...service,
  github,
  forgetSecrets,
  probes: [awsProbe(service), quotaProbe, slack.probe, github.probe],
  packedCli: new URL('cli.tgz', import.meta.url),
}).use(logContext);
