import { all, one } from './dom.ts';

const relative = new Intl.RelativeTimeFormat('en', { style: 'narrow' });

const UNITS = [
  { unit: 'day', ms: 86_400_000, from: 2 },
  { unit: 'hour', ms: 3_600_000, from: 1.5 },
  { unit: 'minute', ms: 60_000, from: 1 },
] as const;

function ago(instant: string): string {
  const age = Date.now() - Date.parse(instant);
  const scale = UNITS.find(({ ms, from }) => age >= ms * from);
  return scale ? relative.format(-Math.round(age / scale.ms), scale.unit) : 'just now';
}

const staleNotice = one('#stale');
const dated = all('header, #stale, #projects, .row');

/** Rewrites the visible times as "5m ago", and shows a warning once a newer page should exist. */
export function showTimes(): void {
  const isStale = Date.now() >= Date.parse(staleNotice.dataset.at ?? '');
  staleNotice.hidden = !isStale;
  document.body.classList.toggle('stale', isStale);
  for (const time of dated.flatMap((part) => (part.hidden ? [] : all<HTMLTimeElement>('time', part)))) {
    time.title ||= time.textContent;
    time.textContent = ago(time.dateTime);
  }
}
