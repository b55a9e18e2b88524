import type { ActionAnswer } from '../../protocol/answers.ts';
import type { Action } from '../../protocol/requests.ts';
import { line, printable, STATUS_LABELS } from '../../tracker/words.ts';
import { gitMaybe } from '../../util/git.ts';
import { printJson } from '../terminal.ts';
import { fromRoot } from './file-argument.ts';
import { ask, type Options } from './service.ts';

async function whoIsThis({ GITHUB_ACTOR, USER, USERNAME } = process.env): Promise<string | undefined> {
  const name = GITHUB_ACTOR || (await gitMaybe('.', ['config', 'user.name'])) || USER || USERNAME;
  return line(name ?? '', 100) || undefined;
}

function sentenceOf(action: Action['action'], { file, status, paused }: ActionAnswer): string {
  if (file && action === 'mute' && status === 'fixing')
    return `${printable(file)}: muted. Its running fixer will finish.`;
  if (file) return `${printable(file)}: ${status ? STATUS_LABELS[status].toLowerCase() : 'no longer tracked'}`;
  return paused ? 'Paused. Running fixers finish, and no new one starts until `master-debt resume`.' : 'Resumed.';
}

export async function act(action: Action['action'], file: string | undefined, options: Options): Promise<void> {
  const body = { action, file: file && (await fromRoot(file)), by: await whoIsThis() };
  const answer = await ask<ActionAnswer>(options.project, '/actions', { body });
  if (options.json) printJson(answer);
  else console.log(sentenceOf(action, answer));
}
