import middy from '@middy/core';
import { type Click, clickIn, isSignedBySlack, tellClicker } from '../../lib/adapters/slack/clicks.ts';
import { projectNamed, type Service, type WithSecrets } from '../../lib/service/context.ts';
import { click } from '../../lib/service/schedule/act.ts';
import { messageOf } from '../../lib/util/errors.ts';
import { bytesOf, errorsAsJson, Rejection, type Request, type Response } from './http/exchange.ts';

/** Returns what the clicker has to be told, if the click did nothing. */
async function decide(service: Service, { project: name, task, ticket, action, user, username }: Click) {
  const project = projectNamed(service, name);
  if (!project?.slack?.approvers.includes(user)) return 'Only the approvers listed in the settings can decide this.';
  return click(service, project, task, { action, ticket, by: username ? `${username} (${user})` : user });
}

export const slackHandler = (service: Service & WithSecrets) =>
  middy<Request, Response>()
    .use(errorsAsJson(service.log))
    .handler(async (request) => {
      const body = bytesOf(request);
      if (!isSignedBySlack(body, request.headers, (await service.secrets()).slackSigningSecret, service.now())) {
        throw new Rejection(401, 'The Slack signature is wrong, or over five minutes old.');
      }
      const clicked = clickIn(body);
      const refusal = clicked && (await decide(service, clicked));
      if (refusal) {
        await tellClicker(clicked, refusal).catch((error) =>
          service.log.warn('Slack took no reply', { cause: messageOf(error) }),
        );
      }
      return { statusCode: 200, body: '' };
    });
