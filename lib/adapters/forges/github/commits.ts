import * as z from 'zod';
import type { Repository } from './client.ts';
import { instant } from './graphql.ts';

const commitsSchema = z.array(
  z
    .object({ sha: z.string(), commit: z.object({ message: z.string(), committer: z.object({ date: instant }) }) })
    .transform(({ sha, commit }) => ({ sha, message: commit.message, at: commit.committer.date })),
);

type Commits = z.output<typeof commitsSchema>;

export const commitsOfPull = ({ client, name }: Repository, pull: number): Promise<Commits> =>
  client.list(`/repos/${name}/pulls/${pull}/commits`, commitsSchema);

/** The commits that `head` has and `base` lacks. */
export const commitsAhead = ({ client, name }: Repository, base: string, head: string): Promise<Commits> =>
  client.list(
    `/repos/${name}/compare/${base}...${head}`,
    z.object({ commits: commitsSchema }).transform(({ commits }) => commits),
  );
