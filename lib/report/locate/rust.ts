import { posix } from 'node:path';
import { NONE, type Place } from './paths.ts';
import { readSource } from './sources.ts';

/** The file of a Rust test, from nextest's names: `shop` or `shop::checkout` for the binary, `tax::tests::rounds` for it. */
export function filesOfRustTest(place: Place, binary: string, test: string): readonly string[] {
  const [crate, target] = binary.split('::');
  const modules = test.split('::');
  const declaration = `fn ${modules.pop()}(`;
  const folders = place.tree
    .endingIn(['Cargo.toml'])
    .filter((file) => /^\[package\][^[]*?^name *= *"([^"]+)"/m.exec(readSource(place, file))?.[1] === crate)
    .map(posix.dirname);
  const [base = '', ...roots] =
    target && !target.startsWith('bin/')
      ? [`tests/${target}`, `tests/${target}.rs`, `tests/${target}/main.rs`]
      : ['src', 'src/lib.rs', 'src/main.rs', `src/${target}.rs`];
  // A module is a file of its own or a block in its parent's, so the longest path is tried first.
  const nested = modules.flatMap((_, dropped) => {
    const module = posix.join(base, ...modules.slice(0, modules.length - dropped));
    return [`${module}.rs`, `${module}/mod.rs`];
  });
  const file = folders
    .flatMap((folder) => [...nested, ...roots].map((name) => posix.join(folder, name)))
    .find((name) => place.tree.has(name) && readSource(place, name).includes(declaration));
  return file ? [file] : NONE;
}
