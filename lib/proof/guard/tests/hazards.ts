import { groupBy } from '../../../util/lists.ts';
import type { Rule } from '../finding.ts';
import { childOf, closest, type Node, outward, type Span, siblingOf, statementOf, unwrapped } from '../syntax/node.ts';
import { leadOf, type Piece, type Source } from '../syntax/source.ts';
import { anyOf, countUpTo, memoized } from '../util.ts';

/** Something around or before an assertion that can keep it from failing its test. */
export interface Hazard {
  rule: Rule;
  /** The construct, up to the code that it governs. */
  head: Piece;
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

const callsBack = (node: Node) => /\bdone\b/.test(node.code.slice(-80));

/** A handler that rethrows only some errors, or can return first, lets the others go. */
function alwaysFails({ type, role, children, code }: Node): boolean {
  if (role === 'handler' || role === 'function' || type === 'else_clause') return children.slice(-1).some(alwaysFails);
  const arms = children.filter(({ field }) => field === 'consequence' || field === 'alternative');
  if (role === 'branch') return arms.length > 1 && arms.every(alwaysFails);
  if (role !== 'block') return role !== 'switch' && PASSES_ON.test(code);
  const first = children.find((statement) => alwaysFails(statement) || /\breturn\b/.test(statement.code));
  return first !== undefined && alwaysFails(first);
}

function isSilenced({ role, children: [callee, args] }: Node): boolean {
  return role === 'call' && !!callee?.code.endsWith('.catch') && args?.children.every(alwaysFails) === false;
}

/** Finds the hazards of a file's assertions, which are in the order in which they start. */
export function hazardFinder(source: Source, assertions: Span[]) {
  const starts = assertions.map(({ start }) => start);
  const asserts = ({ start, end }: Span) => countUpTo(starts, end - 1) > countUpTo(starts, start - 1);
  const canFail = (piece: Piece) => asserts(piece) || PASSES_ON.test(piece.code);

  /** A branch is harmless if its other arm checks too, or if it only narrows a type that was just asserted. */
  function isHarmless(branch: Node, arm: Node): boolean {
    const condition = childOf(branch, 'condition')?.code ?? '';
    if (/^\(?(?:false|False|0)\)?$/.test(condition)) return false;
    if (branch.children.some((other) => other !== arm && other.field !== 'condition' && canFail(other))) return true;
    if (arm.field === 'alternative' && asserts({ start: branch.start, end: arm.start })) return true;
    const previous = siblingOf(statementOf(branch), -1);
    const names = condition.replace(/\b(?:not|await|typeof|isinstance)\b|let \w+\(\w+\)/g, '');
    const subject = /[a-zA-Z_][\w.]*/.exec(names);
    const asserted = previous && previous.role !== 'branch' && asserts(previous) ? leadOf(previous) : '';
    return subject !== null && asserted.split(/[^\w.]+/).includes(subject[0]);
  }

  function ruleFor(outer: Node, inner: Node): Rule | undefined {
    const { role, children } = outer;
    if (role === 'block' || role === 'function' || role === 'class') return undefined;
    const lead = leadOf(outer, inner);
    const isGoverned = !/^(?:condition|initializer|value)$/.test(inner.field ?? '');
    const isCaught = role === 'try' && children.some((part) => part.role === 'handler' && !alwaysFails(part));
    const isCallback = role === 'call' && inner.field === 'arguments';
    const isFloating = isCallback && /(?:\.then|\bwaitFor)$/.test(lead) && leadOf(statementOf(outer), outer) === '';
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
    const rest = source.piece(loop.end, loop.parent?.end ?? loop.end);
    return WAITS.test(loop.code) && (canFail(rest) || PASSES_ON.test(loop.code));
  });
  const hazard = (rule: Rule, node: Node, end: number, count = 1): Hazard => {
    const loop = closest(node, ({ role }) => role === 'loop');
    const takesDone = ({ role, children }: Node) => role === 'function' && /^\W*done\b/.test(children[0]?.code ?? '');
    const isDeferred =
      rule !== 'test-cut-short' && node.role === 'call' && !isSilenced(node) && closest(node, takesDone) !== undefined;
    const isLaterArm =
      node.parent?.type === 'else_clause' && asserts({ start: node.parent.parent?.start ?? 0, end: node.start });
    const isUnsure = (loop !== undefined && isWaiting(loop)) || isDeferred || isLaterArm;
    return { rule, head: source.piece(node.start, end), count, isUnsure };
  };

  /** What an exit leaves, and the branch that it is in. Leaving is no escape once that branch has made its own assertion. */
  function escapeBy(exit: Node) {
    const isReturn = !/^(?:break|continue)/.test(exit.type);
    const scope = closest(exit, ({ role, parent }) => !parent || role === 'function' || (role === 'loop' && !isReturn));
    const arm = closest(exit, (node) => node === scope || /^(?:branch|switch)$/.test(node.parent?.role ?? ''));
    const branch = arm === scope ? undefined : arm?.parent;
    const hasChecked = branch?.role === 'switch' || (branch && canFail(source.piece(branch.start, exit.end)));
    return hasChecked || (arm && branch && isHarmless(branch, arm)) ? [] : [{ scope, exit, branch }];
  }
  const exits = [...source.withRole('exit'), ...source.withRole('call').filter(({ code }) => code === 'done()')];
  const escapes = groupBy(exits.sort((a, b) => a.end - b.end).flatMap(escapeBy), ({ scope }) => scope);

  const around = memoized((inner: Node): Hazard[] => {
    const outer = inner.parent;
    if (!outer) return [];
    const rule = ruleFor(outer, inner);
    return rule ? [hazard(rule, outer, inner.start), ...around(outer)] : around(outer);
  });

  return (node: Node, verb = ''): Hazard[] => {
    const isAsync = /\b(?:resolves|rejects)\b/.test(verb) || node.code.startsWith('expect(page');
    const isUnawaited = isAsync && /^(?:void)?$/.test(leadOf(statementOf(node), node));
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
