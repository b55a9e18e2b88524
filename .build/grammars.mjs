import { readFile } from 'node:fs/promises';

/** An esbuild plugin that copies the guard's parser and grammars into `grammars/`, and points its paths at the copies. */
export const copyGrammars = {
  name: 'copy-grammars',
  setup(build) {
    Object.assign(build.initialOptions, { loader: { '.wasm': 'file' }, assetNames: 'grammars/[name]' });
    build.onLoad({ filter: /guard[\\/]languages[\\/]wasm-files\.ts$/ }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      const copied = source.replace(/resolve\(('.*\.wasm')\)/g, 'fileURLToPath(new URL(require($1), import.meta.url))');
      return { contents: `import { fileURLToPath } from 'node:url';\n${copied}`, loader: 'ts' };
    });
  },
};
