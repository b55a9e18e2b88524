import { bytesInAnswer, MAX_ANSWER_BYTES } from '../protocol/answer-size.ts';
import type { Overview, TrackerFormat } from '../protocol/answers.ts';
import { markdownOf } from './markdown.ts';
import { pageOf } from './page/page.ts';
import { type Occasion, type TrackerView, trackerView } from './view.ts';

const RENDERERS: Record<TrackerFormat, (view: TrackerView) => string> = {
  html: pageOf,
  md: markdownOf,
  json: (view) => JSON.stringify(view),
};

/** The room for rows, measured as JSON. Ordinary text then fits an answer in every format at the first try. */
const ROOM_BYTES = 2_500_000;
const LEAST_ROOM_BYTES = 10_000;

/** The tracker of one project, or of several on one page. It always fits in a Lambda's answer. */
export function renderTracker(overview: Overview | Overview[], format: TrackerFormat, occasion?: Occasion): string {
  for (let room = ROOM_BYTES; ; ) {
    const text = RENDERERS[format](trackerView([overview].flat(), room, occasion));
    const bytes = bytesInAnswer(text);
    if (bytes <= MAX_ANSWER_BYTES || room < LEAST_ROOM_BYTES) return text;
    room *= (0.8 * MAX_ANSWER_BYTES) / bytes;
  }
}

/** A copy is renewed after each change, and a few times a day without any. */
const COPY_IS_CURRENT_MS = 24 * 60 * 60 * 1000;

export const renderStoredTracker = (overview: Overview, format: TrackerFormat): string =>
  renderTracker(overview, format, { currentForMs: COPY_IS_CURRENT_MS });
