import {
  childOf,
  closest,
  holds,
  type Node,
  outward,
  type Source,
  type Span,
  type Test,
} from '../../../guard/index.ts';
import { bodyOf } from '../../failing-tests.ts';
import { isExpected, type ParsedFile } from '../../parsed-file.ts';
import { lineBreakAt, rewritten } from '../copies/edits.ts';
import { javascript } from './harness/javascript.ts';
import { python } from './harness/python.ts';

/** A test file with the places that a harness takes over. Each is known by its site: its index in `source.nodes`. */
export interface Script {
  source: Source;
  /** The tests that are replayed, by site. */
  tests: Map<number, Test>;
  /** The names of the calls whose arguments may change, by site. */
  inputs: Map<number, string>;
  /** The file's new text. Unless it `asserts`, its assertions only note what they are given. */
  text(options: { plan: string; log: string; asserts: boolean }): string;
}

const MAX_TESTS = 12;

/** The name of the input that says how many times a step is taken. */
export const TIMES = 'a step';

/** The site that a slot such as `12#1` belongs to. */
export const siteOf = (slot: string): number => Number.parseInt(slot, 10);

/** A test is about neither its runner nor its language. */
const LEFT_ALONE = new Set(
  `expect assert t vi jest sinon pytest mock mocker monkeypatch patch
   console require import super eval setTimeout sleep JSON Object Math Array Promise String Number Boolean
   print locals globals vars exec time asyncio open len list set tuple dict sorted str repr sum all any min max abs
   round isinstance type getattr setattr hasattr`.split(/\s+/),
);
/** Such an assertion stays, since it is what makes the call or catches the error. */
const RUNS_CODE = /throw|reject|raise|warn|^helper|^fail/;

/** `a.b.total` is called `total`. Undefined for what is no call, or is left alone. */
function nameOf(node: Node): string | undefined {
  const args = childOf(node, 'arguments');
  const callee = childOf(node, 'function', 'constructor')?.code ?? '';
  const isLeftAlone =
    LEFT_ALONE.has(/^\w*/.exec(callee)?.[0] ?? '') || /^self\.assert|\b(?:await|yield)\b/.test(callee);
  return args && args.role !== 'string' && !isLeftAlone ? /[\w$]*$/.exec(callee)?.[0] : undefined;
}

/** What an assertion is given: the sides of Python's comparison, or the arguments along `expect(a).toBe(b)`. */
function operandsOf(node: Node): Node[] {
  const [first] = node.children;
  if (!first) return [];
  if (node.type === 'assert_statement') return first.type === 'comparison_operator' ? first.children : [first];
  const earlier = first.role === 'call' || first.role === 'member' ? operandsOf(first) : [];
  const own = childOf(node, 'arguments')?.children ?? [];
  return [...earlier, ...own.filter(({ type }) => type !== 'keyword_argument')];
}

/** The failing tests, and then those that share most calls with them. They reach the same code with other kinds of input. */
function chooseTests(source: Source, all: Test[], failing: Test[]): Test[] {
  const calls = source.withRole('call');
  const namesIn = (test: Test) => calls.flatMap((call) => (holds(bodyOf(test) ?? test, call) && nameOf(call)) || []);
  const wanted = new Set(failing.flatMap(namesIn));
  const others = all
    .map((test) => ({ test, shared: new Set(namesIn(test).filter((name) => wanted.has(name))).size }))
    .filter(({ shared }) => shared)
    .sort((one, other) => other.shared - one.shared);
  const canRepeat = (test: Test) =>
    bodyOf(test) && !test.code.startsWith('async def') && !all.some((one) => one !== test && holds(test, one));
  return [...new Set([...failing, ...others.map(({ test }) => test)])].filter(canRepeat).slice(0, MAX_TESTS);
}

/** Undefined for a language that has no harness. */
export function scriptOf(parsed: ParsedFile, failing: Test[]): Script | undefined {
  const { file, text, source, testCode } = parsed;
  const harness = [javascript, python].find(({ files }) => files.test(file));
  if (!harness || !source || !testCode) return undefined;
  const sites = new Map(source.nodes.map((node, site) => [node, site]));
  const siteAt = (node: Node) => sites.get(node) ?? 0;
  const tests = chooseTests(source, testCode.tests, failing);
  const bodies = new Set(tests.map(bodyOf));
  const wrapped = new Map(tests.map((test) => [harness.wraps(bodyOf(test) ?? test.node), siteAt(test.node)]));
  const isReplayed = (node: Node) => closest(node, (outer) => bodies.has(outer));
  const isReached = (node: Node) => isReplayed(node) || testCode.ownersOf(node).helper;

  const assertionAt = (start: number) =>
    outward(source.nodeAt(start)).findLast(
      (node) => node.start === start && (node.role === 'call' || node.type === 'assert_statement') && isReached(node),
    );
  const assertions = new Set(testCode.assertions.map(({ verb, start }) => !RUNS_CODE.test(verb) && assertionAt(start)));
  const calls = new Set(source.nodes.filter((node) => nameOf(node) && isReached(node) && !assertions.has(node)));
  const isStep = ({ type, parent, children: [inner] }: Node) => {
    const call = inner?.type.startsWith('await') ? inner.children[0] : inner;
    return type === 'expression_statement' && bodies.has(parent) && call && calls.has(call);
  };
  const steps = new Set(source.nodes.filter(isStep));
  const inputs = [...calls, ...steps].filter((node) => isReplayed(node) && !isExpected(parsed, node));

  const textOf: Script['text'] = ({ plan, log, asserts }) => {
    const inside = (node: Node, span: Span = node) =>
      rewritten(
        text,
        span,
        node.children.filter((child) => holds(span, child)).map((child) => ({ ...child, to: whole(child) })),
      );
    const own = (node: Node): string => {
      const [site, args] = [siteAt(node), calls.has(node) && childOf(node, 'arguments')];
      if (!asserts && assertions.has(node)) return `_replay.see(${[site, ...operandsOf(node).map(whole)].join(', ')})`;
      if (args)
        return harness.call(site, inside(node, { start: node.start, end: args.start }), inside(args).slice(1, -1));
      return steps.has(node) ? harness.repeated(site, inside(node)) : inside(node);
    };
    const whole = (node: Node): string => {
      const site = wrapped.get(node);
      return site === undefined ? own(node) : harness.test(site, own(node), lineBreakAt(text, node));
    };
    // Some lines have to stay at the top of a file.
    const statements = source.nodes[0]?.children ?? [];
    const first = statements.findLastIndex(({ type }) => /^(?:future_import|hash_bang)/.test(type)) + 1;
    const prelude = harness.prelude(JSON.stringify(plan), JSON.stringify(log));
    return rewritten(
      text,
      { start: 0, end: text.length },
      statements.map((node) => ({ ...node, to: (node.index === first ? prelude : '') + whole(node) })),
    );
  };
  return {
    source,
    tests: new Map(tests.map((test) => [siteAt(test.node), test])),
    inputs: new Map(inputs.map((node) => [siteAt(node), nameOf(node) ?? TIMES])),
    text: textOf,
  };
}
