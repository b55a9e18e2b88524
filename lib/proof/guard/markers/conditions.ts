import { Matching } from '../matching.ts';
import { definitionOf } from '../syntax/constants.ts';
import { assignedValue, childOf, closest, type Node } from '../syntax/node.ts';
import { contentOf, isLiteral, wordsOf } from '../syntax/source.ts';
import { claimsOfCondition } from '../tests/claims.ts';
import type { Certainty, Marker } from './find.ts';

/** These say when a test runs. The others say when it does not. */
const RUNS_IF = /runIf|\.\s*if\b|Unless|assume(?!False)/;
/** In a build tag or a `cfg`, one more alternative lets a test run in more places. */
const ALTERNATIVES = /\|\||cfg\(.*\bany\(/s;

const callOf = ({ source, end }: Marker) => closest(source.nodeAt(end - 1)?.parent, ({ role }) => role !== 'member');

/** A marker's condition is its option's value, its first argument, or that of the `if` around it. */
function conditionOf(marker: Marker): [condition: Node | undefined, runsIf: boolean] {
  const node = marker.source.nodeAt(marker.end - 1);
  if (node?.type === 'shorthand_property_identifier') return [node, false];
  if (node?.parent?.type === 'pair') return [assignedValue(node.parent), false];
  const [first] = childOf(callOf(marker), 'arguments')?.children ?? [];
  if (first && /^condition\s*=/.test(first.code)) return [assignedValue(first), false];
  if (first && first.type !== 'keyword_argument' && first.role !== 'string') return [first, RUNS_IF.test(marker.code)];
  const arm = closest(node, ({ parent }) => parent?.role === 'branch');
  return [childOf(arm?.parent, 'condition'), arm?.field === 'alternative'];
}

/** What must hold for the test to run as usual. Nothing can, if the marker has no condition. */
function requirementsOf(marker: Marker) {
  const [condition, runsIf] = conditionOf(marker);
  if (!condition || [...wordsOf(condition)].every(isLiteral)) return undefined;
  const claims = claimsOfCondition(condition, !runsIf).flatMap((claim) => {
    const value = claim.verb === '' && claim.operands[0] && definitionOf(claim.operands[0]);
    return value ? claimsOfCondition(value, claim.negated) : claim;
  });
  return claims.map((claim) => ({ ...claim, operands: claim.operands.map(contentOf) }));
}

type Requirement = NonNullable<ReturnType<typeof requirementsOf>>[number];

/** Whether the same subject must now meet more. */
function isHarder(old: Requirement, now: Requirement): boolean {
  const [[subject, was = ''], [other, is = '']] = [old.operands, now.operands];
  if (old.verb === 'either') return old.operands.some((part) => part.includes(`${other}`)) && now.verb !== 'either';
  if (subject !== other) return false;
  // One platform was left out, and now only one is let in.
  if (old.negated !== now.negated) return old.negated;
  const rise = is.localeCompare(was, 'en', { numeric: true });
  if (/greater|less/.test(now.verb)) return old.verb === now.verb && (now.verb === 'greater' ? rise > 0 : rise < 0);
  const [had, has] = [was.split(' ').filter(isLiteral), is.split(' ').filter(isLiteral)];
  return now.negated && has.length > had.length && had.every((value) => has.includes(value));
}

/** Whether a skip or an expected failure that was there already now applies more often. */
export function widening(old: Marker, now: Marker): Certainty {
  const loses = (argument: RegExp) => argument.test(callOf(old)?.code ?? '') && !argument.test(callOf(now)?.code ?? '');
  // These keep an expected failure from hiding another failure, or a pass. The settings may make all of them strict.
  if (loses(/\braises\s*=/)) return 'certain';
  if (now.codes.some((code) => !old.codes.includes(code))) {
    const keepsAll = old.codes.every((code) => now.codes.includes(code));
    return keepsAll && !ALTERNATIVES.test(now.text) ? 'certain' : 'possible';
  }
  const [was, is] = [requirementsOf(old), requirementsOf(now)];
  if (!was || !is) return was && 'certain';
  const { lost, gained } = new Matching(was, is).by((requirement) => JSON.stringify(requirement));
  if (gained.size === 0) return loses(/\bstrict\s*=\s*True/) ? 'possible' : undefined;
  return [...lost].every((one) => [...gained].some((other) => isHarder(one, other))) ? 'certain' : 'possible';
}
