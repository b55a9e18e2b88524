import path from 'node:path';
import type { Trackers } from '../../lib/service/ports.ts';
import { renderTracker } from '../../lib/tracker/index.ts';
import { replaceFile } from './disk.ts';

/** Writes the tracker to a folder, for other programs. The API renders its own copy, which costs nothing here. */
export const folderTrackers = (folder: string): Trackers => ({
  async save(overview, claims) {
    const save = (name: string, text: string) =>
      replaceFile(path.join(folder, encodeURIComponent(overview.project), name), text);
    await save('master-debt-tracker.html', renderTracker(overview, 'html'));
    await save('master-debt-tracker.md', renderTracker(overview, 'md'));
    await save('master-debt-claims.json', JSON.stringify(claims));
  },
  read: async () => undefined,
});
