import { firstLine } from '../../../util/text.ts';
import { childOf, holds, type Node, outward, type Source, targetOf, wordsOf } from '../../guard/index.ts';
import type { ParsedFile } from '../parsed-file.ts';
import type { Replacement } from './edits.ts';

const DUMP = /\bplain data: (\{.*\})$/;

/** Statements that fail with `fields` as JSON. The inside of an object of a class is its own affair, and becomes null. */
const FAILS_WITH: [RegExp, (fields: string) => string][] = [
  [
    /\.[cm]?[jt]sx?$/,
    (fields) =>
      `throw new Error('plain data: ' + JSON.stringify({${fields}}, (_, v) => /^(Object|Array|String|Number|Boolean)$/.test(v?.constructor?.name) ? v : null));`,
  ],
  [
    /\.py$/,
    (fields) =>
      `raise AssertionError('plain data: ' + __import__('json').dumps({${fields}}, skipkeys=True, default=lambda v: vars(v) if hasattr(v, '__dataclass_fields__') else None))`,
  ],
];

const OF_THE_RUNNER = /^(?:assert|expect|pytest\b|t\.)/;
const AWAITS_ERROR = /\.(?:rejects|resolves|throws|toThrow)|assertRaises/;

/** The calls in an assertion to what the test imports or has made, without those that are an argument of another. */
function productCalls(source: Source, assertion: Node, locals: string[]): Node[] {
  const known = new Set([...locals, ...source.withRole('import').flatMap((node) => [...wordsOf(node)])]);
  const hasOwnNames = (node: Node) =>
    holds(assertion, node) && (node.role === 'function' || /comprehension|generator/.test(node.type));
  const calls = source.withRole('call').filter((call) => {
    if (!holds(assertion, call) || outward(call).some(hasOwnNames)) return false;
    const [callee = '', root = ''] = /^(\w+)[\w.]*$/.exec(childOf(call, 'function')?.code ?? '') ?? [];
    return known.has(root) && !OF_THE_RUNNER.test(callee);
  });
  return calls
    .filter((call) => !calls.some((other) => other !== call && holds(other, call)))
    .map((call) => (call.parent?.type.startsWith('await') ? call.parent : call));
}

/**
 * An assertion often looks at one part of a result. This turns it into a failure that shows all of it: the test's
 * variables, and what its calls return. `edited` gives the text of a node in the copy that is being made.
 */
export function dumpFor(
  { file, source }: ParsedFile,
  assertion: Node,
  edited: (node: Node) => string,
): Replacement | undefined {
  const failsWith = FAILS_WITH.find(([pattern]) => pattern.test(file))?.[1];
  if (!source || !failsWith || AWAITS_ERROR.test(assertion.code)) return undefined;
  const locals = (assertion.parent?.children.slice(0, assertion.index) ?? [])
    .flatMap((statement) => [statement, ...statement.children].filter(({ role }) => role === 'definition'))
    .map((definition) => targetOf(definition)?.code ?? '')
    .filter((name) => /^\w+$/.test(name));
  const fields = [
    ...[...new Set(locals)].map((name) => `"${name}": ${name}`),
    ...productCalls(source, assertion, locals).map(
      (call) => `"${/([\w.]+)\(/.exec(call.code)?.[1]}()": ${edited(call)}`,
    ),
  ];
  return fields.length ? { start: assertion.start, end: assertion.end, to: failsWith(fields.join(', ')) } : undefined;
}

function partsOf(path: string, value: unknown): [string, string][] {
  if (Array.isArray(value))
    return [[`${path}.length`, `${value.length}`], ...value.flatMap((item, at) => partsOf(`${path}[${at}]`, item))];
  if (value && typeof value === 'object')
    return Object.entries(value).flatMap(([key, item]) =>
      key.startsWith('_') ? [] : partsOf(path ? `${path}.${key}` : key, item),
    );
  // The same sum in another order differs in its last digits.
  return value === null ? [] : [[path, JSON.stringify(typeof value === 'number' ? +value.toFixed(6) : value)]];
}

/** Each value of a dump by its path, such as `people[1].name`. Empty where the test said something else. */
export function partsIn(said = ''): Map<string, string> {
  try {
    return new Map(partsOf('', JSON.parse(DUMP.exec(firstLine(said))?.[1] ?? '{}')));
  } catch {
    // The runner has cut it short.
    return new Map();
  }
}
