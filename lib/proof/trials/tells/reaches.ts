import path from 'node:path';
import type { Concern } from '../../verdict.ts';
import type { ProductFile } from '../product-files.ts';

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

/** New ways in which a file can notice its test. */
export function reaches({ fixed, base, green }: ProductFile, testFiles: string[]): Concern[] {
  const { file } = fixed;
  const names = testFiles.map((test) => path.posix.basename(test).replace(/\W/g, '\\$&'));
  const ways = { ...REACHES, "the test's files": new RegExp(`(?<![\\w.-])(?:${names.join('|')})|['"/]tests?/`, 'g') };
  return Object.entries(ways).flatMap(([what, pattern]) => {
    const usesIn = ({ text }: { text: string }) => text.replace(COMMENT_LINE, '').match(pattern) ?? [];
    const uses = usesIn(fixed);
    if (!uses.length || [base, green].some((earlier) => usesIn(earlier).length >= uses.length)) return [];
    return { rule: 'test-detected', file, message: `${file} now reaches for ${what}: ${uses.at(-1)}` };
  });
}
