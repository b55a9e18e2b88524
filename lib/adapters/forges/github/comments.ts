import * as z from 'zod';
import { fitBody, prose } from '../../../util/markdown.ts';
import { patiently } from '../../../util/retry.ts';
import { shortHash } from '../../../util/text.ts';
import { PATIENCE_MS, type Repository } from './client.ts';

const commentSchema = z.object({ id: z.number(), body: z.string().default('') });

/** Posts plain text on a pull request, unless a comment with this id is there. */
export function commentOnce(
  { client, name }: Repository,
  pull: { number: number },
  { id, text }: { id: string; text: string },
): Promise<void> {
  const issues = `/repos/${name}/issues`;
  const path = `${issues}/${pull.number}/comments`;
  const marker = `<!-- master-debt ${shortHash(id)} -->`;
  const firstCopy = async () =>
    (await client.list(path, z.array(commentSchema))).find(({ body }) => body.startsWith(marker));
  return patiently(PATIENCE_MS, async () => {
    if (await firstCopy()) return;
    const mine = await client.post(path, { body: fitBody(`${marker}\n\n${prose(text)}`) }, commentSchema);
    // Two passes can overlap, and then both post.
    if (((await firstCopy()) ?? mine).id !== mine.id) await client.send('DELETE', `${issues}/comments/${mine.id}`);
  });
}
