// npx tsx test/measure/bill.ts: meters a stretch of ordinary traffic, and prices a month of it.
import { meteredStore } from '../support/metered-store.ts';
import { commit, failure, story } from '../support/story.ts';

const CHECKS = ['unit', 'lint', 'types'];
const FILES_IN_DEBT_PER_CHECK = 7;
const METERED_RUNS = 100;
const DAYS = 30;
const PASSES = DAYS * 24 * 12;

/** us-east-1 list prices in dollars, with no free tier. */
const PRICE = {
  readUnit: 0.125e-6,
  writeUnit: 0.625e-6,
  storedGb: 0.25 + 0.2,
  httpRequest: 1e-6,
  invocation: 0.2e-6,
  gbSecond: 0.0000133334,
  event: 1e-6,
  queueRequest: 0.4e-6,
  s3Put: 5e-6,
  logGb: 0.5,
  secret: 0.4,
  secretRead: 5e-6,
  metric: 0.3,
  alarmMetric: 0.1,
};

/** Guesses, since nothing here runs on Lambda. Its functions have 1 GB. */
const SECONDS = { report: 0.1, pass: 0.5, sweep: 0.5 };
/** A line of the access log, and a metric. */
const LOG_BYTES_PER_INVOCATION = 600;
/** With its receipt and its place in the history. Few of a branch's are stored, and those for three days. */
const STORED_BYTES_PER_REPORT = 1500;
const DEFAULT_BRANCH_SHARE = 1 / 5;
/** How many secrets a report and a sweep fetch, at most once a minute. */
const SECRETS_READ = { api: 1, reconcile: 3 };

const { store, metered, close } = await meteredStore();
const s = story(store, { mode: 'ask' });
const debt = (check) =>
  Array.from({ length: FILES_IN_DEBT_PER_CHECK }, (_, index) =>
    failure(`src/${check}/${'abcdefg'[index]}.ts`, {
      message: `expected ${index} to be 4 ${'at some frame '.repeat(20)}`,
    }),
  );
for (const check of CHECKS) await s.confirm(debt(check), { check, commit: commit(0) });

// One run in five is on the default branch. One in three has a failure of its own: a flake there, or the branch's fault.
s.events.length = 0;
const traffic = await metered(async () => {
  for (let run = 1; run <= METERED_RUNS; run++) {
    const side = { run: `ci-${run}`, commit: commit(run), branch: run % 5 === 0 ? undefined : 'topic' };
    for (const check of CHECKS) {
      const own = run % 3 === 0 && check === 'unit' ? [failure(`src/flaky-${run % 4}.ts`)] : [];
      await s.report([...debt(check), ...own], { check, ...side });
    }
  }
});
const events = s.events.length / METERED_RUNS;
const changes = s.events.filter(({ type }) => type === 'project-changed').length / METERED_RUNS;
const sweep = await metered(() => s.pass());
await s.pass('11m');
const pass = await metered(() => s.pass());
await close();

/** What every account gets free each month, if nothing else in it has used that up. */
const ALWAYS_FREE_USD = {
  Lambda: 1e6 * PRICE.invocation + 400_000 * PRICE.gbSecond,
  'SQS and EventBridge': 1e6 * PRICE.queueRequest,
  CloudWatch: 2 * PRICE.metric + 10 * PRICE.alarmMetric,
};

function bill(runsADay) {
  const runs = runsADay * DAYS;
  const reports = runs * CHECKS.length;
  // A pass sweeps where anything has changed in its period, and otherwise four times a day.
  const sweeps = Math.max(4 * DAYS, PASSES * (1 - Math.exp((-runs * changes) / PASSES)));
  // The timer and the project's message.
  const invocations = reports + 2 * PASSES;
  const units = (kind) => (runs * traffic[kind]) / METERED_RUNS + (PASSES - sweeps) * pass[kind] + sweeps * sweep[kind];
  const minutesWithReports = DAYS * 1440 * (1 - Math.exp(-runsADay / 1440));
  return {
    DynamoDB:
      units('readUnits') * PRICE.readUnit +
      units('writeUnits') * PRICE.writeUnit +
      (reports * DEFAULT_BRANCH_SHARE * STORED_BYTES_PER_REPORT * PRICE.storedGb) / 1e9,
    'API Gateway': reports * PRICE.httpRequest,
    Lambda:
      invocations * PRICE.invocation +
      (reports * SECONDS.report + PASSES * SECONDS.pass + sweeps * SECONDS.sweep) * PRICE.gbSecond,
    // Lambda polls each of three queues five at a time, every 20 seconds, even when they are empty.
    'SQS and EventBridge': runs * events * PRICE.event + (3 * PASSES + 3 * 5 * DAYS * 4320) * PRICE.queueRequest,
    S3: sweeps * 4 * PRICE.s3Put,
    'Secrets Manager':
      5 * PRICE.secret + (minutesWithReports * SECRETS_READ.api + sweeps * SECRETS_READ.reconcile) * PRICE.secretRead,
    // Metrics are billed for the hours in which they get data, which only two do all the time. The alarms watch six.
    CloudWatch: 2 * PRICE.metric + 6 * PRICE.alarmMetric + (invocations * LOG_BYTES_PER_INVOCATION * PRICE.logGb) / 1e9,
  };
}

const perRun = (kind) => (traffic[kind] / METERED_RUNS).toFixed(1);
console.log(
  `A run: ${perRun('requests')} requests, ${perRun('readUnits')} read units, ${perRun('writeUnits')} write units.`,
);
for (const [name, { requests, readUnits, writeUnits }] of Object.entries({ pass, sweep }))
  console.log(`A ${name}: ${requests} requests, ${readUnits} read units, ${writeUnits} write units.`);
const bills = [100, 1000, 100_000].map(bill);
const row = (name, amountOf) =>
  console.log(`| ${name} | ${bills.map((one) => `$${amountOf(one).toFixed(2)}`).join(' | ')} |`);
console.log('| Runs a day | 100 | 1,000 | 100,000 |\n|-|-:|-:|-:|');
for (const service of Object.keys(bills[0])) row(service, (one) => one[service]);
row('**A month, at list prices**', (one) => Object.values(one).reduce((sum, usd) => sum + usd));
row('**With the always-free allowances**', (one) =>
  Object.entries(one).reduce((sum, [service, usd]) => sum + Math.max(0, usd - (ALWAYS_FREE_USD[service] ?? 0)), 0),
);
