/** What to paste at "Create an app from a manifest". The app only posts, and hears only clicks on its own cards. */
export const slackManifest = (requestUrl: string) => ({
  display_information: { name: 'master-debt', description: 'Asks before it fixes a red default branch.' },
  features: { bot_user: { display_name: 'master-debt', always_online: false } },
  oauth_config: { scopes: { bot: ['chat:write'] } },
  settings: { interactivity: { is_enabled: true, request_url: requestUrl } },
});
