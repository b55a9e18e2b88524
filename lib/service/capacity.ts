import { type Books, type Entries, entered, NEW_BOOKS } from '../core/capacity/capacity.ts';
import { isRefusal, type Refusal } from '../core/debt/file.ts';
import { UNREADABLE_BOOKS } from '../core/view/reason.ts';
import type { Project } from '../protocol/settings.ts';
import type { Service } from './context.ts';
import type { Row } from './ledger.ts';

/** Undefined where the row cannot be read. Taking it for empty would forget today's spending and the running fixers. */
export const booksIn = (row: Row<Books>): Books | undefined => (row.unreadable ? undefined : (row.value ?? NEW_BOOKS));

export const readBooks = async (service: Service, project: Project): Promise<Books | undefined> =>
  booksIn(await service.ledger.books.get(project.name));

export async function changeBooks(
  service: Service,
  target: Project | Row<Books>,
  decide: (books: Books) => Books | Refusal,
): Promise<{ row: Row<Books>; refused?: string }> {
  let refused: string | undefined;
  const { row } = await service.ledger.books.update('name' in target ? target.name : target, (stored, read) => {
    const books = booksIn(read);
    const next = books ? decide(books) : { refused: UNREADABLE_BOOKS };
    refused = isRefusal(next) ? next.refused : undefined;
    return isRefusal(next) || next === books ? stored : next;
  });
  return { row, refused };
}

export async function enter(service: Service, project: Project, entries: Entries): Promise<void> {
  if (entries.add.length + entries.release.length > 0)
    await changeBooks(service, project, (books) => entered(books, entries));
}
