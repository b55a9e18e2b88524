import { groupBy } from '../../../util/lists.ts';
import { remembered } from '../bag.ts';
import type { CodeFile } from '../code-file.ts';
import { childOf, type Node, outward, targetOf } from '../syntax/node.ts';
import type { Test } from '../tests/inventory.ts';
import type { Sighting } from './sightings.ts';

/** Functions that a runner calls for every test. */
const HOOK = /autouse|set_?up|TestMain|@Before|\binit\(/i;

const indexOf = remembered(({ source, testCode }: CodeFile) => {
  const placed = (testCode?.tests ?? []).flatMap((test) => [...outward(test.node)].map((node) => ({ node, test })));
  const names = source.nodes.filter(({ type }) => type.endsWith('identifier'));
  return { testsIn: groupBy(placed, ({ node }) => node), uses: groupBy(names, (name) => source.codeOf(name)) };
});

/** The tests of its file that a marker applies to: its own, those that use the helper that it is in, or its suite's. */
export const reachOf = remembered(({ in: code, start, test }: Sighting): Test[] => {
  if (test) return [test];
  const { source, testCode } = code;
  const { testsIn, uses } = indexOf(code);
  const reached = new Set<Test>();
  // The set grows while it is walked, by the uses of each helper.
  const places = new Set<Node | undefined>([source.nodeAt(start)]);
  const followed = new Set<string | undefined>();
  for (const place of places) {
    const around = [...outward(place)];
    const definition = around.find(({ role }) => role === 'definition');
    const name = testCode?.helperAround(place) ?? (definition && source.codeOf(targetOf(definition)));
    const named = testCode?.testAround(place) ? [] : (uses.get(name ?? '') ?? []);
    const helper = testCode?.helperAround(place) && around.find(({ role }) => role === 'function');
    const suite = around.find((node) => testsIn.has(node));
    if (named.length > 1 && !followed.has(name)) for (const use of named) places.add(use);
    const isForSuite = helper ? HOOK.test(source.lead(helper, childOf(helper, 'body'))) : named.length < 2;
    if (suite && (isForSuite || testCode?.testAround(place)))
      for (const found of testsIn.get(suite) ?? []) reached.add(found.test);
    followed.add(name);
  }
  return [...reached];
});
