import { readFailingFile } from '../../lib/proof/trials/failing-tests.ts';

/** `commits` maps each commit's name to its files. */
export const repositoryOf = (commits) => ({
  read: async (commit, file) => commits[commit][file],
  files: async (commit) => Object.keys(commits[commit]),
});

/** The first of `files`, in which the tests of `faults` fail. */
export function failingIn(files, ...faults) {
  const [file] = Object.keys(files);
  const onBase = { target: {}, faults: faults.map((fault) => ({ kind: 'test', file, ...fault })) };
  return readFailingFile(repositoryOf({ base: files }), 'base', { file, failures: [], onBase });
}
