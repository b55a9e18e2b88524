export function memoized<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as V;
  };
}

/** How many of the `items`, which are sorted by `keyOf`, are at most `limit`. */
export function countUpTo<T>(items: readonly T[], limit: number, keyOf: (item: T) => number = Number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keyOf(items[middle] as T) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));
export const everywhere = memoized((pattern: RegExp) => new RegExp(pattern.source, `${pattern.flags}g`));

/** A tag for templates that list patterns between spaces. Its regex matches a text that ends in one, after `lead`. */
export function endingIn(lead: RegExp) {
  return (...list: Parameters<typeof String.raw>) =>
    new RegExp(`(?:${lead.source})(?:${String.raw(...list).replace(/\s+/g, '|')})$`);
}
