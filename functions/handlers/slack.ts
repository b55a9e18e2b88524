import middy from '@middy/core';
import { type Click, clickIn, isSignedBySlack, tellClicker } from '../../lib/adapters/slack/clicks.ts';
import { ownersApprovers } from '../../lib/core/debt/owners.ts';
import type { Project } from '../../lib/protocol/settings.ts';
import { readWork } from '../../lib/service/backlog.ts';
import { projectNamed, type Service, type WithSecrets } from '../../lib/service/context.ts';
import { click } from '../../lib/service/schedule/act.ts';
import { messageOf } from '../../lib/util/errors.ts';
import { bytesOf, errorsAsJson, Rejection, type Request, type Response } from './http/exchange.ts';

async function mayDecide(service: Service, project: Project, task: string, user: string): Promise<boolean> {
  if (!project.slack) return false;
  if (project.slack.approvers.includes(user)) return true;
  const debts = (await readWork(service, project, task))?.members.map(({ debt }) => debt) ?? [];
  return ownersApprovers(project, debts).includes(user);
}

/** Returns what the clicker has to be told, if the click did nothing. */
async function decide(service: Service, { project: name, task, ticket, action, user, username }: Click) {
  const project = projectNamed(service, name);
  if (!project || !(await mayDecide(service, project, task, user)))
    return 'Only the approvers listed in the settings can decide this.';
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
