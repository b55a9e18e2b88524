import type { CodeChange } from '../code-change.ts';
import { mostAlike } from '../matching.ts';
import { stillRuns } from '../paths.ts';
import { countBefore } from '../syntax/node.ts';
import { contentOf, leadOf, type Piece, type Source } from '../syntax/source.ts';
import type { Assertion } from './assertion.ts';
import { valuesIn } from './data.ts';
import { testCodeOf } from './inventory.ts';
import { isWeaker } from './weaker.ts';

/** What leads up to a message for people, which no test depends on. */
const PROSE = /\b(?:reason|(?:Error|Fatal|Log|Print|Skip|print)\w*|fail|log|skip|assert|DisplayName|expect|panic)\b/;

/** Follows each assertion through edits in its own test, and through a move to another place where it `runs`. */
export function pairAssertions({ match, tests, placeOf }: CodeChange, runs: (now: Assertion) => boolean) {
  const claim = (assertion: Assertion) => `${placeOf(assertion)}\n${assertion.key}`;
  const subject = (assertion: Assertion) => `${placeOf(assertion)}\n${assertion.subject}`;
  const assertions = match((source) => testCodeOf(source)?.assertions);
  const oldClaims = new Set(Array.from(assertions.lost, claim));
  const moved = (old: Assertion, now: Assertion) => (!old.test || runs(now)) && (!now.test || stillRuns(old, now));
  const edited = (old: Assertion, now: Assertion, choices: number) => {
    // Saying another assertion twice does not stand in for this one.
    if (old.subject !== now.subject && oldClaims.has(claim(now))) return 0;
    return mostAlike(old, now, choices) + (choices > 1 && isWeaker(old, now) ? 0 : 0.3);
  };
  const splitOff = (old: Assertion, now: Assertion) =>
    old.test !== undefined && !tests.lost.has(old.test) && now.test !== undefined && tests.gained.has(now.test);
  return assertions
    .by((assertion) => `${claim(assertion)}\n${assertion.hazards.length}`)
    .by(claim)
    .by(subject, (old, now, choices) => !oldClaims.has(claim(now)) && !isWeaker(old, now) && edited(old, now, choices))
    .by(({ key }) => key, moved)
    .by(subject, edited)
    .by(placeOf, edited)
    .by(({ file, verb, subject }) => [file, verb, subject].join('\n'), splitOff);
}

/** The values outside assertions and tables: the inputs of each test, and what its helpers and constants hold. */
function inputsIn(source: Source) {
  const testCode = testCodeOf(source);
  if (!testCode) return [];
  const isIn = (pieces: Piece[], at: number) => at < (pieces[countBefore(pieces, at + 1) - 1]?.end ?? 0);
  return valuesIn(source).flatMap((node) => {
    const { start, end, role } = node;
    if (!testCode.isTestCode(node) || isIn(testCode.assertions, start) || isIn(testCode.rows, start)) return [];
    if (role === 'string' && PROSE.test(leadOf(source.lineAround(start), node))) return [];
    return Object.assign(source.piece(start, end), testCode.ownersOf(node));
  });
}

export const pairInputs = ({ match, lasts, placeOf }: CodeChange) =>
  match((source) => inputsIn(source).filter(({ test }) => !test || lasts(test)))
    .by((value) => `${placeOf(value)}\n${contentOf(value)}`)
    .by(contentOf)
    .by(placeOf);

/** Test code that the grammar does not know, or that is the body of a Rust macro. */
export const unparsedIn = (source: Source) =>
  (testCodeOf(source) ? source.withRole('ERROR', 'token_tree') : [])
    .filter(({ type, parent }) => type === 'ERROR' || parent?.type !== type)
    .filter(({ code, parent }) => /assert|expect|test|\bit\b/i.test(code) && parent?.type !== 'attribute');
