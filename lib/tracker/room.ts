import type { Entry } from './entries.ts';
import { type Row, rowOf } from './rows.ts';

const bytesOf = (row: Row): number => Buffer.byteLength(JSON.stringify(row));

/** Makes brief rows of as many entries as fit, and at least of one. With the room that is left, the first become full rows. */
export function rowsWithin(entries: Entry[], roomBytes: number): Map<Entry, Row> {
  const rows = new Map<Entry, Row>();
  let used = 0;
  for (const entry of entries) {
    const row = rowOf(entry, 'brief');
    const bytes = bytesOf(row);
    // A tenth is kept back, so that the files at the top are whole however long the list is.
    if (rows.size > 0 && used + bytes > 0.9 * roomBytes) break;
    used += bytes;
    rows.set(entry, row);
  }
  for (const [entry, brief] of rows) {
    const full = rowOf(entry, 'full');
    used += bytesOf(full) - bytesOf(brief);
    if (used > roomBytes) break;
    rows.set(entry, full);
  }
  return rows;
}
