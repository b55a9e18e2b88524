import { Readable } from 'node:stream';
import { HeadObjectCommand, NotFound, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import type { TrackerFormat } from '../../protocol/answers.ts';
import type { Trackers } from '../../service/ports.ts';
import { renderStoredTracker } from '../../tracker/index.ts';
import { CLIENT_OPTIONS } from './client-options.ts';

const CONTENT_TYPES: Record<TrackerFormat, string> = {
  html: 'text/html; charset=utf-8',
  md: 'text/markdown; charset=utf-8',
  json: 'application/json',
};
const FORMATS = Object.keys(CONTENT_TYPES) as TrackerFormat[];

const keyOf = (project: string, format: TrackerFormat) => `${project}/master-debt-tracker.${format}`;

export interface S3Trackers extends Trackers {
  /** When the project's copy was last stored, if ever. */
  storedAt(project: string): Promise<Date | undefined>;
}

export const s3Trackers = (Bucket: string, client = new S3Client(CLIENT_OPTIONS)): S3Trackers => ({
  async save(overview, claims) {
    const { project } = overview;
    for (const format of FORMATS) {
      const object = { Bucket, Key: keyOf(project, format), ContentType: CONTENT_TYPES[format] };
      await client.send(new PutObjectCommand({ ...object, Body: renderStoredTracker(overview, format) }));
    }
    const object = { Bucket, Key: `${project}/master-debt-claims.json`, ContentType: CONTENT_TYPES.json };
    // One request for up to 5 MB, and parts beyond that.
    const Body = Readable.from(claims, { objectMode: false });
    await new Upload({ client, params: { ...object, Body }, queueSize: 1 }).done();
  },

  storedAt: (project) =>
    client.send(new HeadObjectCommand({ Bucket, Key: keyOf(project, 'html') })).then(
      ({ LastModified }) => LastModified,
      (error) => (error instanceof NotFound ? undefined : Promise.reject(error)),
    ),
});
