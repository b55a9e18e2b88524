// npm run bench [-- TOPIC…]: runs the benchmarks one after another, each in a process of its own.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

const folder = fileURLToPath(new URL('.', import.meta.url));
const all = fs.readdirSync(folder).flatMap((name) => /^(.+)\.bench\.ts$/.exec(name)?.[1] ?? []);
for (const topic of process.argv.length > 2 ? process.argv.slice(2) : all) {
  console.log(`\n## ${topic}\n`);
  execFileSync(process.execPath, ['--import', 'tsx', `${folder}${topic}.bench.ts`], { stdio: 'inherit' });
}
