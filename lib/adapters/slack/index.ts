import { ownersChannel } from '../../core/debt/owners.ts';
import type { Finding } from '../../protocol/answers.ts';
import type { Chat, Probe, Secrets } from '../../service/ports.ts';
import { messageOf } from '../../util/errors.ts';
import { alertOf, cardOf, troubleOf } from './card.ts';

/** No previews: Slack would fetch the tracker's private link. */
const AS_WRITTEN = { mrkdwn: false, parse: 'none', unfurl_links: false, unfurl_media: false } as const;

const CLOSED_TO_US = ['channel_not_found', 'not_in_channel', 'is_archived'];

const slackErrorOf = (error: unknown): string | undefined => (error as { data?: { error?: string } }).data?.error;

/** A card is referred to as `channel/ts`. */
const placeOf = (card: string) => {
  const [channel = '', ts = ''] = card.split('/');
  return { channel, ts };
};

export function connectSlack(secrets: () => Promise<Secrets>, apiUrl?: string): { chat: Chat; probe: Probe } {
  async function client() {
    const [{ slackClient }, { slackBotToken }] = await Promise.all([import('./client.ts'), secrets()]);
    if (!slackBotToken) throw new Error('There is no Slack bot token.');
    return slackClient(slackBotToken, apiUrl);
  }

  const chat: Chat = {
    async post(notice) {
      const { project, view } = notice;
      const postIn = async (channel = project.slack?.channel ?? '') =>
        (await client()).chat.postMessage({ channel, ...cardOf(notice), ...AS_WRITTEN });
      const ownChannel = ownersChannel(project, view?.files ?? []);
      const posted = await postIn(ownChannel).catch((error) => {
        // A card that nobody sees would hold its place among the open ones for ever.
        if (!ownChannel || !CLOSED_TO_US.includes(slackErrorOf(error) ?? '')) throw error;
        return postIn();
      });
      return `${posted.channel}/${posted.ts}`;
    },
    async edit(card, notice) {
      await (await client()).chat.update({ ...placeOf(card), ...cardOf(notice), parse: 'none' }).catch((error) => {
        // A person deleted it. The tracker and the command line still have the file.
        if (slackErrorOf(error) !== 'message_not_found') throw error;
      });
    },
    async alert(card, notice) {
      const { channel, ts } = placeOf(card);
      await (await client()).chat.postMessage({
        channel,
        thread_ts: ts,
        reply_broadcast: true,
        ...alertOf(notice),
        ...AS_WRITTEN,
      });
    },
    async say({ name, slack }, text) {
      await (await client()).chat.postMessage({
        channel: slack?.channel ?? '',
        ...troubleOf(name, text),
        ...AS_WRITTEN,
      });
    },
  };

  const probe: Probe = async ({ slack }) => {
    if (!slack) return [];
    const failed = (detail: string, remedy: string): Finding[] => [{ check: 'Slack', ok: false, detail, remedy }];
    if (!(await secrets()).slackSigningSecret)
      return failed('There is no signing secret, so no click is accepted.', "Store the Slack app's signing secret.");
    try {
      const { user, team, response_metadata } = await (await client()).auth.test();
      if (response_metadata?.scopes?.includes('chat:write') === false) {
        return failed('The bot token lacks the chat:write scope.', 'Add the scope, and install the app again.');
      }
      return [
        {
          check: 'Slack',
          ok: true,
          detail: `Signed in as ${user} in ${team}. It has to be a member of ${slack.channel}.`,
        },
      ];
    } catch (error) {
      return failed(
        slackErrorOf(error) ?? messageOf(error),
        "Store the Slack app's bot token, which starts with xoxb-.",
      );
    }
  };

  return { chat, probe };
}
