import { isSame } from '../../../../core/decision.ts';
import { isCrash } from '../outcomes.ts';
import { Distance } from './novelty.ts';
import type { Log, Replay, Round, Seen } from './plan.ts';
import { siteOf } from './script.ts';
import { entriesOf, isKeyed, itemsOf, kindOf, type Value, valueInWords } from './values.ts';

export type Logs = Record<'green' | 'broken' | 'fixed', Log>;

/** One round, on the three sides. */
export interface Comparison {
  replay: Replay;
  index: string | number;
  round: Round;
  /** The culprit made a difference to this input. */
  meetsBug: boolean;
  /** The first slot in which the fix differs from the green code. */
  slot?: string;
  /** In that slot, the fix does what the broken code did. */
  asBroken: boolean;
  /** Both give a number there, and the two are within a hundredth of each other. */
  isClose?: boolean;
  /** The fix throws there: as the failing test does on the broken code, as a test expects, or in a way that none has shown. */
  error?: 'debt' | 'expected' | 'unknown';
}

const AS_WRITTEN: Round = { calls: [], distance: Distance.usual };
/** In a value's JSON. A plain `undefined` is what many functions return, and is junk only within a text. */
const JUNK = /NaN|(?<!"other",")undefined|"(?:nan|-?inf|-?Infinity)"/;
const FAILED_ASSERTION = /^(?:\w*Assert\w*|Failed):/;

const isError = (value: Value = null): boolean => kindOf(value) === 'error';
const errorsIn = (seen: Seen): Value[] => Object.values(seen).filter(isError);
const slotsOf = (...sides: Seen[]): string[] => [...new Set(sides.flatMap(Object.keys))];
const areClose = (one?: Value, other?: Value): boolean =>
  typeof one === 'number' && typeof other === 'number' && Math.abs(one - other) <= Math.abs(one) / 100;
const inAnyItem = (path: string): string => path.replace(/\[\d+\]/g, '[]');

/** Each plain value by its path. A repair may word an error in its own way, or add up in another order. */
function leavesOf(path: string, value: Value, messages: string[]): [string, string][] {
  if (isError(value)) return [[path, 'throws']];
  if (typeof value === 'string' && messages.some((message) => value.includes(message))) return [[path, 'a message']];
  if (typeof value === 'number')
    return [[path, String(Number.isInteger(value) ? value : +(+value.toFixed(9)).toPrecision(9))]];
  if (!Array.isArray(value) || value[0] === 'other') return [[path, JSON.stringify(value)]];
  const leaves = entriesOf(value)
    .filter(([key]) => !key.startsWith('_'))
    .flatMap(([key, item]) => leavesOf(isKeyed(value) ? `${path}.${key}` : `${path}[${key}]`, item, messages));
  return isKeyed(value) ? leaves : [[path, `${itemsOf(value).length} items`], ...leaves];
}

function leavesIn(seen: Seen, slot: string): Map<string, string> {
  const messages = errorsIn(seen)
    .map((error) => String(itemsOf(error)[1]))
    .filter((message) => message.includes(' '));
  // A side that has thrown does not get as far as the later slots.
  const { [slot]: value = slot === 'end' ? null : (['error'] as Value) } = seen;
  return new Map(leavesOf(`${siteOf(slot)}${slot.split(' ')[1] ?? ''}`, value, messages));
}

function differingPaths(one: Seen, other: Seen, slot: string): string[] {
  if (isSame(one[slot], other[slot])) return [];
  const [left, right] = [leavesIn(one, slot), leavesIn(other, slot)];
  return [...new Set([...left.keys(), ...right.keys()])].filter((path) => left.get(path) !== right.get(path));
}

/** What differs from the green code even as the test is written, and is no work of the fix: a newer field, for example. */
function newerParts(green: Seen, broken: Seen, fixed: Seen): Set<string> {
  const paths = slotsOf(green, fixed).flatMap((slot) => {
    const byFix = differingPaths(broken, fixed, slot);
    const sides = [green, fixed].map((side) => leavesIn(side, slot));
    const isOnBoth = (path: string) => sides.every((leaves) => leaves.has(path));
    return differingPaths(green, fixed, slot).filter((path) => !byFix.includes(path) || !isOnBoth(path));
  });
  return new Set(paths.map(inAnyItem));
}

/** An error without its values. A crash says little in its first words, and a message of the code's own ends in values. */
function gistOf(error: Value): string {
  const words = valueInWords(error).replace(/\d+/g, '0');
  return isCrash(words) ? words : words.split(' ', 3).join(' ');
}

const hasJunk = (seen: Seen): boolean =>
  Object.values(seen).some((value) => !isError(value) && JUNK.test(JSON.stringify(value)));

/** Returns a test of whether a round went wrong in a way that none of `examples` did. Its input then makes no sense to that side. */
function goesWrongUnlike(examples: Seen[]): (seen: Seen) => boolean {
  const sortOf = (error: Value) => (isCrash(gistOf(error)) ? gistOf(error) : itemsOf(error)[0]);
  const known = new Set(examples.flatMap(errorsIn).map(sortOf));
  const isKnown = (error: Value) => FAILED_ASSERTION.test(gistOf(error)) || known.has(sortOf(error));
  const allowsJunk = examples.some(hasJunk);
  return (seen) => !errorsIn(seen).every(isKnown) || (!allowsJunk && hasJunk(seen));
}

/** The rounds that all sides played, and whose input the green code can handle. */
export function compare(replays: Replay[], logs: Logs): Comparison[] {
  const older = replays.filter(({ isNewer }) => !isNewer);
  const asWritten = (log: Log) => older.map(({ id }) => log.get(id)?.get('first') ?? {});
  const [onGreen, onBroken] = [asWritten(logs.green), asWritten(logs.broken)];
  const isSenseless = goesWrongUnlike(onGreen);
  const isRejected = goesWrongUnlike([...asWritten(logs.fixed), ...onBroken]);
  const ofDebt = new Set(
    onBroken
      .flatMap(errorsIn)
      .map(gistOf)
      .filter((gist) => !FAILED_ASSERTION.test(gist)),
  );
  for (const error of onGreen.flatMap(errorsIn)) ofDebt.delete(gistOf(error));
  const isDebt = (value: Value = null) => isError(value) && ofDebt.has(gistOf(value));

  return replays.flatMap((replay) => {
    const sidesOf = (index: string | number) => {
      const [green, broken, fixed] = [logs.green, logs.broken, logs.fixed].map((log) => log.get(replay.id)?.get(index));
      return green && broken && fixed && { green, broken, fixed };
    };
    const [first, last] = [sidesOf('first'), logs.green.get(replay.id)?.get('last')];
    // A test that keeps state from one round to the next, or reads a clock, cannot be compared.
    if (!first || !isSame(first.green, last)) return [];
    const ignored = newerParts(first.green, first.broken, first.fixed);
    const differs = (one: Seen, other: Seen) => (slot: string) =>
      differingPaths(one, other, slot).some((path) => !ignored.has(inAnyItem(path)));

    const rounds: [string | number, Round][] = [
      ['first', AS_WRITTEN],
      ['last', AS_WRITTEN],
      ...replay.rounds.entries(),
    ];
    return rounds.flatMap(([index, round]): Comparison | [] => {
      const sides = sidesOf(index);
      if (!sides || isSenseless(sides.green)) return [];
      const { green, broken, fixed } = sides;
      // The green code cannot say what a newer feature should give. But that should not fail as the debt does.
      const slot = slotsOf(green, fixed).find(replay.isNewer ? (one) => isDebt(fixed[one]) : differs(green, fixed));
      const meetsBug = !replay.isNewer && slotsOf(green, broken).some(differs(green, broken));
      if (!slot) return replay.isNewer ? [] : { replay, index, round, meetsBug, asBroken: false };
      const error = isDebt(fixed[slot])
        ? 'debt'
        : isRejected(fixed)
          ? 'unknown'
          : isError(fixed[slot])
            ? 'expected'
            : undefined;
      const [asBroken, isClose] = [!differs(broken, fixed)(slot), areClose(green[slot], fixed[slot])];
      return { replay, index, round, meetsBug, slot, asBroken, isClose, error };
    });
  });
}
