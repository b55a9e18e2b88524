import { sum } from '../../util/lists.ts';
import { count, dollars, plural, span } from '../../util/text.ts';
import { limitText } from '../facts.ts';
import type { TrackerView } from '../view.ts';
import { type Html, html } from './html.ts';

type Days = TrackerView['days'];

/** A chart is drawn one unit a day wide and this high, then stretched to its box. */
const HEIGHT = 100;

const heightOf = (value: number, peak: number): number => Math.round((value / (peak || 1)) * (HEIGHT - 4));

const dayLabel = (day: string): string =>
  new Date(day).toLocaleDateString('en-US', { month: 'short', day: 'numeric', timeZone: 'UTC' });

function chart(days: Days, marks: Html[], caption: string, tipOf: (day: Days[number]) => string): Html | undefined {
  const tips = days.map(
    (day, x) =>
      html`<rect class="tip" x="${x}" width="1" height="${HEIGHT}"><title>${dayLabel(day.day)}: ${tipOf(day)}</title></rect>`,
  );
  return (
    days[0] &&
    html`<svg class="chart" viewBox="0 0 ${days.length} ${HEIGHT}" preserveAspectRatio="none" role="img" aria-label="By day: ${caption}">${marks}${tips}</svg>
    <p class="axis"><span>${dayLabel(days[0].day)}</span><span>${caption}</span><span>today</span></p>`
  );
}

function debtChart(days: Days): Html | undefined {
  const peak = Math.max(0, ...days.map(({ openFiles = 0 }) => openFiles));
  const known = days.flatMap(({ openFiles }, x) =>
    openFiles === undefined ? [] : [{ x, y: HEIGHT - heightOf(openFiles, peak) }],
  );
  const [first, last] = [known[0], known.at(-1)];
  const edge =
    first && last && `M${first.x} ${first.y}${known.map(({ x, y }) => `L${x + 0.5} ${y}`).join('')}H${last.x + 1}`;
  const marks = edge
    ? [html`<path class="area" d="${edge}V${HEIGHT}H${first.x}Z"/><path class="edge" d="${edge}"/>`]
    : [];
  return chart(days, marks, `peak ${count(peak)}`, ({ openFiles }) =>
    openFiles === undefined ? 'no record' : plural(openFiles, 'file'),
  );
}

function spendChart(days: Days): Html | undefined {
  const peak = Math.max(0, ...days.map(({ spentUsd }) => spentUsd));
  const bars = days.map(({ spentUsd }, x) => {
    const height = heightOf(spentUsd, peak);
    return html`<rect class="bar" x="${x + 0.15}" y="${HEIGHT - height}" width="0.7" height="${height}"/>`;
  });
  const total = dollars(sum(days, ({ spentUsd }) => spentUsd));
  return chart(days, bars, `${total} in all, peak ${dollars(peak)}`, ({ spentUsd }) => dollars(spentUsd));
}

function meter(limit: number, used: number, promised = 0): Html {
  const share = (amount: number) => `${Math.min(100, Math.round((100 * amount) / (limit || 1)))}%`;
  return html`<svg class="meter" aria-hidden="true"><rect class="promised" width="${share(used + promised)}" height="100%"/><rect width="${share(used)}" height="100%"/></svg>`;
}

const figure = (label: string, value: string | number, note: string, extra?: Html): Html =>
  html`<div><dt>${label}</dt><dd><strong>${value}</strong> <span>${note}</span>${extra}</dd></div>`;

export function figuresMarkup({ openFiles, slots, spend, days, landed }: TrackerView): Html {
  const reserved = spend.reservedUsd ? ` · ${dollars(spend.reservedUsd)} reserved` : '';
  const none = 'none landed yet';
  return html`<div class="figures">
    <dl class="trends">
      ${figure('Open debt', count(openFiles), openFiles === 1 ? 'file' : 'files', debtChart(days))}
      ${figure(
        'Spent today',
        dollars(spend.todayUsd),
        limitText(spend) + reserved,
        html`${meter(spend.perDayUsd, spend.todayUsd, spend.reservedUsd)}${spendChart(days)}`,
      )}
    </dl>
    <dl class="totals">
      ${figure('Slots in use', slots.used, `of ${slots.limit}`, meter(slots.limit, slots.used))}
      ${figure('Cost per landed fix', landed.costPerFixUsd === undefined ? '–' : dollars(landed.costPerFixUsd), landed.count ? 'failed tries included' : none)}
      ${figure('Time to fix', landed.medianMs === undefined ? '–' : span(landed.medianMs), landed.count ? 'median' : none)}
      ${figure('Fixes that held', landed.count ? count(landed.held) : '–', landed.count ? `of ${count(landed.count)} in 30 days` : none)}
    </dl>
  </div>`;
}
