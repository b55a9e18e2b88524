import * as z from 'zod';
import { fitBody, prose } from '../../../util/markdown.ts';
import { patiently } from '../../../util/retry.ts';
import { shortHash } from '../../../util/text.ts';
import { PATIENCE_MS, type Repository } from './client.ts';

const commentSchema = z.object({ id: z.number(), body: z.string().default('') });

/** Makes the pull request have one comment with this id, which says `markdown`. */
export function setComment(
  { client, name }: Repository,
  pull: { number: number },
  id: string,
  markdown: string,
): Promise<void> {
  const issues = `/repos/${name}/issues`;
  const path = `${issues}/${pull.number}/comments`;
  const marker = `<!-- master-debt ${shortHash(id)} -->`;
  const body = fitBody(`${marker}\n\n${markdown}`);
  const firstCopy = async () =>
    (await client.list(path, z.array(commentSchema))).find((comment) => comment.body.startsWith(marker));
  return patiently(PATIENCE_MS, async () => {
    let first = await firstCopy();
    if (!first) {
      const mine = await client.post(path, { body }, commentSchema);
      // Two passes can overlap, and then both post.
      first = (await firstCopy()) ?? mine;
      if (first.id !== mine.id) await client.send('DELETE', `${issues}/comments/${mine.id}`);
    }
    if (first.body !== body) await client.send('PATCH', `${issues}/comments/${first.id}`, { body });
  });
}

/** Posts plain text on a pull request, once for each id. */
export const commentOnce = (
  repository: Repository,
  pull: { number: number },
  { id, text }: { id: string; text: string },
) => setComment(repository, pull, id, prose(text));
