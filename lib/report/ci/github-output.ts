import { appendFile } from 'node:fs/promises';
import { code, inline } from '../../util/markdown.ts';
import type { Summary } from './summary.ts';

/** GitHub shows no more than this many annotations of one level for a step. */
const MAX_ANNOTATIONS = 10;

const data = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const property = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

function command(level: string, message: string, properties: Record<string, unknown> = {}): string {
  const given = Object.entries(properties).filter(([, value]) => value);
  return `::${level} ${given.map(([key, value]) => `${key}=${property(String(value))}`).join(',')}::${data(message)}`;
}

export function annotations({ sections }: Summary, warnings: string[]): string[] {
  const annotate = (level: string, yours: boolean) =>
    sections
      .filter((section) => section.yours === yours)
      .flatMap(({ rows }) => rows)
      .slice(0, MAX_ANNOTATIONS)
      .map(({ finding: { file, line, name, message = 'Failed' }, news }) => {
        const title = yours ? name : `Pre-existing: ${name ?? file}`;
        return command(level, [news, message].filter(Boolean).join('\n'), { file, line: file && line, title });
      });
  return [
    ...annotate('error', true),
    ...annotate('notice', false),
    ...warnings.map((warning) => command('warning', warning, { title: 'master-debt' })),
  ];
}

export async function appendJobSummary(
  file: string,
  { headline, sections, notes }: Summary,
  warnings: string[],
): Promise<void> {
  const blocks = sections.map(({ title, rows, more }) =>
    [
      `**${title}**\n`,
      ...rows.map(({ place, what, news }) => {
        const parts = [place && code(place), what && code(what), news && `(${inline(news)})`];
        return `- ${parts.filter(Boolean).join(' ')}`;
      }),
      ...(more ? [`- and ${more} more`] : []),
    ].join('\n'),
  );
  await appendFile(
    file,
    `${[`### ${inline(headline)}`, ...blocks, ...[...notes, ...warnings].map(inline)].join('\n\n')}\n\n`,
  );
}
