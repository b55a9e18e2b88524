import type { Overview } from '../protocol/answers.ts';
import type { Entry } from './entries.ts';
import type { Link } from './rows.ts';

/** The request that a tracker answers. A copy that is stored or printed has none, and so no further pages. */
export interface Visit {
  /** What every link has to repeat, such as a signature. */
  query: Record<string, string>;
  from?: string;
  text?: string;
  /** Projects that there was no time to read. */
  unread: string[];
}

/** How to get at what a page has no room for. Each address is relative to the page's own. */
export interface Paging extends Pick<Visit, 'query' | 'text'> {
  first?: string;
  next?: string;
  /** On a page of several projects: the own pages of those that have more to show. */
  projects: Link[];
}

/** `leftOut` are the entries that the overviews have and the page lacks, in their order. */
export function pagingOf(visit: Visit, overviews: Overview[], leftOut: Entry[]): Paging {
  const { query, from, text, unread } = visit;
  const address = (more: object) => `?${new URLSearchParams({ ...query, ...more })}`;
  const search = text ? { text } : {};
  const [only] = overviews.length + unread.length === 1 ? overviews : [];
  const next = only && [leftOut[0]?.place, only.omitted?.next].filter(Boolean).sort()[0];
  const cut = new Set(leftOut.map(({ overview }) => overview));
  const partial = overviews.filter((each) => !only && (each.omitted || cut.has(each))).map(({ project }) => project);
  return {
    query,
    text,
    first: from || text ? address({}) : undefined,
    next: next && address({ ...search, from: next }),
    projects: [...partial, ...unread].map((name) => ({ label: name, url: address({ ...search, only: name }) })),
  };
}
