import { createHash } from 'node:crypto';
import type { Span } from '../../guard/index.ts';
import type { Edit } from './edits.ts';

const MAX_COMBINATIONS = 40;

const overlaps = (one: Span, other: Span): boolean => one.start <= other.end && other.start <= one.end;

function merged(edit: Edit, more: Edit): Edit {
  const clashes = more.replacements.some((one) => edit.replacements.some((other) => overlaps(one, other)));
  return clashes ? edit : { ...edit, replacements: [...edit.replacements, ...more.replacements] };
}

/** `edits`, and then some that make two or three of them at once. The same edits always give the same draw. */
export function withCombinations(edits: Edit[]): Edit[] {
  const drawn = new Map<string, Edit>();
  for (let draw = 0; draw < 3 * MAX_COMBINATIONS && drawn.size < MAX_COMBINATIONS; draw++) {
    const dice = createHash('sha256').update(String(draw)).digest();
    const [first, ...others] = (draw % 2 ? [0, 4, 8] : [0, 4]).flatMap(
      (offset) => edits[dice.readUInt32BE(offset) % edits.length] ?? [],
    );
    const edit = first && others.reduce(merged, first);
    const changes = edit?.replacements.map(({ start, to }) => `${start} ${to}`);
    if (edit && edit !== first) drawn.set(String(changes?.sort()), edit);
  }
  return [...edits, ...drawn.values()];
}
