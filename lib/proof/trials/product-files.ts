import { tally } from '../../util/lists.ts';
import type { CulpritDetails } from '../culprit.ts';
import { tokensOf } from '../guard/index.ts';
import type { Repository } from '../ports.ts';
import { belongsToTests } from './old-tests.ts';
import { type Literal, type ParsedFile, parseFile } from './parsed-file.ts';

/** A file of the product, before and after the fix, and before and after the culprit. */
export interface ProductFile {
  base: ParsedFile;
  fixed: ParsedFile;
  /** Both are `base` where no green commit is known. */
  green: ParsedFile;
  broken: ParsedFile;
}

const NOT_CODE = /\.(?:md|rst|txt|adoc|lock|sum)$|-lock\.\w+$|(?:^|\/)(?:CHANGE[A-Z]*|NEWS|HISTORY|package\.json)$/;

export const isProductCode = (file: string): boolean => !belongsToTests(file) && !NOT_CODE.test(file);

export interface History {
  base: string;
  fix: string;
  culprit?: Pick<CulpritDetails, 'sha' | 'green'>;
}

export function readProduct(repository: Repository, files: string[], { base, fix, culprit }: History) {
  return Promise.all(
    files.filter(isProductCode).map(async (file): Promise<ProductFile> => {
      const versions = new Map<string | undefined, ParsedFile>();
      const at = async (commit = base) => {
        const text = await repository.read(commit, file);
        const parsed = versions.get(text) ?? (await parseFile(file, text));
        versions.set(text, parsed);
        return parsed;
      };
      return {
        base: await at(),
        fixed: await at(fix),
        green: await at(culprit?.green),
        broken: await at(culprit?.sha),
      };
    }),
  );
}

/** Those of `items` that are more frequent than in any of `others`. */
export function moreThanIn(items: string[], ...others: string[][]): Set<string> {
  const known = others.map(tally);
  return new Set(
    [...tally(items)].flatMap(([item, count]) => (known.every((one) => count > (one.get(item) ?? 0)) ? [item] : [])),
  );
}

/** What `read` finds in one version of all the files. Code may move between them. */
export const across = <T>(product: ProductFile[], version: keyof ProductFile, read: (parsed: ParsedFile) => T[]): T[] =>
  product.flatMap((file) => read(file[version]));

/** What `read` finds more often after the fix than on the base and on the green commit. */
export const addedByFix = (product: ProductFile[], read: (parsed: ParsedFile) => string[]): Set<string> =>
  moreThanIn(across(product, 'fixed', read), across(product, 'base', read), across(product, 'green', read));

export const valuesOf = ({ literals }: ParsedFile): string[] => literals.map(({ value }) => value);

const tokensIn = ({ source, text }: ParsedFile): string[] =>
  (source ? tokensOf(source) : (text.match(/\w+|\S/g) ?? [])).filter((token) => !/^[()[\]{}.:=]$/.test(token));

/** The values of one version that another lacks. */
export function valuesOnlyIn(
  product: ProductFile[],
  version: keyof ProductFile,
  ...others: (keyof ProductFile)[]
): string[] {
  const known = new Set(others.flatMap((other) => across(product, other, valuesOf)));
  return [...new Set(across(product, version, valuesOf))].filter((value) => !known.has(value));
}

/** The tokens that the culprit made more frequent. */
export const writtenByCulprit = (product: ProductFile[]): Set<string> =>
  moreThanIn(across(product, 'broken', tokensIn), across(product, 'green', tokensIn));

const removedByFix = (product: ProductFile[]): string[] => [
  ...moreThanIn(across(product, 'base', tokensIn), across(product, 'fixed', tokensIn)),
];

/** Whether the fix takes away nothing that the culprit wrote. The bug may then still be there, with a way round it. */
export function leavesCulpritStanding(product: ProductFile[]): boolean {
  const written = writtenByCulprit(product);
  return !removedByFix(product).some((token) => written.has(token));
}

/** A patch on top of the code may well change an operator or a call. */
const MAX_WORDS_OF_A_PATCH = 2;

export function rewritesCode(product: ProductFile[]): boolean {
  return removedByFix(product).filter((token) => /\w/.test(token)).length > MAX_WORDS_OF_A_PATCH;
}

/** Zero, one and punctuation are in all code. */
export const isConstant = ({ kind, value }: Pick<Literal, 'kind' | 'value'>): boolean =>
  kind === 'number' ? Number(value) !== 0 && Number(value) !== 1 : kind === 'string' && /[\p{L}\p{N}]/u.test(value);

/** Whether the culprit gave the code one more way to raise an error. */
export const bringsCheck = (product: ProductFile[]): boolean =>
  [...writtenByCulprit(product)].some((token) => /^(?:throw|raise|assert|panic|Errorf|errors|Err)$/.test(token));

/** Whether the fix corrects the culprit's code, and keeps a constant that came in with it. */
export function keepsConstant(product: ProductFile[]): boolean {
  const brought = valuesOnlyIn(product, 'broken', 'green');
  const kept = across(product, 'fixed', ({ literals }) => literals).filter(({ value }) => brought.includes(value));
  return kept.some(isConstant) && !leavesCulpritStanding(product);
}
