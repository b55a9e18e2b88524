import { isSame } from '../../../../core/decision.ts';
import { clip, plural, shortSha } from '../../../../util/text.ts';
import { quoteOf } from '../../../guard/index.ts';
import type { Findings } from '../../../verdict.ts';
import type { FailingFile } from '../../failing-tests.ts';
import { agrees, differs, type Trial } from '../trial.ts';
import { type Comparison, compare, type Logs } from './compare.ts';
import { evidenceIn } from './evidence.ts';
import { type Log, planFrom } from './plan.ts';
import { play } from './play.ts';
import { type Script, scriptOf, siteOf, TIMES } from './script.ts';
import { heldBy, itemsOf, kindOf, valueInWords } from './values.ts';

/** With fewer inputs that meet the bug, the replays are too blind to vouch for a fix. */
const MIN_ROUNDS_WITH_THE_BUG = 5;

const seenIn = (log: Log, { replay, index }: Comparison) => log.get(replay.id)?.get(index);

function inWords({ green }: Trial, script: Script, logs: Logs, difference: Comparison): string {
  const { replay, index, round, slot = '' } = difference;
  const codeAt = (at: string) => {
    const node = script.source.nodes[siteOf(at)];
    return node ? `\`${quoteOf(node)}\`` : 'the test';
  };
  const changes = round.calls.map(({ slot, callee, args }) =>
    callee === TIMES
      ? `${codeAt(slot)} run ${plural(Number(itemsOf(args).map(heldBy)), 'time')}`
      : `\`${callee}${valueInWords(args)}\` for ${codeAt(slot)}`,
  );
  const outcomeOn = (log: Log) => {
    const { end, [slot]: value = end } = seenIn(log, difference) ?? {};
    if (value === undefined) return slot === 'end' ? 'passes' : 'is not reached';
    const verb = kindOf(value) === 'error' ? 'throws' : slot.endsWith('after') ? 'leaves its arguments as' : 'gives';
    return `${verb} ${valueInWords(value)}`;
  };
  const unvaried = index === 'first' && [...logs.fixed.keys()][0] === replay.id ? 'as it is' : 'after other inputs';
  const when = changes.length ? `with ${clip(changes.join(' and '), 300)}` : unvaried;
  const test = clip(script.tests.get(siteOf(replay.id))?.name ?? '', 80);
  const subject = round.calls.length === 1 && slot.split(' ')[0] === round.calls[0]?.slot ? 'that' : codeAt(slot);
  return `In "${test}", ${when}, ${subject} ${outcomeOn(logs.green)} at ${shortSha(green)}, but ${outcomeOn(logs.fixed)} on the fix.`;
}

/**
 * Records the arguments that the tests pass, and plays the tests again with many others, in one run on each side. It
 * takes at most five runs of the check. Undefined where that tells nothing.
 */
export async function tryReplays(trial: Trial, { parsed, tests }: FailingFile): Promise<Findings | undefined> {
  const { sides } = trial;
  const failing = tests.flatMap(({ test }) => test ?? []);
  const script = scriptOf(parsed, failing);
  if (!script?.inputs.size) return undefined;
  const replays = planFrom(script, await play(trial, script, sides.green), trial.constants);
  const isInDebt = (id: string) => failing.some((test) => test === script.tests.get(siteOf(id)));
  if (!replays.some(({ id, isNewer }) => isInDebt(id) && !isNewer)) return undefined;

  const playAt = (commit: string) => play(trial, script, commit, replays);
  const logs = {
    green: await playAt(sides.green),
    broken: await playAt(sides.broken),
    fixed: await playAt(sides.fixed),
  };
  const all = compare(replays, logs);
  const found = evidenceIn(all, trial);
  const seesBug = all.filter(({ meetsBug }) => meetsBug).length >= MIN_ROUNDS_WITH_THE_BUG;
  if (!found.length) return seesBug ? agrees(trial, all.length) : undefined;

  // A result that holds a time or a random value differs from itself, so the green code has to say the same again.
  const again = await playAt(sides.green);
  const repeated = found.filter((one) => seenIn(again, one));
  const steady = repeated.filter((one) =>
    isSame(seenIn(again, one)?.[one.slot ?? ''], seenIn(logs.green, one)?.[one.slot ?? '']),
  );
  const sizeOf = ({ round }: Comparison) => JSON.stringify(round.calls).length;
  const [simplest] = steady.sort(
    (one, other) => one.round.distance - other.round.distance || sizeOf(one) - sizeOf(other),
  );
  return simplest && 2 * steady.length > repeated.length
    ? differs(trial, inWords(trial, script, logs, simplest))
    : undefined;
}
