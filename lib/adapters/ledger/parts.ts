import { placeOf, type Receipt } from '../../core/evidence/receipts.ts';
import type { Part } from '../../core/evidence/run.ts';
import type { Ledger, Stream } from '../../service/ledger.ts';
import { shortHash } from '../../util/text.ts';
import { parseBlob, writeBlob } from './blobs.ts';
import type { Backing } from './rows.ts';
import type { Item } from './store.ts';

/** CI lets a run be re-run for about a month, and a branch's base can be as old. */
export const REPORT_DAYS = 35;
const BRANCH_REPORT_DAYS = 3;

/** Above the limit of a run, so that requests which race past that still fit, and below what an item holds. */
const MOST_RECEIPTS = 8000;
const RECEIPT_FIELDS = ['attempt', 'shard', 'shards', 'page', 'pages', 'failures', 'items', 'bytes'] as const;

export const inDays = (now: number, days: number): number => Math.ceil(now / 1000 + days * 86_400);

export const runKey = (project: string, run: string) => `run#${project}#${shortHash(run)}`;
export const streamKey = ({ check, onBranch }: Stream) => `${shortHash(check)}#${onBranch ? 'branch' : 'default'}#`;

export const parsePart = (backing: Backing, chunks: Item[]): Part | undefined =>
  parseBlob(backing, chunks, (json, { arrival }) => ({ ...JSON.parse(String(arrival)), report: JSON.parse(json) }));

function receiptOf({ report }: Part, json: string): Receipt {
  const failures = report.failures.length + (report.passedOnRetry?.length ?? 0);
  const items = failures + report.passed.length + report.skipped.length;
  return { ...placeOf(report), failures, items, bytes: Buffer.byteLength(json) };
}

function parseReceipt(member: string): Receipt {
  const numbers = member.split(' ').map(Number);
  return Object.fromEntries(RECEIPT_FIELDS.map((field, index) => [field, numbers[index]])) as unknown as Receipt;
}

/** Reports as they arrived, each named by its content. */
export function partsIn(backing: Backing): Pick<Ledger, 'addPart' | 'receiptsOf' | 'knowsRun'> {
  const { store, now } = backing;
  const receiptsKey = (stream: Stream, run: string) => ({
    pk: runKey(stream.project, run),
    sk: `receipts#${streamKey(stream)}`,
  });

  return {
    async addPart(stream, part) {
      const { report, ...arrival } = part;
      const json = JSON.stringify(report);
      const id = shortHash(json);
      const expiresAt = inDays(now(), stream.onBranch ? BRANCH_REPORT_DAYS : REPORT_DAYS);
      const blob = { pk: runKey(stream.project, part.run), name: `${streamKey(stream)}${id}` };
      await writeBlob(backing, blob, json, { arrival: JSON.stringify(arrival), expiresAt });
      const receipt = receiptOf(part, json);
      const member = [...RECEIPT_FIELDS.map((field) => receipt[field]), id.slice(0, 6)].join(' ');
      await store.addToSet(receiptsKey(stream, part.run), member, MOST_RECEIPTS, expiresAt);
      return receipt;
    },
    receiptsOf: async (stream, run) =>
      [...((await store.get(receiptsKey(stream, run)))?.members ?? [])].map(parseReceipt),
    knowsRun: async (project, run) => (await store.query(runKey(project, run), { limit: 1, mayLag: true })).length > 0,
  };
}
