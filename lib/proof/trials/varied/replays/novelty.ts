import { groupBy, tally } from '../../../../util/lists.ts';
import { entriesOf, kindOf, type Value } from './values.ts';

/** A call that a test makes. */
export interface Call {
  /** Which call of the test it is. */
  slot: string;
  callee: string;
  args: Value;
}

/** How far an input is from those of the tests. The farther it is, the likelier it makes no sense to the code. */
export const Distance = {
  usual: 0,
  /** A number or a length is outside their range. */
  outOfRange: 1,
  /** It has another form, such as a doubled comma or one more level. */
  otherForm: 2,
  /** It breaks a rule that they all keep: no negative number, a sorted list, a range that ends after it starts. */
  senseless: 3,
};

/** Something that is true of an input, such as `total.0 is negative`. `distance` is what it means if no test's input has it. */
export interface Trait {
  name: string;
  distance: number;
  amount?: number;
}

const MAX_FIELDS = 6;
/** A count that this many inputs agree on is a part of their form, like the two dots of a version. */
const MIN_SAMPLES_OF_A_FORM = 3;

const amount = (name: string, value = 0): Trait => ({ name, distance: Distance.outOfRange, amount: value });
const form = (name: string): Trait => ({ name, distance: Distance.otherForm });
const rule = (name: string): Trait => ({ name, distance: Distance.senseless });
const repeats = (path: string, items: unknown[]): Trait[] =>
  new Set(items.map((item) => JSON.stringify(item))).size < items.length ? [form(`${path} repeats an item`)] : [];

/** Each letter becomes `a` or `A`, and each number `0`. A word or a number is one character long. */
export const shapeOf = (text: string): string =>
  text
    .replace(/\p{Ll}+/gu, 'a')
    .replace(/\p{Lu}+/gu, 'A')
    .replace(/\d+/g, '0');

function traitsOfText(path: string, text: string): Trait[] {
  const shape = ['start', ...shapeOf(text), 'end'];
  const marks = tally(text.match(/[^\p{L}\p{N}]/gu) ?? []);
  return [
    ...shape.slice(1).map((next, index) => form(`${path} has ${shape[index]} before ${next}`)),
    ...repeats(path, text.match(/\p{L}+/gu) ?? []),
    amount(`${path} kinds of mark`, marks.size),
    ...[...marks].map(([mark, count]) => amount(`${path} ${mark} count`, count)),
    ...[...new Set(text.match(/\p{L}/gu))].map((letter) => amount(`${path} has ${letter}`)),
    ...(text.match(/\d+/g) ?? []).map((digits, index) => amount(`${path} number ${index}`, Number(digits))),
    amount(`${path} length`, text.length),
  ];
}

/** Which of two numbers is the larger: of neighbours in a list, and of any two fields of a record. */
function orderIn(path: string, group: Value): Trait[] {
  const kind = kindOf(group);
  const numbers = entriesOf(group).filter((entry): entry is [string, number] => typeof entry[1] === 'number');
  return numbers.flatMap(([key, one], index) =>
    numbers.slice(index + 1, kind === 'list' ? index + 2 : MAX_FIELDS).map(([otherKey, other]) => {
      const name = `${path} ${kind === 'list' ? '' : [key, otherKey]} ${Math.sign(other - one)}`;
      // A list may have to be sorted, and a pair may be a range. Other fields often have nothing to do with each other.
      const isOrdered = kind === 'list' || (kind === 'tuple' && numbers.length === 2);
      return one !== other && isOrdered ? rule(name) : form(name);
    }),
  );
}

function traitsOf(path: string, value: Value): Trait[] {
  const type = form(`${path} is ${kindOf(value)}`);
  if (typeof value === 'string') return [type, ...traitsOfText(path, value)];
  if (typeof value === 'number')
    return [
      type,
      amount(path, value),
      ...(value > 0 ? [] : [value ? rule(`${path} is negative`) : form(`${path} is 0`)]),
    ];
  if (!Array.isArray(value)) return [type];
  const entries = entriesOf(value);
  const items = entries.map(([, item]) => item);
  const isMixed = new Set(items.map(kindOf)).size > 1;
  const isRecord = ['arguments', 'tuple'].includes(value[0]) || (isMixed && value[0] !== 'list');
  const sizes = new Set(items.map((item) => (typeof item === 'string' || Array.isArray(item) ? item.length : 0)));
  return [
    type,
    items.length ? amount(`${path} count`, items.length) : form(`${path} is empty`),
    ...(isRecord ? [] : [...repeats(path, items), ...(sizes.size > 1 ? [form(`${path} is ragged`)] : [])]),
    ...orderIn(path, value),
    ...entries.flatMap(([key, item]) => traitsOf(`${path}.${isRecord ? key : '*'}`, item)),
  ];
}

/** Learns the traits of `examples`, and returns a function that lists what is new in other calls. */
export function noveltyBeside(examples: Call[]): (calls: Call[]) => Trait[] {
  const traitsIn = (calls: Call[]) => calls.flatMap(({ callee, args }) => traitsOf(callee, args));
  const known = new Map(
    [...groupBy(traitsIn(examples), ({ name }) => name)].map(([name, same]) => {
      const amounts = same.map(({ amount = 0 }) => amount).sort((one, other) => one - other);
      const [least = 0, most = 0] = [amounts[0], amounts.at(-1)];
      const isFixed = name.endsWith(' count') && least === most && same.length >= MIN_SAMPLES_OF_A_FORM;
      return [name, { least, most, isFixed }];
    }),
  );
  return (calls) =>
    traitsIn(calls).flatMap((trait) => {
      const { name, amount = 0 } = trait;
      const range = known.get(name);
      if (!range) return trait;
      if (range.least <= amount && amount <= range.most) return [];
      const side = `${name} is ${amount < range.least ? 'lower' : 'higher'}`;
      return range.isFixed ? form(side) : { ...trait, name: side };
    });
}

export const distanceOf = (novelty: Trait[]): number =>
  novelty.reduce((most, { distance }) => Math.max(most, distance), Distance.usual);
