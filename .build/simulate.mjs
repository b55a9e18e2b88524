// The simulation runs from a bundle, since tsx keeps the name of every closure and that slows each seed.
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const outfile = 'node_modules/.cache/simulate.mjs';
await build({
  entryPoints: ['test/simulation/run.ts'],
  outfile,
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
  sourcemap: true,
});
process.setSourceMapsEnabled(true);
await import(pathToFileURL(outfile));
