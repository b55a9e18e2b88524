import fc from 'fast-check';
import { expect, it } from 'vitest';
import { judgeRun } from '../../lib/core/evidence/run.ts';
import { reportSchema } from '../../lib/protocol/requests.ts';

const place = fc.option(fc.record({ index: fc.integer({ min: 1, max: 2 }), total: fc.constant(2) }), {
  nil: undefined,
  freq: 2,
});
const report = fc.record({
  v: fc.constant(1),
  failures: fc.array(
    fc.record({ kind: fc.constant('test'), file: fc.constantFrom('a', 'b'), name: fc.constantFrom('x', 'y') }),
    { maxLength: 3 },
  ),
  attempt: fc.integer({ min: 1, max: 2 }),
  partial: fc.boolean(),
  shard: place,
  page: place,
});

function verdict(reports) {
  const run = judgeRun(
    reports.map((body, at) => ({ run: 'r', time: 0, at, report: reportSchema.parse(body) })),
    0,
    1000,
  );
  const failures = [...run.failures.values()].flat().map(({ file, name }) => file + name);
  return { failures: failures.sort(), complete: run.complete, waiting: run.waiting };
}

it('judges a run the same in whatever order its reports arrive, and however often', () => {
  const property = fc.property(fc.array(report, { minLength: 1, maxLength: 8 }), (reports) => {
    expect(verdict([...reports.toReversed(), ...reports])).toEqual(verdict(reports));
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});
