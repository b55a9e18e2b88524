import { createRequire } from 'node:module';

const { resolve } = createRequire(import.meta.url);

/** The build copies these into `dist` and points the paths there, so that users need not install the packages. */
export const WASM_FILES = {
  runtime: resolve('web-tree-sitter/web-tree-sitter.wasm'),
  javascript: resolve('tree-sitter-javascript/tree-sitter-javascript.wasm'),
  typescript: resolve('tree-sitter-typescript/tree-sitter-typescript.wasm'),
  tsx: resolve('tree-sitter-typescript/tree-sitter-tsx.wasm'),
  python: resolve('tree-sitter-python/tree-sitter-python.wasm'),
  go: resolve('tree-sitter-go/tree-sitter-go.wasm'),
  rust: resolve('tree-sitter-rust/tree-sitter-rust.wasm'),
  java: resolve('tree-sitter-java/tree-sitter-java.wasm'),
};

export type Grammar = Exclude<keyof typeof WASM_FILES, 'runtime'>;
