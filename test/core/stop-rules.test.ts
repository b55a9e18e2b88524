import fc from 'fast-check';
import { expect, it } from 'vitest';
import { FLAKY_ROUNDS_IN_A_ROW, handBackText, stopRule } from '../../lib/core/task/stop-rules.ts';

const roundOf = (text) => {
  const [outcome, ...failure] = text.split(' ');
  const caughtUp = outcome === 'caught-up';
  return { job: 'job', outcome: caughtUp ? 'merged' : outcome, caughtUp, failure: failure.join(' ') };
};
const judge = (rounds) => stopRule(rounds.slice(0, -1), rounds.at(-1));

it.each([
  [['fixed a'], undefined],
  [['fixed a', 'fixed b', 'fixed a'], undefined],
  [['fixed a', 'unchanged a'], 'unchanged'],
  [['fixed a', 'handback a'], undefined],
  [['fixed a', 'fixed a'], 'repeated'],
  [['merged a', 'merged a'], 'repeated'],
  [['fixed test "adds"', "fixed  test 'adds' "], 'repeated'],
  [['fixed a', 'flaky a'], 'repeated'],
  [['fixed a', 'flaky b', 'flaky c', 'flaky a'], 'repeated'],
  [['fixed a', 'flaky b', 'fixed b'], undefined],
  [['fixed a', 'caught-up a'], undefined],
  [['caught-up a', 'fixed a'], undefined],
  [['caught-up a', 'caught-up a', 'flaky a'], undefined],
  [['fixed a', 'caught-up a', 'fixed a'], 'repeated'],
  [['flaky a', 'caught-up a', 'flaky a', 'caught-up a', 'flaky a'], 'flaky'],
  [['caught-up a', 'caught-up a', 'flaky a', 'caught-up a', 'caught-up a'], 'flaky'],
  [['fixed a', 'flaky b', 'flaky b'], undefined],
  [['fixed a', 'flaky b', 'flaky b', 'flaky b'], 'flaky'],
  [['fixed a', 'flaky b', 'flaky b', 'fixed c', 'flaky b'], undefined],
])('judges %j as %s', (rounds, rule) => {
  expect(judge(rounds.map(roundOf))).toBe(rule);
});

it('reads equal heads as unchanged, unless the round was flaky', () => {
  const heads = { headBefore: 'abcd', headAfter: 'abcd' };
  expect(['fixed a', 'flaky a'].map((text) => stopRule([], { ...roundOf(text), ...heads }))).toEqual([
    'unchanged',
    undefined,
  ]);
});

it.each(['unchanged', 'repeated', 'flaky'])('names the rule %s in its hand-back', (rule) => {
  expect(handBackText({ ...roundOf('fixed a'), rule })).toContain(`"${rule}"`);
});

const histories = (outcomes, minLength, maxLength) => fc.array(fc.constantFrom(...outcomes), { minLength, maxLength });
const stops = (rounds) => rounds.flatMap((_, index) => judge(rounds.slice(0, index + 1)) ?? []);

it('never stops rounds that each repair something other than the one before', () => {
  const property = fc.property(histories(['fixed', 'merged'], 1, 60), (outcomes) => {
    expect(stops(outcomes.map((outcome, index) => roundOf(`${outcome} ${index % 2}`)))).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});

it('soon stops rounds that keep meeting one failure', () => {
  const length = FLAKY_ROUNDS_IN_A_ROW + 1;
  const property = fc.property(histories(['fixed', 'merged', 'flaky'], length, length), (outcomes) => {
    expect(stops(outcomes.map((outcome) => roundOf(`${outcome} same`)))).not.toEqual([]);
  });
  fc.assert(property, { seed: 2 });
});
