import { execFile } from 'node:child_process';

export class GitError extends Error {
  override name = 'GitError';
  /** Missing where git did not run to its end. */
  exitCode?: number;
  /** Some commands fail and still answer. */
  stdout = '';
}

export interface GitOptions {
  env?: NodeJS.ProcessEnv;
  input?: string | Buffer;
  timeoutMs?: number;
}

/** Runs git in `cwd` and returns its output untouched. */
export function gitBytes(
  cwd: string,
  args: string[],
  { env = process.env, input, timeoutMs }: GitOptions = {},
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Nobody is there to answer a password prompt.
    const options = { cwd, env: { ...env, GIT_TERMINAL_PROMPT: '0' }, encoding: 'buffer', maxBuffer: 2 ** 30 } as const;
    const child = execFile('git', args, { ...options, timeout: timeoutMs }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const failure = new GitError(`git ${args[0]} failed: ${stderr.toString().trim() || error.message}`);
      if (typeof error.code === 'number') failure.exitCode = error.code;
      failure.stdout = stdout.toString();
      reject(failure);
    });
    // Git may exit before it has read its input; its exit status tells the story.
    child.stdin?.on('error', () => {}).end(input);
  });
}

export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(cwd, args, options)).toString().trimEnd();
}

/** For questions that git answers with "no" by failing. */
export const gitMaybe = (cwd: string, args: string[], options?: GitOptions): Promise<string | undefined> =>
  git(cwd, args, options).catch(() => undefined);
