import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import ms from 'ms';
import { apiHandler } from '../../functions/handlers/api.ts';
import { ledgerOn, randomId } from '../../lib/adapters/ledger/index.ts';
import { projectsOf, settingsSchema } from '../../lib/protocol/settings.ts';
import { notify } from '../../lib/service/notify/notify.ts';
import { consume, passOver } from './consume.ts';
import { memoryStore } from './memory-store.ts';

export const START = Date.UTC(2030, 0, 10, 9);
export const SECRETS = { adminToken: 'admin', reportToken: 'report', signingKey: 'key', projectTokens: {} };

export const failure = (file, more = {}) => ({
  kind: 'test',
  file,
  name: 'works',
  message: `${file} is broken`,
  ...more,
});
export const commit = (number) => ({ sha: number.toString(16).padStart(40, '0'), time: START / 1000 - 9000 + number });
export const filesNamed = (letters) => [...letters].map((letter) => failure(`${letter}.test.ts`));

/** A story on a store in memory, which is many times quicker than dynalite. */
export const quickStory = (settings) => story(memoryStore(), settings);

/** The real handlers and ledger, on a clock and with runners that the caller controls. */
export function story(
  store,
  { name = `acme/${randomId()}`, project: own = {}, forge, chat, secrets, others = {}, startAt = START, ...given } = {},
) {
  let clock = startAt;
  let runCount = 0;
  const now = () => ++clock;
  const logged = [];
  const log = {
    info() {},
    warn: (message) => logged.push(`warn: ${message}`),
    error(message, fields) {
      logged.push(`error: ${message}`);
      const text = `${message} ${JSON.stringify(fields)}`;
      if (!s.expectedErrors?.test(text)) unexpected.push(text);
    },
    count() {},
  };
  const unexpected = [];

  const runner = {
    async start({ id, token }) {
      s.runs.push({ id, token, alive: !s.startFails });
      if (s.startFails) throw new Error('No runner is free.');
      return { handle: id };
    },
    isAlive: async ({ job }) => s.runs.some((run) => run.id === job && run.alive),
    async cancel({ job }) {
      if (s.cancelFails) throw new Error('The runner is down.');
      for (const run of s.runs) if (run.id === job) Object.assign(run, { alive: false, cancelled: true });
    },
  };

  const service = {
    ledger: ledgerOn({ store, log, now, newId: randomId, jitter: (most) => sleep(Math.random() * most) }),
    queue: { send: async (message, delayMs = 0) => void s.messages.push({ message, dueAt: clock + delayMs }) },
    bus: {
      async publish(events) {
        if (s.busIsDown) throw new Error('The bus is down.');
        s.events.push(...events);
        if (chat) unheard.push(...events);
      },
    },
    log,
    now,
    newId: randomId,
    secrets: async () => ({ ...SECRETS, ...secrets?.(name) }),
    publicUrl: 'http://127.0.0.1:1',
    chat,
    trackers: { save: async (overview) => void s.trackers.push(overview) },
    runnerFor: () => runner,
    forgeFor: async () => forge,
    probes: [],
  };
  const api = apiHandler(service);
  const unheard = [];

  const s = {
    name,
    service,
    store,
    logged,
    runs: [],
    messages: [],
    events: [],
    trackers: [],

    /** Changes the settings, as a deploy would. */
    configure(change) {
      const projects = { [name]: { runner: { type: 'command', argv: ['fix'] }, ...own }, ...others };
      service.settings = settingsSchema.parse({
        enabled: true,
        mode: 'auto',
        runsPerMinute: 1000,
        projects,
        ...given,
        ...change,
      });
      service.projects = projectsOf(service.settings);
    },

    /** The service goes on after a fault and only logs it, so every step of a story ends by looking at the log. */
    async deliver() {
      await s.drain();
      assert.deepEqual(unexpected.splice(0), [], 'The service logged errors. Set `expectedErrors` to allow some.');
    },

    async drain() {
      while (!s.holdMessages) {
        const index = s.messages.findIndex(({ dueAt }) => dueAt <= clock);
        if (index >= 0) await consume(service, s.messages.splice(index, 1)[0].message);
        else if (unheard.length > 0)
          await notify(service, unheard.shift()).catch((error) =>
            log.error('An event failed', { cause: error.message }),
          );
        else return;
      }
    },

    async call(route, { body, token = 'report', headers, query } = {}) {
      const answer = await api(
        {
          rawPath: `/master-debt${route}`,
          queryStringParameters: query,
          headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
          body: typeof body === 'object' ? JSON.stringify(body) : body,
          requestContext: { http: { method: body === undefined ? 'GET' : 'POST' } },
        },
        {},
      );
      await s.deliver();
      const isJson = answer.headers['content-type'].includes('json') && !answer.isBase64Encoded;
      return { ...answer, code: answer.statusCode, json: isJson ? JSON.parse(answer.body) : undefined };
    },

    async ok(route, options) {
      const { code, body, json } = await s.call(route, options);
      assert.equal(code, 200, body);
      return json;
    },

    report: (failures, { run = `run-${++runCount}`, headers, ...more } = {}) =>
      s.ok('/triage', { body: { v: 1, failures, ...more }, headers: { 'x-master-debt-run': run, ...headers } }),
    async confirm(failures, more) {
      for (let count = 0; count < 3; count++) await s.report(failures, more);
    },
    act: (action, file, more) => s.call('/actions', { body: { action, file, ...more }, token: 'admin' }),
    drop: (body) => s.ok('/drops', { body }),

    overview: () => s.ok('/status'),
    file: async (file) => (await s.overview()).files.find((view) => view.file === file),
    status: async (file) => (await s.file(file))?.status,
    statuses: async () => (await s.overview()).files.map((view) => view.status),

    /** Takes the job of the nth run, counted from 1. */
    async take(nth, worker = 'worker') {
      const run = s.runs[nth - 1];
      return Object.assign(run, await s.ok(`/jobs/${run.id}/start`, { body: { worker }, token: run.token }));
    },
    async finish(nth, result) {
      const run = s.runs[nth - 1].brief ? s.runs[nth - 1] : await s.take(nth);
      await s.ok(`/jobs/${run.id}/result`, { body: result, token: run.token });
      return Object.assign(run, { alive: false });
    },

    async wait(duration) {
      clock += ms(duration);
      await s.deliver();
    },
    /** Runs the reconcile pass, after `duration`. */
    async pass(duration = '5m') {
      await s.wait(duration);
      await passOver(service);
      await s.deliver();
    },
  };
  s.configure();
  return s;
}
