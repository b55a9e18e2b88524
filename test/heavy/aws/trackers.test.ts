import { CreateBucketCommand, GetObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { expect, it, onTestFinished } from 'vitest';
import { s3Trackers } from '../../../lib/adapters/aws/trackers.ts';
import { startMoto } from '../../support/aws/moto.ts';
import { busyProject } from '../../support/sample-overview.ts';

it('stores an export of any size from its pieces, and a tracker that stays current for a day', async () => {
  const moto = await startMoto();
  onTestFinished(moto.stop);
  // The checksum that moto gives for an upload in parts fails the SDK's check, so the content is compared instead.
  const client = new S3Client({ ...moto.config, responseChecksumValidation: 'WHEN_REQUIRED' });
  await client.send(new CreateBucketCommand({ Bucket: 'trackers' }));
  const stored = async (name) => {
    const { Body } = await client.send(new GetObjectCommand({ Bucket: 'trackers', Key: `sample/shop/${name}` }));
    return Body.transformToString();
  };
  const trackers = s3Trackers('trackers', client);
  expect(await trackers.storedAt('sample/shop')).toBeUndefined();

  for (const pieces of [['{', '}'], Array.from({ length: 7 }, (_, index) => `${index}é`.repeat(300_000))]) {
    await trackers.save(busyProject(), pieces.values());
    expect((await stored('master-debt-claims.json')) === pieces.join('')).toBe(true);
  }
  const { builtAt, staleAt } = JSON.parse(await stored('master-debt-tracker.json'));
  expect(Date.parse(staleAt) - Date.parse(builtAt)).toBe(24 * 3_600_000);
  expect(await trackers.storedAt('sample/shop')).toBeInstanceOf(Date);
});
