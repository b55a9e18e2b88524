import * as z from 'zod';
import * as answers from '../../../lib/protocol/answers.ts';
import * as requests from '../../../lib/protocol/requests.ts';
import * as endpoints from './endpoints.ts';
import { json } from './exchange.ts';
import { postJobToken } from './job-token.ts';
import { getPackedCli } from './packed-cli.ts';
import * as reading from './reading.ts';
import { getTracker, postTrackerLink, trackerQuerySchema } from './tracker.ts';

export const CREDENTIALS = {
  report: { type: 'http', scheme: 'bearer', description: 'A report token, or a GitHub Actions ID token.' },
  admin: { type: 'http', scheme: 'bearer', description: 'The admin token.' },
  job: { type: 'http', scheme: 'bearer', description: "The job's own token." },
  workflow: { type: 'http', scheme: 'bearer', description: 'The ID token of the run dispatched for the job.' },
  link: { type: 'apiKey', in: 'query', name: 'signature', description: 'Part of a link from /tracker-link.' },
  slack: { type: 'apiKey', in: 'header', name: 'X-Slack-Signature' },
};

/** What the OpenAPI description says of a route. */
export interface Description {
  summary: string;
  /** Any one of these opens it. */
  credentials: (keyof typeof CREDENTIALS)[];
  headers?: Record<string, string>;
  query?: z.ZodObject;
  /** A schema, or the media type of a body that is not JSON. */
  body?: z.ZodType | string;
  answer?: z.ZodType | string;
  /** Besides those that follow from its credentials and its body. */
  errors?: number[];
}

type Route = Description & { handle: endpoints.Endpoint };

const reader: Route['credentials'] = ['report', 'admin'];

const tracker = (format: answers.TrackerFormat, type: string, words: string): Route => ({
  summary: `The tracker as ${words}. With no project named, of all that the token opens`,
  handle: getTracker(format, type),
  credentials: [...reader, 'link'],
  query: trackerQuerySchema,
  answer: format === 'json' ? z.looseObject({}) : type,
  errors: [404],
});

export const ROUTES: Record<string, Route> = {
  'GET /health': {
    summary: 'Says that the service is up',
    handle: async () => json({ ok: true }),
    credentials: [],
    answer: z.object({ ok: z.literal(true) }),
  },
  'GET /cli.tgz': {
    summary: 'The command line that matches this service, for `npm install`',
    handle: getPackedCli,
    credentials: [],
    answer: 'application/gzip',
  },
  'POST /triage': {
    summary: "Takes a CI run's failures",
    handle: endpoints.postTriage,
    credentials: reader,
    headers: {
      'X-Master-Debt-Run': 'The CI run. Without it, each request is a run of its own.',
      'X-AMC-Source-Session-Id': "Provenance, kept as the claim's owner.",
    },
    body: requests.reportSchema,
    answer: answers.triageAnswerSchema,
    errors: [403, 429],
  },
  'POST /classify': {
    summary: "Tells a branch's new failures from pre-existing ones, and stores nothing",
    handle: endpoints.postClassify,
    credentials: reader,
    body: requests.reportSchema,
    answer: answers.triageAnswerSchema,
    errors: [403],
  },
  'GET /projects': {
    summary: 'The projects that the token opens',
    handle: reading.getProjects,
    credentials: reader,
    answer: answers.projectListSchema,
  },
  'GET /status': {
    summary: 'All that is known of a project, as far as one answer has room',
    handle: reading.getStatus,
    credentials: reader,
    answer: answers.overviewSchema,
    errors: [404],
  },
  'GET /files': {
    summary: "Every one of a project's files and flaky tests, in pages",
    handle: reading.getFiles,
    credentials: reader,
    query: reading.filesQuerySchema,
    answer: answers.filePageSchema,
    errors: [404],
  },
  'GET /pulls': {
    summary: 'Every branch that is opted in, in pages',
    handle: reading.getPulls,
    credentials: reader,
    query: reading.pageQuerySchema,
    answer: answers.pullPageSchema,
    errors: [404],
  },
  'GET /doctor': {
    summary: "Checks the service's side of the set-up",
    handle: reading.getDoctor,
    credentials: reader,
    answer: answers.diagnosisSchema,
    errors: [404],
  },
  'GET /tracker': tracker('html', 'text/html', 'a page'),
  'GET /tracker.md': tracker('md', 'text/markdown', 'Markdown'),
  'GET /tracker.json': tracker('json', 'application/json', 'the data that the page shows'),
  'POST /tracker-link': {
    summary: 'Makes a sign-in link to the tracker. With no project named, of all that the token opens',
    handle: postTrackerLink,
    credentials: reader,
    answer: answers.linkAnswerSchema,
    errors: [404],
  },
  'POST /actions': {
    summary: 'Decides on a file, or pauses or resumes a project',
    handle: endpoints.postAction,
    credentials: ['admin'],
    body: requests.actionSchema,
    answer: answers.actionAnswerSchema,
    errors: [403, 404, 409, 429],
  },
  'POST /drops': {
    summary: 'Says that a waiting fix was dropped',
    handle: endpoints.postDrop,
    credentials: reader,
    body: requests.dropSchema,
    answer: answers.dropAnswerSchema,
    errors: [403, 404, 429],
  },
  'POST /jobs/{id}/token': {
    summary: "Trades a workflow's ID token for its job's token",
    handle: postJobToken,
    credentials: ['workflow'],
    body: requests.jobTokenSchema,
    answer: z.object({ token: z.string(), pushToken: z.string().optional() }),
    errors: [403, 409, 503],
  },
  'POST /jobs/{id}/start': {
    summary: 'Takes a job',
    handle: endpoints.postJobStart,
    credentials: ['job'],
    body: requests.startSchema,
    answer: answers.assignmentSchema,
    errors: [409],
  },
  'POST /jobs/{id}/result': {
    summary: 'Ends a job',
    handle: endpoints.postJobResult,
    credentials: ['job'],
    body: requests.resultSchema,
    answer: z.object({ job: z.string() }),
    errors: [409],
  },
};

/** A function of its own answers this one. */
export const CLICK_ROUTE: Record<string, Description> = {
  'POST /slack': {
    summary: 'Takes a click on a card. On AWS it has a URL of its own',
    credentials: ['slack'],
    body: 'application/x-www-form-urlencoded',
  },
};
