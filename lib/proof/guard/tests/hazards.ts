import { countUpTo } from '../bag.ts';
import type { Rule } from '../finding.ts';
import { type Block, blocksAround, type Outline, type Statement } from '../syntax/statements.ts';

/** Something around or before an assertion that can keep it from failing its test. */
export interface Hazard {
  rule: Rule;
  at: number;
  /** For an exit, how many there are up to this one. */
  count: number;
}

const BRANCH = /^(?:if|else|elif|switch|case|match|while ?\(? ?(?:false|False|0))\b|(?:&&|\|\||\?|\band|\bor)$/;
const LOOP = /^(?:for|while|loop|do)\b/;
const CONTROL =
  /^(?:$|(?:if|else|elif|switch|case|match|select|for|while|loop|do|try|catch|except|finally|(?:async )?with|unsafe)\b|let .*\b(?:else$|match |if ))/;
const THINNED_LOOP =
  /^for\b.*(?:\.(?:slice|filter|take|skip)\(|\[\d*:-?\d*\])|\.(?:slice|filter)\(.*\)(?:\.forEach\(|\)\()/;
const NEVER_RUNS =
  /\b(?:of|in|range) (?:\[\]|\(\)|range\(0\)|0\.\.0)|(?<![\w)\]])\[\]\.forEach\(|\b(?:setTimeout|setImmediate)\(|^go func|#\[cfg\((?!test)|^(?:const|let) _\w* = (?:(?:async )?\(\) =>|\|\|)|^_ = func|^lambda\b|= lambda:$/;
const SWALLOWS =
  /\bsuppress\(|\braises\((?:Assertion|Base)?(?:Error|Exception)\)|\bassertRaises\(AssertionError|\bcatch_unwind\(|\bassertThrows\(Assertion|\bexpect\((?:async )?\(\) =>$|\ballSettled\(/;
const HANDLER = /^(?:catch|except)\b/;
const PASSES_ON = /\b(?:throw|raise|fail\w*|reject|panic)\b|\bdone\(\w/;
const SILENT_CATCH =
  /\.catch\(\s*(?:\(\w*\)|\w+)\s*=>\s*(?:\{\s*\}|undefined|null|console\b)|\.catch\((?:console\.\w+|noop)\)/;
const EXIT = /(?<![.\w])(?:(?:return|continue|break)\b|done\(\))/g;

/** Finds the hazards of a file's assertions, given where they all start. */
export function hazardFinder(outline: Outline, assertions: number[]) {
  const { source } = outline;
  const opening = (statement: Statement) => outline.opening(statement);
  const sibling = ({ block, index }: Statement, step: number) => block.statements[index + step];
  const asserts = (start: number, end: number) => countUpTo(assertions, end - 1) > countUpTo(assertions, start - 1);
  const fails = (statement: Statement) =>
    asserts(statement.start, statement.end) || PASSES_ON.test(source.codeOf(statement));

  /** A branch is harmless if its `else` checks too, or if it only narrows a type that was just asserted. */
  function isHarmless(branch: Statement, condition: string): boolean {
    const [previous, next] = [sibling(branch, -1), sibling(branch, 1)];
    if (/\b(?:false|False)\)?:?$|^if \(?0\b/.test(condition) && !/[=!]=/.test(condition)) return false;
    if (next && /^el(?:se|if)\b/.test(opening(next)) && fails(next)) return true;
    if (!previous) return false;
    if (/^el(?:se|if)\b/.test(condition)) return fails(previous);
    const subject = /[a-zA-Z_][\w.]*/.exec(
      condition.replace(/\b(?:(?:if|not|await|typeof|isinstance)\b|let \w+\(\w+\))/g, ''),
    )?.[0];
    const isNarrowing =
      subject !== undefined &&
      opening(previous)
        .split(/[^\w.]+/)
        .includes(subject);
    return isNarrowing && asserts(previous.start, previous.end) && !previous.body;
  }

  function isCaught(attempt: Statement): boolean {
    for (let next = sibling(attempt, 1); next && HANDLER.test(opening(next)); next = sibling(next, 1)) {
      if (!PASSES_ON.test(source.codeOf(next))) return true;
    }
    return false;
  }

  function ruleFor(statement: Statement, lead: string): Rule | undefined {
    const tail = source.code.slice(Math.max(statement.start, statement.end - 80), statement.end);
    if (SWALLOWS.test(lead) || SILENT_CATCH.test(tail) || (/^try\b/.test(lead) && isCaught(statement)))
      return 'assertion-swallowed';
    if (/\.then\(/.test(lead) && !/\b(?:await|return)\b|^(?:it|test)\b| = /.test(lead) && !/\bdone\b/.test(tail))
      return 'assertion-swallowed';
    if (THINNED_LOOP.test(lead) || (NEVER_RUNS.test(lead) && !/\bdone\b/.test(tail))) return 'assertion-bypassed';
    return BRANCH.test(lead) && !isHarmless(statement, lead) ? 'assertion-bypassed' : undefined;
  }

  const exits = new Map<Block, { starts: number[]; ends: number[] }>();
  for (const { 0: word, index } of source.code.matchAll(EXIT)) {
    const statement = outline.statementAt(index);
    if (!statement) continue;
    const lead = outline.lead(statement, index);
    const { block } = statement;
    const branch = lead ? statement : block.owner;
    const head = lead || outline.head(block);
    // Leaving is no escape once the branch has made its own assertion.
    const isExcused =
      branch &&
      BRANCH.test(head) &&
      (asserts(branch.start, statement.end) ||
        PASSES_ON.test(opening(statement)) ||
        isHarmless(branch, head) ||
        /^(?:switch|case)\b/.test(head));
    const scope = [...blocksAround(statement)].find(
      (outer) =>
        !CONTROL.test(outline.head(outer)) || !outer.owner || (word !== 'return' && LOOP.test(outline.head(outer))),
    );
    if (isExcused || !scope || (word !== 'return' && LOOP.test(lead))) continue;
    const found = exits.get(scope) ?? { starts: [], ends: [] };
    found.starts.push(index);
    found.ends.push(statement.end);
    exits.set(scope, found);
  }

  const blockRules = new Map<Block, Rule | undefined>();
  return (at: number, verb = ''): Hazard[] => {
    const statement = outline.statementAt(at);
    const own = statement && at > statement.start && ruleFor(statement, outline.lead(statement, at));
    const hazards: Hazard[] = own ? [{ rule: own, at, count: 1 }] : [];
    const isAsync = statement && (/\b(?:resolves|rejects)\b/.test(verb) || /^expect\(page\b/.test(opening(statement)));
    const isUnawaited = isAsync && /^(?:void)?$/.test(outline.lead(statement, at));
    if (isUnawaited) hazards.push({ rule: 'assertion-swallowed', at, count: 1 });
    for (const block of blocksAround(statement)) {
      if (block.owner && !blockRules.has(block)) blockRules.set(block, ruleFor(block.owner, outline.head(block)));
      const rule = blockRules.get(block);
      if (rule) hazards.push({ rule, at: block.owner?.start ?? at, count: 1 });
      const { starts = [], ends = [] } = exits.get(block) ?? {};
      const count = countUpTo(ends, at);
      if (count) hazards.push({ rule: 'test-cut-short', at: starts[count - 1] ?? at, count });
    }
    return hazards;
  };
}
