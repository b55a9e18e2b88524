import { awsProbe } from '../../lib/adapters/aws/probe.ts';
import { connectSlack } from '../../lib/adapters/slack/index.ts';
import { apiHandler } from '../handlers/api.ts';
import { connectGitHub } from '../handlers/github.ts';
import { lambdaHost } from './host/index.ts';

const { service, logContext } = lambdaHost('api');
const github = connectGitHub({ env: process.env, secrets: service.secrets });
const slack = connectSlack(service.secrets, process.env.SLACK_API_URL);

export const handler = apiHandler({ ...service, github, probes: [awsProbe(service), slack.probe, github.probe] }).use(
  logContext,
);
