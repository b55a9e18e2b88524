import type { Failure } from '../../protocol/failure.ts';
import { linesFromHeadline } from '../../protocol/headline.ts';
import { withoutVolatileValues, withSteadyWording } from './masks.ts';

/** Where a message turns from what is wrong to where: stack frames, source code and logs, which any branch may change. */
const START_OF_TRACE = [
  /^(?:\s+at \S|at \S+ ?\(|\s*❯ |\s*>? ?\d+ +\||\s*--> |goroutine \d|stack backtrace|note: run with)/,
  // Python, and the arguments and source that pytest lists
  /^(?:Traceback \(|\s*File "|\s*(?:async )?def \w|\s*@\w|\w+ = |\S+:\d+: in |ImportError while importing)/,
  /^\s*(?:Failure\/Error:|Call log:|attachment #|Retry #|Require stack:|\[ {2}FAILED {2}\]|Ignored nodes:|Here are the |Did you mean)/,
  // The compiler's next error
  /^\S+:\d+:\d+: /,
];
/** A place on a line of its own, and the marks under a line of a diff. */
const SAYS_NOTHING = /^\s*(?:(?:# )?\S+:\d+(?::\d+)?(?::in .*|: Failure)?$|\? [\s^+-]*$)/;
const CAUSE = /^\s*(?:Caused by|Also): /;
/** Python names the error last, under the frames. */
const RAISED = /^[A-Za-z_][\w.]*(?:: |$)/;
/** pytest lists the members of a set in the order of their hashes, which differ from run to run. */
const SET_MEMBERS = /(?<=Extra items in the (?:left|right) set:)(?:\n +(?!Extra |Full |Use -v)\S.*)+/g;
/** The last words of a message that was cut short may be half of something that would have been masked. */
const UNSURE_LENGTH = 60;

/** What a failure's message says is wrong, numbers included, and whether there may have been more. */
export function wordingOf({ kind, message = '' }: Pick<Failure, 'kind' | 'message'>): { text: string; cut: boolean } {
  const [headline = '', ...rest] = linesFromHeadline(message);
  const cut = message.endsWith('…');
  // Reports of format 1 have only the first line of a compiler's error, so one line says nothing against more.
  if (kind === 'build' && !rest.length && !cut)
    return { text: withoutVolatileValues(withSteadyWording(headline), kind), cut: true };
  const cause = headline.startsWith('Traceback (') ? RAISED : CAUSE;
  const lines = [cut && !rest.length ? headline.slice(0, -UNSURE_LENGTH).replace(/\S*$/, '') : headline];
  if (cut) rest.pop();
  // tsc explains an error about a union by whichever member it tried first.
  const later = kind === 'type' && headline.includes(' | ') ? [] : rest;
  const end = later.findIndex((line) => START_OF_TRACE.some((pattern) => pattern.test(line)));
  lines.push(...(end < 0 ? later : later.slice(0, end)).filter((line) => !SAYS_NOTHING.test(line)));
  // The mark shows that nothing before the trace is missing, even where a cut has taken the causes after it.
  if (end >= 0 || !cut)
    lines.push('¶', ...later.slice(end < 0 ? later.length : end).filter((line) => cause.test(line)));
  const text = lines
    .map(withSteadyWording)
    .join('\n')
    .replace(SET_MEMBERS, (members) => members.split('\n').sort().join('\n'));
  return { text: withoutVolatileValues(text, kind), cut };
}
