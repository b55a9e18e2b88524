import { block, defuse, INVISIBLE_BREAK } from '../../../util/markdown.ts';
import { clip } from '../../../util/text.ts';
import { originUrls } from '../origin-urls.ts';

/** A push option must fit one packet of 64 kB. */
const MAX_DESCRIPTION = 12_000;

const hostOf = (url: string): string | undefined =>
  /^(?:[a-z+]+:\/\/)?(?:[^@/]+@)?([^:/]+)/.exec(url)?.[1]?.toLowerCase();

/** A remote is on GitLab if its host is named so, or is the one in GITLAB_HOST or CI_SERVER_HOST. */
export async function isOnGitLab(cwd: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const named = [env.GITLAB_HOST, env.CI_SERVER_HOST].map((host) => hostOf(host ?? ''));
  const hosts = (await originUrls(cwd, env)).filter((url) => url.includes(':')).map(hostOf);
  return hosts.some((host) => host && (/(^|\.)gitlab\./.test(host) || named.includes(host)));
}

/** An option is one line, in which GitLab reads `\n` as a break. It runs a line that starts with `/` as a command. */
const asDescription = (text: string): string =>
  block(clip(text, MAX_DESCRIPTION))
    .replaceAll('\\n', `\\${INVISIBLE_BREAK}n`)
    .replace(/^(?=\s*\/)/gm, INVISIBLE_BREAK)
    .replaceAll('\n', '\\n');

/** The arguments that make a `git push` open a merge request. Both texts are plain. */
export function mergeRequestOptions(request: { base: string; title: string; text: string; draft: boolean }): string[] {
  const { base, title, text, draft } = request;
  return [
    'create',
    `target=${base}`,
    `title=${clip(defuse(title).replace(/\s+/g, ' '), 240)}`,
    `description=${asDescription(text)}`,
    ...(draft ? ['draft'] : []),
  ].map((option) => `--push-option=merge_request.${option}`);
}
