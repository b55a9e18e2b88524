import * as z from 'zod';

/** A time, read as milliseconds. */
export const instant = z.string().transform(Date.parse);

export const nodesOf = <T extends z.ZodType>(node: T) =>
  z.object({ nodes: z.array(node) }).transform(({ nodes }) => nodes);

export const oids = nodesOf(z.object({ oid: z.string() }).transform(({ oid }) => oid));

/** The variables that name a repository, given as `owner/name`. */
export function ownerAndName(repository: string): { owner?: string; name?: string } {
  const [owner, name] = repository.split('/');
  return { owner, name };
}
