import * as z from 'zod';
import { Room } from '../../../lib/protocol/answer-size.ts';
import type { ProjectList } from '../../../lib/protocol/answers.ts';
import { diagnose } from '../../../lib/service/reconcile/diagnose.ts';
import { filesAfter, fileWithItsTask, pullsAfter } from '../../../lib/service/view/listing.ts';
import { overview } from '../../../lib/service/view/overview.ts';
import { authenticate, projectOf } from './caller.ts';
import type { Endpoint } from './endpoints.ts';
import { json, queryOf } from './exchange.ts';

export const pageQuerySchema = z.object({
  after: z.string().max(200).optional().describe('The `next` of the page before.'),
});

export const filesQuerySchema = pageQuerySchema.extend({
  file: z.string().optional().describe('Lists just this file, and the others of its task.'),
});

export const getProjects: Endpoint = async (api, request) => {
  const { projects } = await authenticate(api, request);
  return json({
    projects: projects.map(({ name, runner, slack }) => ({ name, runner: runner?.type, slack: Boolean(slack) })),
  } satisfies ProjectList);
};

export const getStatus: Endpoint = async (api, request) =>
  json(await overview(api, projectOf(api, await authenticate(api, request)), {}, new Room()));

export const getFiles: Endpoint = async (api, request) => {
  const project = projectOf(api, await authenticate(api, request));
  const { file, after } = queryOf(request, filesQuerySchema);
  return json(await (file ? fileWithItsTask(api, project, file) : filesAfter(api, project, after)));
};

export const getPulls: Endpoint = async (api, request) => {
  const project = projectOf(api, await authenticate(api, request));
  return json(await pullsAfter(api, project, queryOf(request, pageQuerySchema).after));
};

export const getDoctor: Endpoint = async (api, request) => {
  const caller = await authenticate(api, request);
  const project = projectOf(api, caller);
  // Whoever has just stored a secret wants to hear about the new one.
  if (caller.role === 'admin') api.forgetSecrets?.();
  return json({ role: caller.role, findings: await diagnose(api, project, api.probes) });
};
