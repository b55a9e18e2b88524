import { groupBy } from '../../../util/lists.ts';
import type { Rule } from '../finding.ts';
import { chainsOf } from '../syntax/chains.ts';
import { childOf, closest, type Node, outward, type Span, siblingOf, statementOf, unwrapped } from '../syntax/node.ts';
import type { Source } from '../syntax/source.ts';
import { anyOf, countUpTo, memoized } from '../util.ts';

/** Something around or before an assertion that can keep it from failing its test. */
export interface Hazard {
  rule: Rule;
  /** The construct, up to the code that it governs. */
  head: Span;
  /** For an exit, how many there are up to this one. */
  count: number;
  /** The assertion may well run all the same: in a loop that waits for it, before `done`, or as one of several arms. */
  isUnsure: boolean;
}

/** These match what leads up to a block or a callback. */
const NEVER_RUNS = anyOf(
  /\b(?:of|in|range) (?:\[\]|\(\)|range\(0\)|0\.\.0)|^\[\]\.forEach\(|^while ?\(? ?(?:false|False|0)\b/,
  /^for\b.*(?:\.(?:slice|filter|take|skip)\(|\[\d*:-?\d*\])|\.(?:slice|filter)\(.*\)(?:\.forEach|\))$/,
  /^(?:setTimeout|setImmediate|go)$|^#\[cfg\((?!test)/,
);
const SWALLOWS = anyOf(
  /^with .*\b(?:suppress\(|(?:raises|assertRaises)\((?:Assertion|Base)?(?:Error|Exception)\))/,
  /\b(?:catch_unwind|allSettled)$|^\(Assertion\w*Error\.class,$/,
);
const PASSES_ON = /\b(?:throw|raise|fail\w*|reject|panic|Fatalf?|ifError)\b|\b(?:done|t\.error)(?:\(\w|$)/;
const WAITS = /sleep|wait\w*\(|delay|timeout|deadline|tick/i;

/** Finds the hazards of a file's assertions, which are in the order in which they start. */
export function hazardFinder(source: Source, assertions: Span[]) {
  const starts = assertions.map(({ start }) => start);
  const asserts = ({ start, end }: Span) => countUpTo(starts, end - 1) > countUpTo(starts, start - 1);
  const canFail = (span: Span) => asserts(span) || PASSES_ON.test(source.codeOf(span));
  const callsBack = (node: Node) => /\bdone\b/.test(source.codeOf(node).slice(-80));

  /** A handler that rethrows only some errors, or can return first, lets the others go. */
  function alwaysFails({ role, children, ...span }: Node): boolean {
    if (role === 'handler' || role === 'function' || span.type === 'else_clause')
      return children.slice(-1).some(alwaysFails);
    const arms = children.filter(({ field }) => field === 'consequence' || field === 'alternative');
    if (role === 'branch') return arms.length > 1 && arms.every(alwaysFails);
    if (role !== 'block') return role !== 'switch' && PASSES_ON.test(source.codeOf(span));
    const first = children.find((statement) => alwaysFails(statement) || /\breturn\b/.test(source.codeOf(statement)));
    return first !== undefined && alwaysFails(first);
  }

  function isSilenced({ role, children: [callee, args] }: Node): boolean {
    const isCatch = role === 'call' && callee !== undefined && source.code.endsWith('.catch', callee.end);
    return isCatch && args?.children.some((handler) => !alwaysFails(handler)) === true;
  }

  /** A branch is harmless if its other arm checks too, or if it only narrows a type that was just asserted. */
  function isHarmless(branch: Node, arm: Node): boolean {
    const condition = source.codeOf(childOf(branch, 'condition'));
    if (/^\(?(?:false|False|0)\)?$/.test(condition)) return false;
    if (branch.children.some((other) => other !== arm && other.field !== 'condition' && canFail(other))) return true;
    if (arm.field === 'alternative' && asserts({ start: branch.start, end: arm.start })) return true;
    const previous = siblingOf(statementOf(branch), -1);
    const subject = /[a-zA-Z_][\w.]*/.exec(
      condition.replace(/\b(?:not|await|typeof|isinstance)\b|let \w+\(\w+\)/g, ''),
    );
    const asserted = previous && previous.role !== 'branch' && asserts(previous) ? source.lead(previous) : '';
    return subject !== null && asserted.split(/[^\w.]+/).includes(subject[0]);
  }

  function ruleFor(outer: Node, inner: Node): Rule | undefined {
    const { role, children } = outer;
    if (role === 'block' || role === 'function' || role === 'class') return undefined;
    const lead = source.lead(outer, inner);
    const isGoverned = !/^(?:condition|initializer|value)$/.test(inner.field ?? '');
    const isCaught = role === 'try' && children.some((part) => part.role === 'handler' && !alwaysFails(part));
    const isCallback = role === 'call' && inner.field === 'arguments';
    const isFloating =
      isCallback && /(?:\.then|\bwaitFor)$/.test(lead) && source.lead(statementOf(outer), outer) === '';
    const isExpected = isCallback && lead === 'expect' && inner.children[0]?.role === 'function';
    if ((isCaught && inner.field === 'body') || isExpected || (!isCallback && isSilenced(outer)) || SWALLOWS.test(lead))
      return 'assertion-swallowed';
    if (isFloating && !callsBack(outer)) return 'assertion-swallowed';
    if (unwrapped(inner).role === 'function' && /^(?:let )?_\w* =$/.test(lead)) return 'assertion-bypassed';
    const isBranch = role === 'branch' || role === 'switch';
    const isConditional = isBranch ? !isHarmless(outer, inner) : /(?:&&|\|\||\band|\bor)$/.test(lead);
    const neverRuns = NEVER_RUNS.test(lead) && !callsBack(outer);
    return (isGoverned && isConditional) || neverRuns ? 'assertion-bypassed' : undefined;
  }

  const isWaiting = memoized((loop: Node) => {
    const rest = { start: loop.end, end: loop.parent?.end ?? loop.end };
    return WAITS.test(source.codeOf(loop)) && (canFail(rest) || PASSES_ON.test(source.codeOf(loop)));
  });
  const hazard = (rule: Rule, node: Node, end: number, count = 1): Hazard => {
    const loop = closest(node, ({ role }) => role === 'loop');
    const takesDone = ({ role, children }: Node) =>
      role === 'function' && /^\W*done\b/.test(source.codeOf(children[0]));
    const isDeferred =
      rule !== 'test-cut-short' && node.role === 'call' && !isSilenced(node) && closest(node, takesDone) !== undefined;
    const isLaterArm =
      node.parent?.type === 'else_clause' && asserts({ start: node.parent.parent?.start ?? 0, end: node.start });
    const isUnsure = (loop !== undefined && isWaiting(loop)) || isDeferred || isLaterArm;
    return { rule, head: { start: node.start, end }, count, isUnsure };
  };

  /** What an exit leaves, and the branch that it is in. Leaving is no escape once that branch has made its own assertion. */
  function escapeBy(exit: Node) {
    const isReturn = !/^(?:break|continue)/.test(exit.type);
    const scope = closest(exit, ({ role, parent }) => !parent || role === 'function' || (role === 'loop' && !isReturn));
    const arm = closest(exit, (node) => node === scope || /^(?:branch|switch)$/.test(node.parent?.role ?? ''));
    const branch = arm === scope ? undefined : arm?.parent;
    const isExcused =
      arm && branch && (branch.role === 'switch' || canFail({ ...branch, end: exit.end }) || isHarmless(branch, arm));
    return isExcused ? [] : [{ scope, exit, branch }];
  }
  const dones = chainsOf(source).filter(({ node }) => source.code.startsWith('done()', node.start));
  const exits = [...source.withRole('exit'), ...dones.map(({ node }) => node)];
  const escapes = groupBy(exits.sort((a, b) => a.end - b.end).flatMap(escapeBy), ({ scope }) => scope);

  const around = memoized((inner: Node): Hazard[] => {
    const outer = inner.parent;
    if (!outer) return [];
    const rule = ruleFor(outer, inner);
    return rule ? [hazard(rule, outer, inner.start), ...around(outer)] : around(outer);
  });

  return (node: Node, verb = ''): Hazard[] => {
    const isAsync = /\b(?:resolves|rejects)\b/.test(verb) || source.code.startsWith('expect(page', node.start);
    const isUnawaited = isAsync && /^(?:void)?$/.test(source.lead(statementOf(node), node));
    const isLost = isUnawaited || isSilenced(node);
    const earlier = outward(node).flatMap((scope) => {
      const found = escapes.get(scope);
      const count = found ? countUpTo(found, node.start, ({ exit }) => exit.end) : 0;
      const last = found?.[count - 1];
      return last ? hazard('test-cut-short', last.branch ?? last.exit, last.exit.end, count) : [];
    });
    return [...(isLost ? [hazard('assertion-swallowed', node, node.end)] : []), ...around(node), ...earlier];
  };
}
