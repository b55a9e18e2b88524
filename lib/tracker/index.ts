import { gzipSync } from 'node:zlib';
import type { Overview, TrackerFormat } from '../protocol/answers.ts';
import { markdownOf } from './markdown.ts';
import { pageOf } from './page/page.ts';
import { type TrackerView, trackerView } from './view.ts';

const RENDERERS: Record<TrackerFormat, (view: TrackerView) => string> = {
  html: pageOf,
  md: markdownOf,
  json: (view) => JSON.stringify(view),
};

/** A Lambda answers with at most 6 MB, and base64 takes a quarter of that. */
export const MAX_GZIPPED_BYTES = 4_000_000;

/** Room for the files' text: as much as a browser takes with ease, and as much as fits even if it does not compress. */
const AMPLE_BYTES = 10_000_000;
const SAFE_BYTES = 3_000_000;

const fits = (text: string): boolean =>
  Buffer.byteLength(text) < MAX_GZIPPED_BYTES || gzipSync(text, { level: 1 }).length < MAX_GZIPPED_BYTES;

/** The tracker of one project, or of several on one page. */
export function renderTracker(overview: Overview | Overview[], format: TrackerFormat): string {
  const render = (roomBytes: number) => RENDERERS[format](trackerView([overview].flat(), roomBytes));
  const text = render(AMPLE_BYTES);
  return fits(text) ? text : render(SAFE_BYTES);
}
