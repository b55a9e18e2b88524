import { memoized } from '../util.ts';
import type { Node, Span } from './node.ts';
import type { Source } from './source.ts';

export interface Link extends Span {
  name: string;
  /** Left out where the name is not called. */
  args?: Node[];
}

/** A run of names and calls, in any language. */
export interface Chain {
  node: Node;
  links: Link[];
  /** The chain without its arguments: `expect(a).not.toBe(b)` has the path `expect().not.toBe()`. */
  path: string;
}

const isLink = (node: Node | undefined) => node?.role === 'call' || node?.role === 'member';
const isArguments = ({ field, type }: Node) => field === 'arguments' || type === 'token_tree';

function addLinks(node: Node, links: Link[]): Link[] {
  const { start, end, children } = node;
  if (!isLink(node)) links.push({ start, end, name: children.length || node.role ? '_' : node.code });
  for (const part of isLink(node) ? children : []) {
    if (isArguments(part)) {
      // A template, a generator and the tokens of a Rust macro each count as one argument.
      const args = part.type.startsWith('argument') ? part.children : [part];
      const callee = links.at(-1)?.args ? undefined : links.pop();
      links.push({ start: callee?.start ?? part.start, end, name: callee?.name ?? '', args });
    } else if (part.type !== 'type_arguments' && part.type !== 'optional_chain') addLinks(part, links);
  }
  return links;
}

export function chainAt(node: Node): Chain {
  const links = addLinks(node, []);
  return { node, links, path: links.map(({ name, args }) => (args ? `${name}()` : name)).join('.') };
}

/** Each chain of a file at its full length. */
export const chainsOf = memoized((source: Source) =>
  source.nodes.filter((node) => isLink(node) && !isLink(node.parent)).map((node) => chainAt(node)),
);
