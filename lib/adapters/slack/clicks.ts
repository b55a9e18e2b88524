import { createHmac } from 'node:crypto';
import * as z from 'zod';
import { listOf } from '../../protocol/list.ts';
import type { Notice } from '../../service/ports.ts';
import { matches } from '../../service/tokens.ts';
import { parseJson } from '../../util/parse.ts';

const WINDOW_SECONDS = 300;

/** Slack shows an error unless it has our answer in 3 seconds. */
const REPLY_TIMEOUT_MS = 1000;

const BUTTONS = ['approve', 'reject', 'dismiss', 'accept', 'retry'] as const;
export type Button = (typeof BUTTONS)[number];

export function isSignedBySlack(
  body: Buffer,
  headers: Record<string, string | undefined>,
  secret: string | undefined,
  now: number,
) {
  const timestamp = headers['x-slack-request-timestamp'];
  if (!secret || !(Math.abs(now / 1000 - Number(timestamp)) <= WINDOW_SECONDS)) return false;
  const signature = createHmac('sha256', secret).update(`v0:${timestamp}:`).update(body).digest('hex');
  return matches(headers['x-slack-signature'], `v0=${signature}`);
}

/** A project's name has no spaces. */
export const buttonValue = ({ project, task, ticket }: Notice): string => `${project.name} ${task} ${ticket}`;

const payloadSchema = z.object({
  type: z.string(),
  user: z.object({ id: z.string(), username: z.string().optional() }).optional(),
  response_url: z.string().optional(),
  actions: listOf(z.object({ action_id: z.string().optional(), value: z.string().optional() })).default([]),
});

export interface Click {
  action: Button;
  project: string;
  task: string;
  ticket: string;
  user: string;
  username?: string;
  responseUrl?: string;
}

/** Undefined for whatever else Slack sends to the request URL, such as its certificate check. */
export function clickIn(body: Buffer): Click | undefined {
  const text = new URLSearchParams(body.toString()).get('payload');
  if (text === null) return undefined;
  const { type, user, actions, response_url: responseUrl } = parseJson(payloadSchema, text, 'payload');
  const action = BUTTONS.find((button) => button === actions[0]?.action_id);
  const [project, task, ticket] = actions[0]?.value?.split(' ') ?? [];
  if (type !== 'block_actions' || !user || !action || !project || !task || !ticket) return undefined;
  return { action, project, task, ticket, user: user.id, username: user.username, responseUrl };
}

/** Only the clicker sees this, and the card stays as it is. */
export async function tellClicker({ responseUrl }: Click, text: string): Promise<void> {
  if (!responseUrl) return;
  const response = await fetch(responseUrl, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ response_type: 'ephemeral', replace_original: false, text }),
    signal: AbortSignal.timeout(REPLY_TIMEOUT_MS),
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
}
