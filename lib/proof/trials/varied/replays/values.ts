import { clip } from '../../../../util/text.ts';

/** A value of JavaScript or Python, as a harness writes it. */
export type Value = null | boolean | number | string | Group;

/**
 * The items of an `object` or a `map` are pairs. A call's `arguments` are pairs too, keyed by position or by name. `other`
 * stands for what is not plain data, such as a function. An `error` has a type and a message.
 */
export type Group = [kind: Kind, ...items: Value[]];
type Kind = 'list' | 'tuple' | 'set' | 'object' | 'map' | 'arguments' | 'pair' | 'other' | 'error';

export const kindOf = (value: Value): string =>
  Array.isArray(value) ? value[0] : value === null ? 'null' : typeof value;
export const isKeyed = (value: Value): boolean => ['object', 'map', 'arguments'].includes(kindOf(value));
export const itemsOf = (value: Value): Value[] => (Array.isArray(value) && value[0] !== 'other' ? value.slice(1) : []);

/** The value of a pair. Anything else is its own value. */
export const heldBy = (item: Value): Value => (kindOf(item) === 'pair' ? (itemsOf(item)[1] ?? null) : item);

/** The items of a group by their keys, or else by their positions. */
export const entriesOf = (value: Value): [string, Value][] =>
  itemsOf(value).map((item, index) => [String(isKeyed(value) ? itemsOf(item)[0] : index), heldBy(item)]);

/** The value itself, and all that it holds at any depth. */
export const partsOf = (value: Value): Value[] => [value, ...itemsOf(value).flatMap(partsOf)];

function written(value: Value): string {
  if (!Array.isArray(value)) return JSON.stringify(value);
  if (value[0] === 'other') return typeof value[1] === 'string' ? value[1] : '…';
  if (value[0] === 'error') return `${value[1]}: ${value[2]}`;
  const items = entriesOf(value).map(([key, item]) => {
    const showsKey = value[0] === 'arguments' ? !/^\d+$/.test(key) : isKeyed(value);
    return showsKey ? `${key}: ${written(item)}` : written(item);
  });
  const [open, close] = value[0] === 'arguments' ? '()' : isKeyed(value) ? '{}' : '[]';
  return open + items.join(', ') + close;
}

export const valueInWords = (value: Value): string => clip(written(value), 120);
