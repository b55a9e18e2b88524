import { remembered } from '../bag.ts';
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

function linksOf(source: Source, node: Node): Link[] {
  const { start, end, children } = node;
  if (!isLink(node)) return [{ start, end, name: children.length || node.role ? '_' : source.codeOf(node) }];
  const parts = children.filter((part) => !isArguments(part) && !/^(?:type_arguments|optional_chain)$/.test(part.type));
  const links = parts.flatMap((part) => linksOf(source, part));
  const list = children.find(isArguments);
  if (!list) return links;
  // A template, a generator and the tokens of a Rust macro each count as one argument.
  const args = /^argument/.test(list.type) ? list.children : [list];
  const callee = links.at(-1)?.args ? undefined : links.pop();
  return [...links, { name: callee?.name ?? '', start: callee?.start ?? list.start, end, args }];
}

export function chainAt(source: Source, node: Node): Chain {
  const links = linksOf(source, node);
  return { node, links, path: links.map(({ name, args }) => (args ? `${name}()` : name)).join('.') };
}

/** Each chain of a file at its full length. */
export const chainsOf = remembered((source: Source) =>
  source.nodes.filter((node) => isLink(node) && !isLink(node.parent)).map((node) => chainAt(source, node)),
);
