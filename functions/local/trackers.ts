import path from 'node:path';
import type { Trackers } from '../../lib/service/ports.ts';
import { renderStoredTracker } from '../../lib/tracker/index.ts';
import { replaceFile } from './disk.ts';

/** Writes the tracker to a folder, for other programs. */
export const folderTrackers = (folder: string): Trackers => ({
  async save(overview, claims) {
    const save = (name: string, text: string | AsyncIterable<string>) =>
      replaceFile(path.join(folder, encodeURIComponent(overview.project), name), text);
    await save('master-debt-tracker.html', renderStoredTracker(overview, 'html'));
    await save('master-debt-tracker.md', renderStoredTracker(overview, 'md'));
    await save('master-debt-claims.json', claims);
  },
});
