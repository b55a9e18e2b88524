import { type Capacity, type Entries, entered, UNUSED_CAPACITY } from '../core/capacity/capacity.ts';
import { isRefusal, type Refusal } from '../core/debt/file.ts';
import { UNREADABLE_BOOKS } from '../core/view/reason.ts';
import type { Project } from '../protocol/settings.ts';
import type { Service } from './context.ts';
import type { Row } from './ledger.ts';

/** Undefined where the row cannot be read. Taking it for empty would forget today's spending and the running fixers. */
export const capacityIn = (row: Row<Capacity>): Capacity | undefined =>
  row.unreadable ? undefined : (row.value ?? UNUSED_CAPACITY);

export const readCapacity = async (service: Service, project: Project): Promise<Capacity | undefined> =>
  capacityIn(await service.ledger.books.get(project.name));

export async function changeCapacity(
  service: Service,
  target: Project | Row<Capacity>,
  decide: (books: Capacity) => Capacity | Refusal,
): Promise<{ row: Row<Capacity>; refused?: string }> {
  let refused: string | undefined;
  const { row } = await service.ledger.books.update('name' in target ? target.name : target, (stored, read) => {
    const books = capacityIn(read);
    const next = books ? decide(books) : { refused: UNREADABLE_BOOKS };
    refused = isRefusal(next) ? next.refused : undefined;
    return isRefusal(next) || next === books ? stored : next;
  });
  return { row, refused };
}

export async function enter(service: Service, project: Project, entries: Entries): Promise<void> {
  if (entries.add.length + entries.release.length > 0)
    await changeCapacity(service, project, (books) => entered(books, entries));
}
