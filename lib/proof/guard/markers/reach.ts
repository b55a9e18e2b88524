import { groupBy } from '../../../util/lists.ts';
import { closest, outward, targetOf } from '../syntax/node.ts';
import type { Source } from '../syntax/source.ts';
import type { Test, TestCode } from '../tests/inventory.ts';
import { memoized } from '../util.ts';
import type { Marker } from './find.ts';

const testsByAncestor = memoized(({ tests }: TestCode) =>
  groupBy(
    tests.flatMap((test) => outward(test.node).map((node) => ({ node, test }))),
    ({ node }) => node,
  ),
);
const usesByName = memoized(({ nodes, code }: Source) =>
  groupBy(nodes, ({ type, start, end }) => type.endsWith('identifier') && code.slice(start, end)),
);

/** The tests of its file that a marker applies to: its own, those that use the helper that it is in, or its suite's. */
export const reachOf = memoized(({ source, testCode, start, test }: Marker): Test[] => {
  if (test || !testCode) return test ? [test] : [];
  const suites = testsByAncestor(testCode);
  const reached = new Set<Test>();
  // This grows while it is walked, by the uses of each helper.
  const places = new Set([source.nodeAt(start)]);
  for (const place of places) {
    const definition = closest(place, ({ role }) => role === 'definition');
    const name = testCode.helperAround(place) ?? source.codeOf(definition && targetOf(definition));
    const uses = testCode.testAround(place) ? [] : (usesByName(source).get(name) ?? []);
    const suite = closest(place, (node) => suites.has(node));
    // A function that the file never names again is taken for a hook, which runs for each test.
    if (uses.length > 1) for (const use of uses) places.add(use);
    else for (const found of (suite && suites.get(suite)) ?? []) reached.add(found.test);
  }
  return [...reached];
});
