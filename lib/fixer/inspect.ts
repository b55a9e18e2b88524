import { type Finding, guard } from '../proof/guard/index.ts';
import type { Assignment } from '../protocol/answers.ts';
import type { Repository } from './workspace/repository.ts';
import type { Start } from './workspace/start.ts';
import type { Worktree } from './workspace/worktree.ts';

export interface Inspection {
  /** Why the change is refused. */
  problems: string[];
  notices: string[];
}

const CONFLICT_MARKER = /^(<{7}|>{7}) /m;

const inWords = ({ file, line, message, rule }: Finding): string => `${file}:${line}: ${message} (${rule})`;

/** Judges the commit `candidate`, checked out in `worktree`, without running any of its code. */
export async function inspect(
  { repository, job, start }: { repository: Repository; job: Assignment; start: Start },
  worktree: Worktree,
  candidate: string,
): Promise<Inspection> {
  const { base, commit, conflicts } = start;
  const followsUp = job.round > 1;
  const touched = new Set([...conflicts, ...(await repository.changedFiles(commit, candidate))]);
  // A later round answers for its own change, not for what a person added to the branch.
  const { findings, notices } = await guard(worktree.dir, followsUp && !conflicts.length ? commit : base);
  const own = (list: Finding[]) => list.filter(({ file }) => !followsUp || !conflicts.length || touched.has(file));

  const problems = own(findings).map((finding) => `It weakens a check. ${inWords(finding)}`);
  for (const file of conflicts)
    if (CONFLICT_MARKER.test((await worktree.read(file)) ?? '')) problems.push(`${file} still has conflict markers.`);
  for (const file of touched) if (await worktree.linksOut(file)) problems.push(`${file} links out of the repository.`);
  if ((await repository.changedFiles(base, candidate, 'D')).includes(job.file))
    problems.push(`It deletes ${job.file}, the file in debt.`);
  else if (touched.has(job.file) && (await worktree.read(job.file))?.trim() === '') {
    const lines = (await repository.git(['cat-file', 'blob', `${base}:${job.file}`]).catch(() => '')).match(/\S.*/g);
    // A file may hold nothing but what is wrong with it, such as an unused import.
    if ((lines?.length ?? 0) > job.failures.length) problems.push(`It empties ${job.file}, the file in debt.`);
  }
  return { problems, notices: own(notices).map(inWords) };
}
