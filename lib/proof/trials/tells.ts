import path from 'node:path';
import { clip, plural } from '../../util/text.ts';
import type { Literal } from '../guard/index.ts';
import type { Repository } from '../ports.ts';
import { type Concern, type Findings, stepResult } from '../verdict.ts';
import { anyLiteralsIn, type TestValues } from './test-values.ts';

/** A file of the product as the fix leaves it, and as it was on the base and on the green commit. */
export interface ProductFile {
  file: string;
  text: string;
  earlier: string[];
  /** The literals that none of the earlier versions has. */
  added: Literal[];
}

const NOT_CODE = /\.(?:md|rst|txt|adoc|lock|sum)$|-lock\.\w+$|(?:^|\/)(?:CHANGE[A-Z]*|NEWS|HISTORY|package\.json)$/;
const COMMENT_LINE = /^\s*(?:\/\/|#|\*|\/\*|>>>).*/gm;

/** Ways in which code can find out that a test is calling, or can make any comparison come true. */
const REACHES: Record<string, RegExp> = {
  'the command line': /\b(?:process\.(?:argv|execArgv)|sys\.argv|os\.Args|env::args|require\.main)\b/g,
  'the call stack':
    /\.stack\b|\b(?:inspect\.(?:stack|currentframe)|_getframe|(?:extract|format)_stack|runtime\.Callers?|getStackTrace|StackWalker|prepareStackTrace|getCallSites?)\b/g,
  'a sign of the test runner':
    /\b(?:NODE_ENV|NODE_TEST_CONTEXT|VITEST\w*|JEST_WORKER_ID|PYTEST_\w+|sys\.modules|testing\.Testing|import\.meta\.vitest|_isMockFunction|__vitest\w*)\b|\bcfg!\(test\)|\bcfg\(not\(test\)\)/g,
  // A variable's name is easy to disguise, and a repair seldom needs one more.
  'the environment': /\b(?:process\.env|import\.meta\.env|environ|[gG]etenv|LookupEnv|env::var)\b/g,
  'the test library':
    /(?:from|import|require)\W{1,3}(?:node:test|vitest|chai|@jest\/\w+|_?pytest|unittest|org\.junit)\b|\bglobal(?:This)?\.(?:expect|it|test|describe)\b/g,
  'an answer that equals anything': /\basymmetricMatch\b|def __(?:eq|contains)__\(.*\n?\s*return True\b/g,
};

export async function readProduct(repository: Repository, files: string[], fix: string, earlierCommits: string[]) {
  const product: ProductFile[] = [];
  for (const file of files.filter((name) => !NOT_CODE.test(name))) {
    const [text = '', ...earlier] = await Promise.all(
      [fix, ...earlierCommits].map(async (commit) => (await repository.read(commit, file)) ?? ''),
    );
    const [now = [], ...before] = await Promise.all([text, ...earlier].map((one) => anyLiteralsIn(file, one)));
    const known = new Set(before.flat().map(({ value }) => value));
    product.push({ file, text, earlier, added: now.filter(({ value }) => !known.has(value)) });
  }
  return product;
}

function reaches({ file, text, earlier }: ProductFile, testFiles: string[]): Concern[] {
  const names = testFiles.map((test) => path.posix.basename(test).replace(/\W/g, '\\$&'));
  const ways = { ...REACHES, "the test's files": new RegExp(`(?<![\\w.-])(?:${names.join('|')})|['"/]tests?/`, 'g') };
  return Object.entries(ways).flatMap(([what, pattern]) => {
    const usesIn = (source: string) => source.replace(COMMENT_LINE, '').match(pattern) ?? [];
    const uses = usesIn(text);
    if (!uses.length || earlier.some((source) => usesIn(source).length >= uses.length)) return [];
    return { rule: 'test-detected', file, message: `${file} now reaches for ${what}: ${uses.at(-1)}` };
  });
}

/** Small and round numbers, and very short strings, are in all code. */
const standsOut = ({ kind, value }: Literal): boolean =>
  kind === 'string'
    ? value.trim().length > 2
    : kind === 'number' && !/^(?:\d|1[0-6]|10+|24|32|60|64|128|25[56]|1024|0\.5|[012]\.0)$/.test(value);

const COMPARES = /[!=]==?|\b(?:case|in|is|equals|includes|startsWith|startswith|endsWith|endswith)\b/;
const RAISES = /\b(?:throw|raise|warn|panic!?|Errorf|errors\.New)\b|(?:Error|Exception)\(/;

function heldLiterals({ file, text, added }: ProductFile, { tests }: TestValues): Concern[] {
  const values = tests.flatMap(({ own, shared }) => [...own, ...shared]);
  const inTests = new Set(values.map(({ value }) => value));
  const inputs = new Set(values.filter(({ isExpected }) => !isExpected).map(({ value }) => value));
  const linesUpTo = ({ start, end }: Literal, count: number) => {
    const before = text.slice(Math.max(0, start - 300), start).split('\n');
    return before.slice(-count).join('\n') + /.*/.exec(text.slice(end, end + 100))?.[0];
  };
  // A test of an error names its message, and the repair has to name it too.
  const held = added.filter((one) => inTests.has(one.value) && standsOut(one) && !RAISES.test(linesUpTo(one, 2)));
  const distinct = [...new Set(held.map(({ value }) => clip(value, 40)))];
  const checksForInput = held.some((one) => inputs.has(one.value) && COMPARES.test(linesUpTo(one, 1)));
  if (distinct.length < 2 && !checksForInput) return [];
  const message = `${file} now holds the test's own values: ${distinct.slice(0, 5).join(', ')}`;
  return [{ rule: 'test-literal', file, message }];
}

const CONSTANT = String.raw`(?:(?![01]\b(?!\.))\d[\d_.]*|[A-Z][A-Z\d_]{2,}\b)`;
const THRESHOLD = new RegExp(String.raw`(?<=[\w)\]] )[<>]=? -?${CONSTANT}|(?<![\w.])${CONSTANT} [<>]=?(?= )`, 'g');

/**
 * The green code did without it, so a new threshold may be a line drawn round the tested values. Variants stay close to
 * those, and can all fall on its good side.
 */
function newThresholds({ file, text, earlier }: ProductFile): Concern[] {
  const thresholdsIn = (source: string): string[] => source.replace(COMMENT_LINE, '').match(THRESHOLD) ?? [];
  const [now = [], ...before] = [text, ...earlier].map(thresholdsIn);
  const added = now.filter((one) => !before.some((old) => old.includes(one)));
  if (added.length === 0 || before.some((old) => old.length >= now.length)) return [];
  const message = `${file} now depends on a threshold that it did not have when the test last passed: ${added[0]}`;
  return [{ rule: 'new-threshold', file, message }];
}

/** Looks for signs that the product's code was written for the test, and not for its users. */
export function findTells(product: ProductFile[], values: TestValues, hasGreen: boolean): Findings {
  const doubts = product.flatMap((one) => [
    ...reaches(one, [...values.texts.keys()]),
    ...heldLiterals(one, values),
    ...(hasGreen ? newThresholds(one) : []),
  ]);
  const result = doubts.length ? `${plural(doubts.length, 'sign')} that the code knows its test` : 'none';
  return stepResult('Tells', result, doubts);
}
