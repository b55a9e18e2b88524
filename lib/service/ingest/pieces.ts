// A run is taken in a piece at a time: first the files that it names, in groups, and then the check's other files.
import type { Evidence } from '../../core/evidence/evidence.ts';
import type { Cursor } from '../../core/evidence/records.ts';
import type { Row, Rows, StoredRun } from '../ledger.ts';

/** A request takes in one piece before it answers, so this is also the most that counts as a small report. */
export const PIECE = { files: 1000, bytes: 4_000_000 };

/** A long list of passed files is mostly files that we know nothing of, and a query says so more cheaply. */
const MOST_PASSED_TO_LOOK_UP = 100;

type Position = Omit<Cursor, 'version'>;

export interface Piece {
  /** The evidence of the files that the run may change. */
  rows: Row<Evidence>[];
  next?: Position;
}

interface Reach {
  /** The run may change a file that it does not name. */
  sweeps: boolean;
  /** A later run has come, and goes through the check's other files itself. */
  isOvertaken: boolean;
}

/** There is always one group, if an empty one. */
export function groupsOf<File>(sizes: Iterable<[file: File, bytes: number]>): File[][] {
  const groups: File[][] = [];
  let [group, room] = [[] as File[], PIECE.bytes];
  for (const [file, bytes] of sizes) {
    if (group.length === PIECE.files || (group.length > 0 && bytes > room)) {
      groups.push(group);
      [group, room] = [[], PIECE.bytes];
    }
    group.push(file);
    room -= bytes;
  }
  return [...groups, group];
}

export async function pieceAt(
  evidence: Rows<Evidence>,
  stored: StoredRun,
  reach: Reach,
  { group, after }: Position = { group: 0 },
): Promise<Piece> {
  const [failing, passed] = [stored.failing(), stored.passed()];
  const sweeps = reach.sweeps || passed.size > MOST_PASSED_TO_LOOK_UP;
  const named = sweeps
    ? failing
    : new Map([...failing, ...[...passed].map((key) => [key, failing.get(key) ?? 0] as const)]);
  const groups = groupsOf(named);
  const keys = groups[group];

  if (!keys) {
    if (reach.isOvertaken && !after) return { rows: [] };
    const page = await evidence.page(after);
    return {
      rows: page.rows.filter(({ key }) => !named.has(key)),
      next: page.next ? { group, after: page.next } : undefined,
    };
  }
  // Nearly always, one query returns all that there is.
  const all = sweeps && groups.length === 1 && !after ? await evidence.page() : undefined;
  if (all && !all.next) {
    return { rows: [...new Map([...keys.map((key) => ({ key })), ...all.rows].map((row) => [row.key, row])).values()] };
  }
  // A file's evidence can be far larger than what this run says of it.
  const left = after ? keys.slice(keys.indexOf(after) + 1) : keys;
  const rows = await evidence.getFirst(left);
  if (rows.length < left.length) return { rows, next: { group, after: rows.at(-1)?.key } };
  const isLast = !sweeps && group === groups.length - 1;
  return { rows, next: isLast ? undefined : { group: group + 1 } };
}
