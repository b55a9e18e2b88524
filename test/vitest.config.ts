import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

/** Starting a process costs more as a worker grows, so the folders that start most come first. They also take longest. */
const FIRST = ['fixer', 'report/ci', 'init', 'runners', 'proof', 'github', 'local', 'operate', 'simulation', 'service'];

class ProcessesFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => [...FIRST, ''].findIndex((folder) => moduleId.includes(`/test/${folder}`));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  root: fileURLToPath(new URL('..', import.meta.url)),
  test: {
    globalSetup: ['test/support/build.ts'],
    env: { AWS_EC2_METADATA_DISABLED: 'true' },
    maxWorkers: '100%',
    sequence: { sequencer: ProcessesFirst },
    projects: [
      {
        extends: true,
        test: {
          name: 'quick',
          include: ['test/**/*.test.ts'],
          exclude: ['test/heavy/**', '**/fixtures/**'],
          // Files share a worker and its modules, so a test must undo what it changes in the process.
          isolate: false,
          // Optimising WebAssembly takes longer than it saves here, and its memory slows each start of a process.
          execArgv: ['--liftoff-only'],
          restoreMocks: true,
          unstubEnvs: true,
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      {
        extends: true,
        test: { name: 'heavy', include: ['test/heavy/**/*.test.ts'], testTimeout: 600_000, hookTimeout: 600_000 },
      },
    ],
  },
});
