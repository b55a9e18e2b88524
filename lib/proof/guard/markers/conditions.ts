import { definitionOf } from '../syntax/constants.ts';
import { assignedValue, childOf, closest } from '../syntax/node.ts';
import { isLiteral, isWord } from '../syntax/source.ts';
import { claimsOfCondition } from '../tests/predicate.ts';
import type { Sighting } from './sightings.ts';

/** These say when a test runs. The others say when it does not. */
const RUNS_IF = /runIf|\.\s*if\b|Unless|assume(?!False)/;
/** In a build tag or a `cfg`, one more alternative lets a test run in more places. */
const WIDER_CONDITION = /\|\||cfg\(.*\bany\(/s;
/** What keeps an expected failure from hiding another failure, or a pass. */
const LIMITS = /\b(?:raises|strict(?=\s*=\s*True))\b/g;

interface Requirement {
  verb: string;
  negated: boolean;
  operands: string[];
}

/** The call that a marker names, if it is called. */
const callOf = ({ in: { source }, end }: Sighting) =>
  closest(source.nodeAt(end - 1)?.parent, ({ role }) => role !== 'member');

/** What must hold for the test to run as usual. Nothing can, if the marker has no condition. */
function requirementsOf(sighting: Sighting): Requirement[] | undefined {
  const { source } = sighting.in;
  const node = source.nodeAt(sighting.end - 1);
  const [first] = childOf(callOf(sighting), 'arguments')?.children ?? [];
  const option = node?.parent?.type === 'pair' ? node.parent : undefined;
  const keyword = first?.type === 'keyword_argument' ? first : undefined;
  const named = option ?? (source.codeOf(keyword).startsWith('condition') ? keyword : undefined);
  const shorthand = node?.type === 'shorthand_property_identifier' ? node : undefined;
  const given = named ? assignedValue(named) : keyword || first?.role === 'string' ? undefined : first;
  const arm = closest(node, ({ parent }) => parent?.role === 'branch');
  const condition = shorthand ?? given ?? childOf(arm?.parent, 'condition');
  if (!condition) return undefined;
  const runsIf = given ? RUNS_IF.test(source.codeOf(sighting)) : arm?.field === 'alternative';
  if (source.tokens(condition).filter(isWord).every(isLiteral)) return undefined;
  const claims = claimsOfCondition(source, condition, !runsIf).flatMap((claim) => {
    const value = claim.verb === '' && claim.operands[0] && definitionOf(source, claim.operands[0]);
    return value ? claimsOfCondition(source, value, claim.negated) : claim;
  });
  return claims.map(({ verb, negated, operands }) => ({
    ...{ verb, negated },
    operands: operands.map((operand) => source.tokens(operand).join(' ')),
  }));
}

const numbersIn = (text = '') => (text.match(/\d+/g) ?? []).map((digits) => digits.padStart(9, '0')).join();

/** Whether the same subject must now meet more. */
function isHarder(old: Requirement, now: Requirement): boolean {
  const [[subject, was = ''], [other, is = '']] = [old.operands, now.operands];
  if (old.verb === 'either') return old.operands.some((part) => part.includes(`${other}`)) && now.verb !== 'either';
  if (subject !== other) return false;
  // One platform was left out, and now only one is let in.
  if (old.negated !== now.negated) return old.negated;
  if (now.verb === 'greater' || now.verb === 'less')
    return (
      old.verb === now.verb &&
      numbersIn(is) !== numbersIn(was) &&
      numbersIn(is) > numbersIn(was) === (now.verb === 'greater')
    );
  const [had, has] = [was, is].map((text) => text.split(' ').filter(isLiteral)) as [string[], string[]];
  return now.negated && has.length > had.length && had.every((value) => has.includes(value));
}

/** Whether a skip or an expected failure that was there already now applies more often. */
export function widening(old: Sighting, now: Sighting): 'certain' | 'possible' | undefined {
  const limits = (sighting: Sighting) => sighting.in.source.codeOf(callOf(sighting)).match(LIMITS)?.length ?? 0;
  if (now.marker.rule === 'test-expected-to-fail' && limits(now) < limits(old)) return 'certain';
  if (now.codes.some((code) => !old.codes.includes(code)))
    return old.codes.every((code) => now.codes.includes(code)) && !WIDER_CONDITION.test(now.in.source.textOf(now))
      ? 'certain'
      : 'possible';

  const [was, is] = [requirementsOf(old), requirementsOf(now)];
  if (!was || !is) return was && 'certain';
  const without = (some: Requirement[], others: Requirement[]) =>
    some.filter((one) => !others.some((other) => JSON.stringify(one) === JSON.stringify(other)));
  const [lost, gained] = [without(was, is), without(is, was)];
  if (gained.length === 0) return undefined;
  return lost.every((one) => gained.some((other) => isHarder(one, other))) ? 'certain' : 'possible';
}
