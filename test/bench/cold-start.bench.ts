// What a cold start pays to import each Lambda bundle, beside the least that such a function could be.
// It times the Node that runs it. Lambda's is `.tools/env/bin/node24 --import tsx test/bench/cold-start.bench.ts`.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { SETTINGS_FILE } from '../../lib/adapters/aws/deployment.ts';
import { settingsSchema } from '../../lib/protocol/settings.ts';

const ROUNDS = 21;
const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const MINIMAL = `
  import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
  import { DynamoDBDocumentClient, GetCommand } from '@aws-sdk/lib-dynamodb';
  import middy from '@middy/core';
  import * as z from 'zod';
  const db = DynamoDBDocumentClient.from(new DynamoDBClient());
  const key = z.object({ pk: z.string() });
  export const handler = middy((event) => db.send(new GetCommand({ TableName: 'ledger', Key: key.parse(event) })));
`;

const TIMER = `
  const [started, cpu] = [performance.now(), process.cpuUsage()];
  for (const file of process.argv.slice(2)) await import('./' + file);
  const { user, system } = process.cpuUsage(cpu);
  console.log(JSON.stringify({ wall: performance.now() - started, cpu: (user + system) / 1000 }));
`;

const env = {
  AWS_REGION: 'us-east-1',
  AWS_ACCESS_KEY_ID: 'test',
  AWS_SECRET_ACCESS_KEY: 'test',
  AWS_ENDPOINT_URL: 'http://127.0.0.1:1',
  AWS_EC2_METADATA_DISABLED: 'true',
  DEPLOYMENT: 'Bench',
  PUBLIC_URL: 'http://127.0.0.1:1',
  LEDGER_TABLE: 'ledger',
};

const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'master-debt-bench-'));
fs.cpSync(path.join(ROOT, 'dist/lambda'), dir, { recursive: true });
fs.writeFileSync(path.join(dir, SETTINGS_FILE), JSON.stringify(settingsSchema.parse({ projects: { 'acme/web': {} } })));
fs.writeFileSync(path.join(dir, 'timer.mjs'), TIMER);
await build({
  stdin: { contents: MINIMAL, resolveDir: ROOT },
  outfile: path.join(dir, 'minimal.mjs'),
  bundle: true,
  minify: true,
  platform: 'node',
  format: 'esm',
  mainFields: ['module', 'main'],
  banner: { js: "import{createRequire}from'node:module';const require=createRequire(import.meta.url);" },
});

const clientsOfApi = fs.readdirSync(dir).filter((name) => /^api-(queue|bus)-/.test(name));
const cases = Object.entries({
  'minimal middy + zod + DynamoDB': ['minimal.mjs'],
  'api (triage)': ['api.mjs'],
  slack: ['slack.mjs'],
  'api, then the SQS and EventBridge clients': ['api.mjs', ...clientsOfApi],
}).map(([name, files]) => ({ name, files, samples: [] }));

// Taken in turns, so that a busy moment falls on all of them alike.
for (let round = 0; round < ROUNDS; round++)
  for (const { files, samples } of cases)
    samples.push(JSON.parse(execFileSync(process.execPath, ['timer.mjs', ...files], { cwd: dir, env, stdio: 'pipe' })));
fs.rmSync(dir, { recursive: true });

const median = ({ samples }, kind) => samples.map((sample) => sample[kind]).sort((a, b) => a - b)[(ROUNDS - 1) / 2];
const cells = (each, kind) =>
  `${median(each, kind).toFixed(0)} ms | ${(median(each, kind) / median(cases[0], kind)).toFixed(2)}`;

console.log(
  `Import in a new process, median of ${ROUNDS}, Node ${process.versions.node}. Target: 1.5 for api and slack.\n`,
);
console.log('| Bundle | Time | Ratio | Processor time | Ratio |\n|-|-|-|-|-|');
for (const each of cases) console.log(`| ${each.name} | ${cells(each, 'wall')} | ${cells(each, 'cpu')} |`);
