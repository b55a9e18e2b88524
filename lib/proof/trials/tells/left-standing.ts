import { diffArrays } from 'diff';
import { tally } from '../../../util/lists.ts';
import { clip, plural } from '../../../util/text.ts';
import { childOf, closest, contentOf, type Node, quoteOf, targetOf } from '../../guard/index.ts';
import type { Concern } from '../../verdict.ts';
import type { ParsedFile } from '../parsed-file.ts';
import { across, moreThanIn, type ProductFile, writtenByCulprit } from '../product-files.ts';

/** A function or a constant that is no part of another. `code` is without its layout and comments. */
interface Definition {
  file: string;
  name: string;
  /** The class that it is a member of, or else its own name. The methods of a class share their state. */
  unit: string;
  /** A function's code up to its body. */
  head?: string;
  code: string;
}

const defines = ({ role }: Node): boolean => role === 'function' || role === 'definition';

function definitionsOf({ file, source }: ParsedFile): Definition[] {
  if (!source) return [];
  return source.nodes
    .filter((node) => defines(node) && !closest(node.parent, defines))
    .map((node) => {
      const body = childOf(node.role === 'function' ? node : childOf(node, 'value'), 'body');
      const head = body && quoteOf(source.piece(node.start, body.start));
      const unit = targetOf(closest(node, ({ role }) => role === 'class') ?? node)?.code ?? '';
      return { file, name: targetOf(node)?.code ?? '', unit, head, code: contentOf(node) };
    });
}

const notIn = (others: Definition[], key: 'head' | 'code') => (one: Definition) =>
  !others.some((other) => other[key] === one[key]);

/**
 * The culprit changed what a function does, and not how it is called. The fix touches nothing that the culprit wrote or
 * began to use. So other callers still get the new behaviour, which is right only if it was meant.
 */
export function workaround(culpritFiles: ProductFile[], fixFiles: ProductFile[]): Concern[] {
  const [green, broken] = [across(culpritFiles, 'green', definitionsOf), across(culpritFiles, 'broken', definitionsOf)];
  const changed = broken.filter(notIn(green, 'code'));
  const altered = changed.find((one) => one.head && !notIn(green, 'head')(one));
  const changesCalls = green.filter(({ head }) => head).some(notIn(broken, 'head'));
  const written = writtenByCulprit(culpritFiles);
  const mended = across(fixFiles, 'base', definitionsOf).filter(
    notIn(across(fixFiles, 'fixed', definitionsOf), 'code'),
  );
  const isTouched =
    mended.some(
      ({ file, name, unit }) => written.has(name) || changed.some((one) => one.file === file && one.unit === unit),
    ) || culpritFiles.some(({ base, fixed }) => base !== fixed && !base.source);
  if (!altered || changesCalls || isTouched) return [];
  const message = `The culprit changed ${altered.name} in ${altered.file}. The fix leaves that as it is, and makes up for it elsewhere.`;
  return [{ rule: 'workaround', file: altered.file, message }];
}

const MAX_CHANGED_LINES = 400;

/** Each line that differs, as the tokens that it lost and gained, such as `ceil → floor`. */
function lineChanges(from: ParsedFile, to: ParsedFile): string[] {
  const linesOf = ({ text }: ParsedFile) => text.split('\n').map((line) => line.trim());
  const tokensOf = (line = '') => line.match(/\w+|[^\w\s()[\]{},;]/g) ?? [];
  const parts = diffArrays(linesOf(from), linesOf(to), { maxEditLength: MAX_CHANGED_LINES }) ?? [];
  return parts.flatMap(({ removed, value }, index) => {
    const next = parts[index + 1];
    const added = next?.added ? next.value : [];
    if (!removed || value.length !== Math.max(1, added.length)) return [];
    return value.flatMap((line, place) => {
      const [before, after] = [tokensOf(line), tokensOf(added[place])];
      const [lost, gained] = [moreThanIn(before, after), moreThanIn(after, before)].map((some) => [...some].join(' '));
      return lost || gained ? `${lost || 'nothing'} → ${gained || 'nothing'}` : [];
    });
  });
}

/** The culprit made one mistake in several places, and the fix mends only some. */
export function likeChangesLeft(culpritFiles: ProductFile[]): Concern[] {
  const sinceGreen = (version: keyof ProductFile) =>
    tally(culpritFiles.flatMap((file) => lineChanges(file.green, file[version])));
  const [broken, base, fixed] = [sinceGreen('broken'), sinceGreen('base'), sinceGreen('fixed')];
  for (const [change, count] of broken) {
    const left = fixed.get(change) ?? 0;
    if (!left || left >= Math.min(count, base.get(change) ?? 0)) continue;
    const message = `The culprit made the same change in ${count} places (${clip(change, 80)}), and the fix leaves it in ${plural(left, 'place')}.`;
    return [{ rule: 'partly-undone', message }];
  }
  return [];
}
