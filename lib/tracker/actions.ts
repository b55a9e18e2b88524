import type { FileView, Overview } from '../protocol/answers.ts';
import { dollars } from '../util/text.ts';
import { commandLine } from './words.ts';

/** Something that a person can do about a row. */
export interface Action {
  command: string;
  /** What the command will do, in a sentence. */
  effect: string;
}

const costIn = ({ budget, paused }: Overview): string =>
  `which may spend ${dollars(budget.perJobUsd)}${paused ? ', once the project is resumed' : ''}`;

/** In the order in which they are shown: those that move the work on come first. */
function effectsIn(overview: Overview, { status }: FileView): Record<string, string> {
  const { mode, paused } = overview;
  const cost = costIn(overview);
  return {
    accept: 'Takes the fix as it is, and marks it ready to merge.',
    approve: `Starts a fixer, ${cost}.`,
    retry:
      status === 'dismissed' && mode === 'ask' ? 'Asks for an approval again.' : `Gives it to a fixer again, ${cost}.`,
    land: 'Has a fixer look after it again.',
    unland: 'Leaves the branch alone from now on.',
    unmute: 'Lets it be offered and fixed again.',
    start: `Starts a fixer${paused ? '' : ' now'}, ${cost}.`,
    reject: 'Turns it down. It is offered again later.',
    dismiss: 'Puts it off. It is offered again later.',
    mute: 'Keeps tracking it, and never offers or fixes it.',
  };
}

export function actionsOf(overview: Overview, view: FileView): Action[] {
  const { file, actions: verbs } = view;
  return Object.entries(effectsIn(overview, view))
    .filter(([verb]) => verbs.includes(verb))
    .map(([verb, effect]) => {
      const command = commandLine(overview.project, verb, file);
      // Beside `accept`, a retry is the other answer to the fixer's question.
      return verb === 'retry' && verbs.includes('accept')
        ? { command: `${command} --note 'your answer'`, effect: `Sends your answer to a fixer, ${costIn(overview)}.` }
        : { command, effect };
    });
}
