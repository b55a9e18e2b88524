import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Assignment } from '../protocol/answers.ts';
import { readSettings } from '../util/settings-file.ts';
import { shortHash } from '../util/text.ts';
import { type Change, changeSchema } from './handover.ts';
import type { Repository } from './workspace/repository.ts';

/** A fix that was paid for and could not be pushed. It waits in the checkout's `.git` for the next job on its file or branch. */
export function unpushedFix({ commonDir }: Repository, job: Assignment) {
  const file = path.join(
    commonDir,
    'master-debt',
    `unpushed-${shortHash(`${job.project}\n${job.file || job.branch}`)}.json`,
  );
  return {
    async keep(change: Change): Promise<void> {
      await mkdir(path.dirname(file), { recursive: true });
      await writeFile(file, JSON.stringify(change));
    },
    read: (): Promise<Change | undefined> => readSettings(changeSchema, file).catch(() => undefined),
    forget: (): Promise<void> => rm(file, { force: true }),
  };
}
