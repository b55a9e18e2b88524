import { gitMaybe } from '../../util/git.ts';

/** A checkout's `origin` as written and as used: `insteadOf` can expand a short name, or send a forge's to a mirror. */
export const originUrls = async (cwd: string, env: NodeJS.ProcessEnv): Promise<string[]> => [
  (await gitMaybe(cwd, ['config', 'remote.origin.url'], { env })) ?? '',
  (await gitMaybe(cwd, ['remote', 'get-url', 'origin'], { env })) ?? '',
];
