import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Part } from '../../core/evidence/run.ts';
import type { Ledger, Stream } from '../../service/ledger.ts';
import { messageOf } from '../../util/errors.ts';
import { groupBy } from '../../util/lists.ts';
import { shortHash } from '../../util/text.ts';
import { assertKnownFormat, type Backing } from './rows.ts';
import type { Item } from './store.ts';

const FORMAT = 1;

/** A body may be 1 MB and an item only 400 KB, which moto counts in base64. Nearly every report fits one chunk. */
const CHUNK_BYTES = 290_000;

/** CI lets a run be re-run for about a month, and a branch's base can be as old. */
export const REPORT_DAYS = 35;
const BRANCH_REPORT_DAYS = 3;

export const inDays = (now: number, days: number): number => Math.ceil(now / 1000 + days * 86_400);

const runKey = (project: string, run: string) => `run#${project}#${shortHash(run)}`;
const streamKey = ({ check, onBranch }: Stream) => `${shortHash(check)}#${onBranch ? 'branch' : 'default'}#`;

/** Reports as they arrived. A sort key is `stream#part#chunk#chunks`, and a part is named by its content. */
export function partsIn({
  store,
  log,
  now,
  newId,
}: Backing): Pick<Ledger, 'addPart' | 'addPage' | 'partsOf' | 'knowsRun'> {
  const expiryOf = ({ onBranch }: Stream) => inDays(now(), onBranch ? BRANCH_REPORT_DAYS : REPORT_DAYS);

  function assemble(chunks: Item[]): Part[] {
    const [first] = chunks;
    if (!first || Number(first.sk.split('#').at(-1)) !== chunks.length) return [];
    assertKnownFormat(first, FORMAT);
    try {
      const body = inflateRawSync(Buffer.concat(chunks.map(({ data }) => data as Uint8Array)));
      return [{ ...JSON.parse(String(first.arrival)), report: JSON.parse(body.toString()) }];
    } catch (error) {
      log.warn('A stored report cannot be read', { pk: first.pk, sk: first.sk, cause: messageOf(error) });
      return [];
    }
  }

  return {
    async addPart(stream, { report, ...arrival }) {
      const json = JSON.stringify(report);
      const body = deflateRawSync(json);
      const chunks = Math.ceil(body.length / CHUNK_BYTES);
      for (let chunk = 0; chunk < chunks; chunk++) {
        const item = {
          pk: runKey(stream.project, arrival.run),
          sk: `${streamKey(stream)}${shortHash(json)}#${chunk}#${chunks}`,
          version: newId(),
          format: FORMAT,
          arrival: JSON.stringify(arrival),
          data: body.subarray(chunk * CHUNK_BYTES, (chunk + 1) * CHUNK_BYTES),
          expiresAt: expiryOf(stream),
        };
        await store.put(item, undefined);
      }
    },
    async addPage(stream, { run, report: { attempt, shard, page } }) {
      if (!page || page.total === 1) return true;
      const pk = runKey(stream.project, run);
      const prefix = `page#${streamKey(stream)}${attempt}#${shard?.index}#${shard?.total}#${page.total}#`;
      await store.put({ pk, sk: `${prefix}${page.index}`, version: newId(), expiresAt: expiryOf(stream) }, undefined);
      return (await store.query(pk, { prefix })).length === page.total;
    },
    async partsOf(stream, run) {
      const items = await store.query(runKey(stream.project, run), { prefix: streamKey(stream) });
      return [...groupBy(items, ({ sk }) => sk.split('#')[2]).values()].flatMap(assemble);
    },
    knowsRun: async (project, run) => (await store.query(runKey(project, run), { limit: 1 })).length > 0,
  };
}
