import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { CheckReport } from './checks.ts';

/** GitHub reads the first of these that exists. */
const PLACES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];

/** GitHub ignores a larger file. */
const MAX_BYTES = 3 * 1024 * 1024;

/** Gives each failure its file's owners, where the repository has a CODEOWNERS file. */
export async function withOwners(repository: string, reports: CheckReport[]): Promise<CheckReport[]> {
  if (!reports.some(({ failures }) => failures.length)) return reports;
  const found = await Promise.all(PLACES.map((place) => readFile(path.join(repository, place)).catch(() => undefined)));
  const bytes = found.find(Boolean);
  if (!bytes || bytes.length > MAX_BYTES) return reports;
  const { parseCodeowners } = await import('./codeowners.ts');
  const ownersOf = parseCodeowners(new TextDecoder().decode(bytes));
  return reports.map((report) => ({
    ...report,
    failures: report.failures.map((failure) => ({ ...failure, owners: ownersOf(failure.file) })),
  }));
}
