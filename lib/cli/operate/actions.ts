import type { ActionAnswer } from '../../protocol/answers.ts';
import type { Action } from '../../protocol/requests.ts';
import { line, printable, STATUS_LABELS } from '../../tracker/words.ts';
import { messageOf } from '../../util/errors.ts';
import { gitMaybe } from '../../util/git.ts';
import { plural } from '../../util/text.ts';
import { printJson } from '../terminal.ts';
import { fromRoot } from './file-argument.ts';
import { ask, type Options } from './service.ts';

export async function whoIsThis({ GITHUB_ACTOR, USER, USERNAME } = process.env): Promise<string | undefined> {
  const name = GITHUB_ACTOR || (await gitMaybe('.', ['config', 'user.name'])) || USER || USERNAME;
  return line(name ?? '', 100) || undefined;
}

function sentenceOf(action: Action['action'], { file, files = [], branch, status, paused }: ActionAnswer): string {
  if (branch && action === 'unland') return `${printable(branch)}: opted out. The branch is left as it is.`;
  if (branch) return `${printable(branch)}: opted in. Whenever it is dropped, a fixer goes to it.`;
  if (!file)
    return paused ? 'Paused. Running fixers finish, and no new one starts until `master-debt resume`.' : 'Resumed.';
  if (action === 'mute' && status === 'fixing') return `${printable(file)}: muted. Its running fixer will finish.`;
  const others = files.length > 1 ? `, with ${plural(files.length - 1, 'other file')} of the same cause` : '';
  const wait = status === 'queued' ? '. No fixer has started yet: `master-debt status` says why.' : '';
  return `${printable(file)}: ${status ? STATUS_LABELS[status].toLowerCase() : 'no longer tracked'}${others}${wait}`;
}

type Request = Options & { branch?: string; note?: string; fresh?: boolean };

export async function act(action: Action['action'], file: string | undefined, options: Request): Promise<ActionAnswer> {
  const { project, json, branch, note, fresh } = options;
  const body = { action, file: file && (await fromRoot(file)), branch, note, fresh, by: await whoIsThis() };
  const answer = await ask<ActionAnswer>(project, '/actions', { body });
  if (json) printJson(answer);
  else console.log(sentenceOf(action, answer));
  return answer;
}

/** One approval covers a whole task. A file that cannot be approved does not keep the others from it. */
export async function approve(files: string[], options: Options): Promise<void> {
  const approved = new Set<string>();
  const faults: unknown[] = [];
  for (const file of files) {
    if (approved.has(await fromRoot(file))) continue;
    const answer = await act('approve', file, options).catch((error) => void faults.push(error));
    for (const one of answer?.files ?? []) approved.add(one);
  }
  const last = faults.pop();
  for (const message of new Set(faults.map(messageOf)))
    if (message !== messageOf(last)) console.error(printable(message));
  if (last) throw last;
}
