import * as z from 'zod';
import { CLICK_ROUTE, CREDENTIALS, type Description, ROUTES } from '../../functions/handlers/http/routes.ts';
import { errorAnswerSchema } from '../../lib/protocol/answers.ts';
import manifest from '../../package.json' with { type: 'json' };

const ERRORS: Record<number, string> = {
  400: 'The request is not valid. The message names the first few fields at fault.',
  401: 'The credential is missing or wrong.',
  403: 'The service is not enabled, or the credential may not do this.',
  404: 'The settings have no such project.',
  409: 'It does not apply to the file or the job as it stands.',
  413: 'The body is over 1 MB.',
  429: 'Over runsPerMinute. Retry-After gives the seconds to wait.',
  503: 'GitHub cannot be asked just now, or the disk is full. Try again.',
};

/** Read as input, an answer's schema leaves room for the fields that a later version adds. */
function contentOf(shape: z.ZodType | string) {
  if (typeof shape === 'string') return { [shape]: { schema: { type: 'string' } } };
  const { $schema: _, ...schema } = z.toJSONSchema(shape, {
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema.format) delete jsonSchema.pattern;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return { 'application/json': { schema } };
}

function operationOf(name: string, { summary, credentials, headers, query, body, answer, errors = [] }: Description) {
  const forProject = credentials.includes('admin');
  const project = forProject && { 'X-Master-Debt-Project': 'Needed where the token fits several projects.' };
  const statuses = [
    ...(forProject || body ? [400] : []),
    ...(credentials.length ? [401] : []),
    ...(body ? [413] : []),
    ...errors,
  ];
  const schema = { type: 'string' };
  return {
    operationId: name.toLowerCase().replace(/\W+(\w)/g, (_, letter) => letter.toUpperCase()),
    summary,
    security: credentials.map((credential) => ({ [credential]: [] })),
    parameters: [
      ...(name.includes('{id}') ? [{ name: 'id', in: 'path', required: true, schema }] : []),
      ...Object.entries({ ...project, ...headers }).map(([name, description]) => ({
        name,
        in: 'header',
        description,
        schema,
      })),
      ...Object.entries(query?.shape ?? {}).map(([name, { description }]) => ({
        name,
        in: 'query',
        description,
        schema,
      })),
    ],
    requestBody: body && { required: true, content: contentOf(body) },
    responses: {
      200: { description: 'Done.', content: answer && contentOf(answer) },
      ...Object.fromEntries(statuses.map((status) => [status, { $ref: `#/components/responses/${status}` }])),
    },
  };
}

export const openApi = () => ({
  openapi: '3.1.0',
  info: { title: manifest.name, version: '1', description: manifest.description },
  servers: [{ url: '{url}/master-debt', variables: { url: { default: 'http://127.0.0.1:7373' } } }],
  paths: Object.fromEntries(
    Object.entries({ ...ROUTES, ...CLICK_ROUTE }).map(([name, route]) => {
      const [method = '', path] = name.split(' ');
      return [path, { [method.toLowerCase()]: operationOf(name, route) }];
    }),
  ),
  components: {
    securitySchemes: CREDENTIALS,
    schemas: { Error: contentOf(errorAnswerSchema)['application/json']?.schema },
    responses: Object.fromEntries(
      Object.entries(ERRORS).map(([status, description]) => [
        status,
        { description, content: { 'application/json': { schema: { $ref: '#/components/schemas/Error' } } } },
      ]),
    ),
  },
});
