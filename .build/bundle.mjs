import { execFile } from 'node:child_process';
import { readdir, rm } from 'node:fs/promises';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { copyGrammars } from './grammars.mjs';
import { buildHarnesses } from './harnesses.mjs';
import { notePackages, writeNotices } from './licenses.mjs';
import { packCli } from './pack-cli.mjs';
import { buildTrackerAssets } from './tracker-assets.mjs';

const common = {
  bundle: true,
  platform: 'node',
  format: 'esm',
  // The AWS SDK only tree-shakes through its ES module build.
  mainFields: ['module', 'main'],
  // Bundled CommonJS packages still call require() for Node's own modules.
  banner: { js: "import{createRequire as requireFrom}from'node:module';const require=requireFrom(import.meta.url);" },
  // Names are kept, for stack traces.
  minifySyntax: true,
  minifyWhitespace: true,
  // Node prints the whole line of an uncaught error.
  lineLimit: 500,
  logLevel: 'warning',
  plugins: [notePackages],
};

await rm('dist', { recursive: true, force: true });
await Promise.all([buildTrackerAssets(), buildHarnesses()]);

const declarations = promisify(execFile)(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'cdk']);

await build({
  ...common,
  entryPoints: { 'master-debt': 'lib/cli/commands/main.ts' },
  outdir: 'dist',
  target: 'node20',
  // Each command is a chunk of its own, so `report` never loads the service.
  splitting: true,
  chunkNames: '[name]-[hash]',
  // It has a native addon.
  external: ['level'],
  plugins: [...common.plugins, copyGrammars],
});

const buildLambdas = (files, chunkNames) =>
  build({
    ...common,
    entryPoints: files.map((file) => `functions/lambda/${file}`),
    outdir: 'dist/lambda',
    // Lambda has no package.json to say that these are modules.
    outExtension: { '.js': '.mjs' },
    target: 'node24',
    // Clients that few invocations need are imported on first use.
    splitting: true,
    chunkNames,
  });

// Shared code is cut into many small files, and each slows a cold start. CI waits for the api's, so it shares none.
await buildLambdas(['api.ts'], 'api-[name]-[hash]');
const others = (await readdir('functions/lambda')).filter((file) => file.endsWith('.ts') && file !== 'api.ts');
await buildLambdas(others, '[name]-[hash]');

await build({
  ...common,
  entryPoints: { cdk: 'cdk/index.ts', 'cdk-app': 'cdk/app.ts' },
  outdir: 'dist',
  target: 'node20',
  minifyWhitespace: false,
  external: ['aws-cdk-lib', 'constructs', 'zod'],
});

await writeNotices('dist/THIRD-PARTY-NOTICES.txt');
await declarations;
await packCli('dist/lambda/cli.tgz');
