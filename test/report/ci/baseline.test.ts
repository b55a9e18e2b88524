import path from 'node:path';
import { expect, test } from 'vitest';
import { classifyByBaseline, saveBaseline } from '../../../lib/report/ci/baseline.ts';
import { sandbox } from '../../support/sandbox.ts';

const debt = { check: 'gcc-style', failures: [{ kind: 'type', file: 'a.py' }], passed: [], skipped: [] };

test.each([
  [{ id: '1' }, 0],
  [{ id: '1', attempt: 2 }, 1],
  [{ id: '2' }, 1],
])("one run's reports add up, and a later one replaces them: %j", async (run, fresh) => {
  const file = path.join(sandbox().dir, 'baseline.json');
  await saveBaseline(file, [debt], { id: '1' });
  await saveBaseline(file, [{ ...debt, failures: [] }], run);
  expect((await classifyByBaseline(file, debt)).new).toHaveLength(fresh);
});
