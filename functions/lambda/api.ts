import { lambdaHost } from '../../lib/aws/host.ts';
import { awsProbe } from '../../lib/aws/probe.ts';
import { connectGitHub } from '../../lib/github/connect.ts';
import { connectSlack } from '../../lib/slack/index.ts';
import { apiHandler } from '../api.ts';

const { service, logContext } = lambdaHost('api');
const github = connectGitHub({ env: process.env, secrets: service.secrets });
const slack = connectSlack(service.secrets, process.env.SLACK_API_URL);

export const handler = apiHandler({ ...service, github, probes: [awsProbe(service), slack.probe, github.probe] }).use(
  logContext,
);
