import type { Gaps } from '../../protocol/answers.ts';
import type { Outline } from '../../protocol/requests.ts';
import { sha1 } from '../../util/text.ts';

/** Short, since a report names every test file. Two that collide only hide each other's absence. */
export const testFileHash = (file: string): string => sha1(file).slice(0, 8);

/** Compares a branch's run with the default branch's reports of one run, for signs that old debt is hiding a break. */
export function gapsIn(own: Outline, usual: Outline[]): Gaps {
  const ran = new Set(own.testFiles);
  const shared = (files: string[]) => files.filter((file) => ran.has(file)).length;
  // Several jobs may report under one check, each with its own files.
  const [alike = []] = usual.map(({ testFiles = [] }) => testFiles).sort((a, b) => shared(b) - shared(a));
  const codes = usual.flatMap(({ exitCode }) => exitCode ?? []);
  return {
    missingTestFiles: own.testFiles ? alike.filter((file) => !ran.has(file)) : [],
    usualExitCode: codes.length ? Math.max(...codes) : undefined,
  };
}
