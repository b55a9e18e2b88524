import { type Command, Option } from 'commander';
import { portNumber } from './serve.ts';

const HELP = `
Run it with the AWS credentials of \`cdk deploy\`. It is safe to run again, such as after adding a project.
Without a terminal it reads GITHUB_APP_ID, GITHUB_APP_PRIVATE_KEY, SLACK_BOT_TOKEN and SLACK_SIGNING_SECRET.
Exits 1 where GitHub or Slack is left to connect.

Examples:
  master-debt setup
  eval "$(master-debt setup --print-env)"`;

export function addSetupCommand(program: Command): void {
  program
    .command('setup')
    .description('connect a service on AWS to GitHub and Slack, and check it')
    .option('--stack <name>', 'the CloudFormation stack', 'MasterDebt')
    .option('--service <name>', 'which service, where the stack has several')
    .option('--region <name>', "the stack's region (default: that of your AWS settings)")
    .addOption(new Option('--replace <app...>', 'store new credentials over the old ones').choices(['github', 'slack']))
    .option('--port <number>', 'where the browser comes back to from GitHub, or 0 for any free one', portNumber, 0)
    .option('--no-browser', 'print the links, and open none')
    .option('--no-input', 'ask nothing, and wait for nobody')
    .option('--print-env', 'only print the line that signs a shell in as admin')
    .addHelpText('after', HELP)
    .action(async (options) => (await import('../setup/index.ts')).setup(options));
}
