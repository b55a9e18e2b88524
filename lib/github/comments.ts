import * as z from 'zod';
import { shortHash } from '../core/text.ts';
import { patiently } from '../system/retry.ts';
import { PATIENCE_MS, type Repository } from './client.ts';
import { fitBody, prose } from './markdown.ts';

const commentsSchema = z.array(z.object({ body: z.string().default('') }));

/** Posts plain text on a pull request, unless a comment with this id is there. */
export function commentOnce(
  { client, name }: Repository,
  pull: { number: number },
  { id, text }: { id: string; text: string },
): Promise<void> {
  const path = `/repos/${name}/issues/${pull.number}/comments`;
  const marker = `<!-- master-debt ${shortHash(id)} -->`;
  return patiently(PATIENCE_MS, async () => {
    const comments = await client.list(path, commentsSchema);
    if (!comments.some(({ body }) => body.startsWith(marker)))
      await client.send('POST', path, { body: fitBody(`${marker}\n\n${prose(text)}`) });
  });
}
