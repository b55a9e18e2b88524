import { Mutator } from './mutations.ts';
import { type Call, Distance, distanceOf, noveltyBeside } from './novelty.ts';
import { type Script, siteOf } from './script.ts';
import { itemsOf, type Value } from './values.ts';

/** What one round noted, by slot: `12#1` for the first call at site 12, `12#1 after` for its arguments, `end` for an error. */
export type Seen = Record<string, Value>;

/** What each round of each test noted. A round is `first`, `last` or an index in the plan. */
export type Log = Map<string, Map<string | number, Seen>>;

export interface Round {
  /** The calls that get other arguments. */
  calls: Call[];
  distance: number;
}

/** A test, or one row of its table, and the rounds that it is to play. */
export interface Replay {
  id: string;
  /** It fails on the green code, so it is the test of a newer feature. */
  isNewer: boolean;
  rounds: Round[];
}

const MAX_ROUNDS = 2000;
const MAX_ROUNDS_OF_A_TEST = 800;
const DRAWS_FOR_A_ROUND = 3;
const MAX_REPLAYS = 30;
const MAX_CALLS_OF_A_TEST = 30;
const MAX_ARGUMENT_CHARACTERS = 2000;

function callsIn({ inputs }: Script, seen: Seen): Call[] {
  return Object.entries(seen).flatMap(([key, args]) => {
    const [slot = '', what] = key.split(' ');
    const callee = inputs.get(siteOf(slot));
    const canVary = itemsOf(args).length && JSON.stringify(args).length <= MAX_ARGUMENT_CHARACTERS;
    return what === 'given' && callee && canVary ? { slot, callee, args } : [];
  });
}

/** Draws rounds from the arguments that the tests passed on the green code. Those nearest to them come first. */
export function planFrom(script: Script, recorded: Log, constants: string[]): Replay[] {
  const order = [...script.tests.keys()];
  const tests = [...recorded]
    .map(([id, rounds]) => ({ id, seen: rounds.get('first') ?? {} }))
    .map(({ id, seen }) => ({ id, isNewer: 'end' in seen, calls: callsIn(script, seen).slice(0, MAX_CALLS_OF_A_TEST) }))
    .filter(({ calls }) => calls.length)
    .sort((one, other) => order.indexOf(siteOf(one.id)) - order.indexOf(siteOf(other.id)))
    .slice(0, MAX_REPLAYS);
  const learn = (from: typeof tests) => {
    const examples = from.flatMap(({ calls }) => calls);
    return { noveltyOf: noveltyBeside(examples), mutator: new Mutator(examples, constants) };
  };
  const [older, all] = [learn(tests.filter(({ isNewer }) => !isNewer)), learn(tests)];
  // What is newest in the input of a newer test is likely to bring out its feature, which the green code lacks.
  const ofFeatures = new Set(
    tests.flatMap(({ calls }) => {
      const novelty = older.noveltyOf(calls);
      return novelty.filter(({ distance }) => distance === distanceOf(novelty)).map(({ name }) => name);
    }),
  );

  const count = Math.min(MAX_ROUNDS_OF_A_TEST, MAX_ROUNDS / tests.length);
  return tests.map(({ id, isNewer, calls }) => {
    const { noveltyOf, mutator } = isNewer ? all : older;
    const drawn = new Set([JSON.stringify([])]);
    const rounds: Round[] = [];
    for (let draw = 0; draw < DRAWS_FOR_A_ROUND * count && rounds.length < count; draw++) {
      const varied = mutator.vary(calls);
      const key = JSON.stringify(varied);
      if (drawn.has(key)) continue;
      drawn.add(key);
      const novelty = noveltyOf(varied);
      const distance = distanceOf(novelty);
      if (distance < Distance.senseless && !novelty.some(({ name }) => ofFeatures.has(name)))
        rounds.push({ calls: varied, distance });
    }
    return { id, isNewer, rounds: rounds.sort((one, other) => one.distance - other.distance) };
  });
}
