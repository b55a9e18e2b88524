import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { fileOf, WRITERS, writeReport } from '../support/large-reports.ts';

// Whole processes, taking turns so that they share any noise. Run `npm run build` first.
// An argument picks one table: peers, small, check, baseline, resolve or formats.
const BIN = fileURLToPath(new URL('../../dist/master-debt.js', import.meta.url));
const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'master-debt-bench-'));
const at = (name) => path.join(dir, name);
const [usageFile, probe] = [at('usage.json'), at('probe.cjs')];
fs.writeFileSync(
  probe,
  `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(usageFile)}, JSON.stringify(process.resourceUsage())))`,
);

/** Only the index is filled, since `report` reads no source file that a report places. */
function repositoryOf(files) {
  const cwd = fs.mkdtempSync(at('repo-'));
  const git = (args, input?) => execFileSync('git', args, { cwd, input, encoding: 'utf8' }).trim();
  git(['init', '-q', '-b', 'main']);
  git(['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '-q', '--allow-empty', '-m', 'Start']);
  const blob = git(['hash-object', '-w', '--stdin'], '');
  git(
    ['update-index', '--index-info'],
    files
      .sort()
      .map((file) => `100644 ${blob}\t${file}\n`)
      .join(''),
  );
  return cwd;
}
const testFiles = (count) => Array.from({ length: count }, (_, n) => fileOf(n));

const ours = (cwd, file, failures) => ({ cwd, args: [BIN, 'report', file, '--dry-run'], says: `${failures} failure` });
const script = (code, says?) => ({ cwd: path.dirname(BIN), args: ['--input-type=module', '-e', code], says });

async function race(entrants, rounds) {
  const samples = entrants.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, { cwd, args, says = '', env, exitCode = 0 }] of entrants.entries()) {
      const start = performance.now();
      const options = { cwd, reject: false, extendEnv: false, env: { PATH: process.env.PATH, ...env } };
      const { stdout, ...ended } = await execa(process.execPath, ['-r', probe, ...args], options);
      const ms = performance.now() - start;
      assert.equal(ended.exitCode, exitCode, ended.stderr);
      assert.ok(stdout.replaceAll(',', '').startsWith(says), `expected "${says}", got "${stdout.slice(0, 100)}"`);
      const usage = JSON.parse(fs.readFileSync(usageFile, 'utf8'));
      samples[index].push({
        ms,
        cpu: (usage.userCPUTime + usage.systemCPUTime) / 1000,
        mb: usage.maxRSS / 1024,
        stdout,
      });
    }
  }
  const median = (runs, key) => Math.round(runs.map((run) => run[key]).sort((a, b) => a - b)[runs.length >> 1]);
  return samples.map((runs) => ({
    ...runs[0],
    ms: median(runs, 'ms'),
    cpu: median(runs, 'cpu'),
    mb: median(runs, 'mb'),
  }));
}

const megabytes = (file) => (fs.statSync(file).size / 1e6).toFixed(0);
const cells = ({ ms, cpu, mb }) => `${ms} | ${cpu} | ${mb}`;
const header = (first) => console.log(`\n| ${first} | Time (ms) | CPU (ms) | Peak memory (MB) |\n|-|-:|-:|-:|`);

const TABLES = {
  async peers() {
    const file = writeReport(at('junit.xml'), 'junit', 200_000, 100);
    const huge = writeReport(at('huge.xml'), 'junit', 2_000_000, 100);
    const quoted = JSON.stringify(file);
    const [own, ...peers] = await race(
      [
        ours(repositoryOf(testFiles(4000)), file, 2000),
        script(
          `import p from 'test-results-parser'; console.log(p.parse({ type: 'junit', files: [${quoted}] }).failed)`,
          '2000',
        ),
        script(
          `import { parse } from 'junit2json'; import fs from 'node:fs'; console.log((await parse(fs.readFileSync(${quoted}, 'utf8'))).testsuite.length)`,
          '4000',
        ),
      ],
      3,
    );
    const [large] = await race([ours(repositoryOf(testFiles(4000)), huge, 20_000)], 3);
    header('JUnit, 1 case in 100 failing');
    console.log(`| report, ${megabytes(file)} MB | ${cells(own)} |`);
    console.log(`| test-results-parser, the same file | ${cells(peers[0])} |`);
    console.log(`| junit2json, the same file | ${cells(peers[1])} |`);
    console.log(`| report, ${megabytes(huge)} MB | ${cells(large)} |`);
    const [faster] = peers.sort((a, b) => a.ms - b.ms);
    const ratio = (a, b) => (a / b).toFixed(2);
    console.log(
      `\nBeside the faster peer: ${ratio(faster.ms, own.ms)} times the speed (${ratio(faster.cpu, own.cpu)} by CPU time), ${ratio(own.mb, faster.mb)} of the memory.`,
    );
    console.log(
      `At ten times the size: ${ratio(large.ms, own.ms)} times the time, ${ratio(large.mb, own.mb)} times the memory.`,
    );
  },

  async small() {
    const server = http.createServer((request, response) => request.resume().on('end', () => response.end('{}')));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const env = { MASTER_DEBT_URL: `http://127.0.0.1:${server.address().port}`, MASTER_DEBT_TOKEN: 'bench' };
    const dry = ours(repositoryOf(testFiles(100)), writeReport(at('small.xml'), 'junit', 100, 50), 2);
    const results = await race([{ args: ['-e', '0'] }, dry, { ...dry, args: dry.args.slice(0, -1), env }], 21);
    server.close();
    header('JUnit, 100 cases');
    for (const [index, name] of ['bare node', 'report --dry-run', 'report, sent to a stub on loopback'].entries())
      console.log(`| ${name} | ${cells(results[index])} |`);
  },

  async check() {
    const cwd = repositoryOf(testFiles(4000));
    const sizes = { small: 100, large: 200_000 };
    // The tool only copies a report, so all that is timed is what `check` adds.
    const copying = (name) => ({
      run: ['sh', '-c', 'cp "$0" "$1"', writeReport(at(name), 'junit', sizes[name], 1e9), '{report}'],
    });
    fs.writeFileSync(
      path.join(cwd, '.master-debt.json'),
      JSON.stringify({ checks: { small: copying('small'), large: copying('large') } }),
    );
    header('JUnit');
    for (const [name, cases] of Object.entries(sizes)) {
      const check = {
        cwd,
        args: [BIN, 'check', name, '--dry-run', '--fail-on', 'any'],
        says: '1 failure',
        exitCode: 1,
      };
      const [byReport, byCheck] = await race([ours(cwd, at(name), 1), check], 5);
      console.log(
        `| report, ${cases.toLocaleString('en')} cases | ${cells(byReport)} |\n| check, the same | ${cells(byCheck)} |`,
      );
    }
  },

  async baseline() {
    const plain = ours(repositoryOf(testFiles(4000)), writeReport(at('tsc.log'), 'tsc', 20_000, 1), 20_000);
    const given = (...args) => ({ ...plain, args: [...plain.args, ...args, at('baseline.json')] });
    const results = await race([plain, given('--save-baseline'), given('--branch', 'topic', '--baseline')], 3);
    header('20,000 findings');
    for (const [index, name] of ['read', 'saved as a baseline', 'judged by it'].entries())
      console.log(`| ${name} | ${cells(results[index])} |`);
  },

  async resolve() {
    const large = repositoryOf(testFiles(200_000));
    const frame = (n) => `at test (/ci/shop/${fileOf(n * 20)}:3:5)`;
    const cases = Array.from(
      { length: 10_000 },
      (_, n) => `<testcase name="t${n}"><failure>Error\n ${frame(n)}</failure></testcase>`,
    );
    fs.writeFileSync(at('traces.xml'), `<testsuite>${cases.join('\n')}</testsuite>`);
    const results = await race(
      [ours(repositoryOf([]), at('traces.xml'), 10_000), ours(large, at('traces.xml'), 10_000)],
      5,
    );
    assert.ok(!results[1].stdout.includes('Unattributed'));
    header('10,000 failures, placed by their stack traces');
    console.log(
      `| no tracked files | ${cells(results[0])} |\n| 200,000 tracked files of one name | ${cells(results[1])} |`,
    );
  },

  async formats() {
    const cwd = repositoryOf(testFiles(4000));
    console.log('\n| Format | 100 cases (ms) | Large | Time (ms) | CPU (ms) | Peak memory (MB) |\n|-|-:|-|-:|-:|-:|');
    for (const [format, { findings }] of Object.entries(WRITERS)) {
      const count = findings ? 20_000 : 200_000;
      const [small, large] = await race(
        [
          ours(cwd, writeReport(at('small'), format, 100, 100), findings ? 100 : 1),
          ours(cwd, writeReport(at('large'), format, count, 100), findings ? count : count / 100),
        ],
        3,
      );
      const size = `${count.toLocaleString('en')} ${findings ? 'findings' : 'cases'}, ${megabytes(at('large'))} MB`;
      console.log(`| ${format} | ${small.ms} | ${size} | ${cells(large)} |`);
    }
  },
};

try {
  for (const [name, table] of Object.entries(TABLES)) if (name === (process.argv[2] ?? name)) await table();
} finally {
  fs.rmSync(dir, { recursive: true });
}
