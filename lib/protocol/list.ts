import * as z from 'zod';

const FAULTY_ITEMS_NAMED = 5;

/**
 * A list in a request. Zod would describe every faulty item, which for a megabyte of them takes seconds. So this counts
 * before it looks at any, and hands on no more of a faulty list than shows its first few faults.
 */
export function listOf<T extends z.ZodType>(item: T, most?: number) {
  return z.preprocess(
    (list, context) => {
      if (!Array.isArray(list)) return list;
      if (most && list.length > most) return context.addIssue(`at most ${most} fit in one request`);
      let faulty = 0;
      const last = list.findIndex((each) => !z.validate(item, each) && ++faulty === FAULTY_ITEMS_NAMED);
      return last < 0 ? list : list.slice(0, last + 1);
    },
    most ? z.array(item).max(most) : z.array(item),
  );
}
