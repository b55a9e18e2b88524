import { GetObjectCommand, NoSuchKey, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import type { TrackerFormat } from '../../protocol/answers.ts';
import type { Trackers } from '../../service/ports.ts';
import { renderTracker } from '../../tracker/index.ts';
import { CLIENT_OPTIONS } from './client-options.ts';

const CONTENT_TYPES: Record<TrackerFormat, string> = {
  html: 'text/html; charset=utf-8',
  md: 'text/markdown; charset=utf-8',
  json: 'application/json',
};
const FORMATS = Object.keys(CONTENT_TYPES) as TrackerFormat[];

const keyOf = (project: string, format: TrackerFormat) => `${project}/master-debt-tracker.${format}`;

/** A copy older than `currentForMs` means that upkeep has stopped, and would show the project as it was before. */
export function s3Trackers(Bucket: string, currentForMs: number, client = new S3Client(CLIENT_OPTIONS)): Trackers {
  const put = (Key: string, Body: string, format: TrackerFormat) =>
    client.send(new PutObjectCommand({ Bucket, Key, Body, ContentType: CONTENT_TYPES[format] }));

  return {
    async save(overview, claims) {
      await Promise.all([
        ...FORMATS.map((format) => put(keyOf(overview.project, format), renderTracker(overview, format), format)),
        put(`${overview.project}/master-debt-claims.json`, JSON.stringify(claims), 'json'),
      ]);
    },

    async read(project, format) {
      try {
        const { Body, LastModified } = await client.send(new GetObjectCommand({ Bucket, Key: keyOf(project, format) }));
        const text = await Body?.transformToString();
        return Date.now() - Number(LastModified) < currentForMs ? text : undefined;
      } catch (error) {
        if (error instanceof NoSuchKey) return undefined;
        throw error;
      }
    },
  };
}
