import { rm } from 'node:fs/promises';
import { build } from 'esbuild';

const common = {
  bundle: true,
  platform: 'node',
  format: 'esm',
  // The AWS SDK only tree-shakes through its ES module build.
  mainFields: ['module', 'main'],
  // Bundled CommonJS packages still call require() for Node's own modules.
  banner: { js: "import{createRequire as requireFrom}from'node:module';const require=requireFrom(import.meta.url);" },
  minifySyntax: true,
  logLevel: 'warning',
};

await rm('dist', { recursive: true, force: true });

await build({
  ...common,
  entryPoints: { 'master-debt': 'lib/cli/main.ts' },
  outdir: 'dist',
  target: 'node20',
  // Each command is a chunk of its own, so `report` never loads the service.
  splitting: true,
  chunkNames: '[name]-[hash]',
  // One loads its operations by file name, and the other has a native addon.
  external: ['dynalite', 'level'],
});
