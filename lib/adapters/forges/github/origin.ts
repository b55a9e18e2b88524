import { originUrls } from '../origin-urls.ts';
import { apiUrlFrom, PUBLIC_API_URL } from './client.ts';

export interface GitHubOrigin {
  apiUrl: string;
  /** `owner/name`. */
  repository: string;
}

const REMOTE =
  /^(?=.*:)(?:[a-z+]+:\/\/)?(?:[^@/]+@)?(?<host>[^:/]+)(?::\d+(?=\/))?[:/](?<repository>[\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/;

export const tokenFrom = (env: NodeJS.ProcessEnv): string | undefined => env.GH_TOKEN || env.GITHUB_TOKEN || undefined;

/** A remote is on GitHub if its host is github.com, or the one that GITHUB_API_URL serves. */
export function parseRemote(url: string, env: NodeJS.ProcessEnv): GitHubOrigin | undefined {
  const { host, repository } = REMOTE.exec(url)?.groups ?? {};
  if (!host || !repository) return undefined;
  const apiUrl = apiUrlFrom(env);
  const site = host.toLowerCase().replace(/^(ssh|www)\./, '');
  if (site === new URL(apiUrl).hostname.replace(/^api\./, '')) return { apiUrl, repository };
  return site === 'github.com' ? { apiUrl: PUBLIC_API_URL, repository } : undefined;
}

/** The GitHub repository that a checkout's `origin` points to, if it points to one. */
export async function gitHubOrigin(cwd: string, env: NodeJS.ProcessEnv): Promise<GitHubOrigin | undefined> {
  return (await originUrls(cwd, env)).map((url) => parseRemote(url, env)).find(Boolean);
}
