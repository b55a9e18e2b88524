import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import type { LinkAnswer } from '../protocol/answers.ts';
import type { Project } from '../protocol/settings.ts';
import { iso } from '../util/text.ts';
import type { Service, WithSecrets, WithUrl } from './context.ts';
import type { Secrets } from './ports.ts';

export const LINK_LIFETIME_MS = { opened: 12 * 3_600_000, posted: 7 * 86_400_000 };

const digest = (text: string) => createHash('sha256').update(text).digest();

/** Compares in constant time. An unset secret matches nothing. */
export const matches = (given: string | undefined, secret: string | undefined): boolean =>
  Boolean(given && secret && timingSafeEqual(digest(given), digest(secret)));

const sign = ({ signingKey }: Secrets, ...facts: string[]): string =>
  createHmac('sha256', signingKey).update(JSON.stringify(facts)).digest('base64url');

/** Derived, not stored: it survives a restart, and opens one job only. */
export const jobToken = (secrets: Secrets, job: string): string => `mdj_${sign(secrets, 'job', job)}`;

export async function trackerLink(
  service: Service & WithSecrets & WithUrl,
  project: Pick<Project, 'name'>,
  lifetimeMs: number,
): Promise<LinkAnswer> {
  const expires = String(Math.floor((service.now() + lifetimeMs) / 1000));
  const signature = sign(await service.secrets(), 'tracker', project.name, expires);
  const query = new URLSearchParams({ project: project.name, expires, signature });
  return {
    url: `${service.publicUrl.replace(/\/$/, '')}/master-debt/tracker?${query}`,
    expiresAt: iso(Number(expires) * 1000),
  };
}

export function isTrackerLink(secrets: Secrets, query: Record<string, string | undefined>, now: number): boolean {
  const { project = '', expires = '', signature } = query;
  return matches(signature, sign(secrets, 'tracker', project, expires)) && now < Number(expires) * 1000;
}
