import { SLACK } from '../../adapters/aws/secrets.ts';
import { slackClient } from '../../adapters/slack/client.ts';
import { InputError, messageOf } from '../../util/errors.ts';
import type { Context, Step } from './step.ts';

const SIGNING_SECRET = /^[0-9a-f]{32,}$/i;

async function newCredentials({ env, person, deployment }: Context) {
  const { SLACK_BOT_TOKEN: botToken, SLACK_SIGNING_SECRET: signingSecret } = env;
  if (botToken && signingSecret) return { botToken: botToken.trim(), signingSecret: signingSecret.trim() };
  if (!person.isPresent) return undefined;
  person.say('Create the Slack app in your browser: choose your workspace, and accept what is filled in.');
  person.sendTo(`https://api.slack.com/apps?new_app=1&manifest_json=${encodeURIComponent(deployment.slackManifest)}`);
  return {
    signingSecret: await person.askSecret('Paste the Signing Secret, from Basic Information:'),
    botToken: await person.askSecret('Under Install App, install it, and paste the Bot User OAuth Token:'),
  };
}

export const connectSlack: Step = async (context) => {
  const { deployment, person, env } = context;
  if (!context.projects.some(({ slack }) => slack)) return void person.say('No project has a "slack" channel.');
  const isStored = SLACK.schema.safeParse(await deployment.read('slack')).success;
  if (isStored && !context.replace) return void person.say("The app's secrets are already stored.");

  const credentials = await newCredentials(context);
  if (!credentials) return 'Run setup on a terminal, or set SLACK_BOT_TOKEN and SLACK_SIGNING_SECRET.';
  // Slack has no call that checks a signing secret, so only a mix-up with the token can be caught.
  if (!SIGNING_SECRET.test(credentials.signingSecret))
    throw new InputError('That is not a signing secret, which has 32 hexadecimal digits. Nothing was stored.');
  const { user, team } = await slackClient(credentials.botToken, env.SLACK_API_URL)
    .auth.test()
    .catch((error) => {
      throw new InputError(`Slack did not take the bot token, so nothing was stored. ${messageOf(error)}`);
    });
  await deployment.store('slack', credentials);
  person.say(`The secrets of ${user} in ${team} are now stored. In each channel, type: /invite @${user}`);
};
