import type { Overview } from '../protocol/answers.ts';
import { groupBy } from '../util/lists.ts';
import { plural, someOf, span } from '../util/text.ts';
import { upkeepGapMs } from './projects.ts';
import { commandLine, line } from './words.ts';

export interface Notice {
  level: 'error' | 'warning';
  text: string;
  command?: string;
}

type Fault = Omit<Notice, 'command'> & { project: string; verb?: string };

function faultsOf(overview: Overview): Fault[] {
  const { project, trouble, enabled, reportedAt, paused } = overview;
  const faults: Fault[] = [];
  const add = (level: Notice['level'], text: string, verb?: string) => faults.push({ project, level, text, verb });
  const gap = upkeepGapMs(overview);
  if (trouble) add('error', line(trouble, 1000), 'doctor');
  if (gap) add('error', `No upkeep pass has run for ${span(gap)}.`, 'doctor');
  if (!enabled) add('warning', 'Nothing is accepted or started until the settings have "enabled": true.');
  else if (!reportedAt) add('warning', 'The default branch has not reported yet.', 'doctor');
  if (paused) add('warning', 'Paused: debt is tracked, and no new fixer starts.', 'resume');
  return faults;
}

/** One command for all the projects with a fault, where there is one. Otherwise it is for the first of them. */
function commandFor(verb: string, [first = '', ...others]: string[], projectCount: number): string {
  if (verb === 'doctor' && others.length) return 'master-debt doctor';
  return others.length && others.length + 1 === projectCount ? `master-debt ${verb} --all` : commandLine(first, verb);
}

const MOST_NOTICES = 20;

/** What holds up whole projects. Those that share a fault share a notice, so fifty paused projects take one line. */
export function noticesOf(overviews: Overview[]): Notice[] {
  const groups = groupBy(overviews.flatMap(faultsOf), ({ text }) => text);
  // Further faults still show in the table of projects.
  return [...groups.values()].slice(0, MOST_NOTICES).map((faults) => {
    const { level, text, verb } = faults[0] as Fault;
    const names = faults.map((fault) => fault.project);
    return {
      level,
      text: overviews.length > 1 ? `${someOf(names, 3)}: ${text}` : text,
      command: verb && commandFor(verb, names, overviews.length),
    };
  });
}

export const unreadNotices = (unread: string[] = []): Notice[] =>
  unread.length > 0
    ? [
        {
          level: 'warning',
          text: `The totals leave out ${plural(unread.length, 'project')} that there was no time to read. Each has its own page.`,
        },
      ]
    : [];
