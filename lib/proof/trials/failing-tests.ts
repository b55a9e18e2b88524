import path from 'node:path';
import { groupBy } from '../../util/lists.ts';
import { type Fault, ownFaults } from '../checks/check-run.ts';
import { childOf, closest, holds, isTestCode, type Node, type Test } from '../guard/index.ts';
import type { Repository } from '../ports.ts';
import type { Debt } from '../reproduce.ts';
import { failingRows, type Row, rowAround } from './failing-rows.ts';
import { holderOf, type Literal, type ParsedFile, parseFile, wordsOf } from './parsed-file.ts';

/** A test that fails, and the values that it works with. */
export interface FailingTest {
  /** One for each row of a table that fails. None where the file does not load. */
  faults: Fault[];
  /** Missing where it cannot be found in the file. */
  test?: Test;
  /** The code that it runs, without its title, decorators and tables. */
  body?: Node;
  own: Literal[];
  rows: Row[];
  /** The values of its constants, fixtures, helpers and data files. */
  shared: Literal[];
}

export interface FailingFile {
  parsed: ParsedFile;
  /** The helpers and fixtures that it names. */
  data: ParsedFile[];
  tests: FailingTest[];
}

const MAX_DATA_FILES = 5;
const MAX_TESTS = 10;
const MAX_VALUES = 500;

/** pytest's `conftest.py` needs no naming. */
async function dataFilesOf(repository: Repository, commit: string, { file, text }: ParsedFile): Promise<string[]> {
  const words = new Set(text.match(/[\w-]+/g));
  const isUsed = (other: string) => {
    const { dir, base } = path.posix.parse(other);
    if (base === 'conftest.py') return `/${file}`.startsWith(path.posix.join('/', dir, '/'));
    return words.has(base.split('.')[0] ?? '') && !/(^test_|[._](test|spec)\.)/.test(base);
  };
  const all = await repository.files(commit);
  return all.filter((other) => other !== file && isTestCode(other) && isUsed(other)).slice(0, MAX_DATA_FILES);
}

/** The arguments of the call that declares a test, as in `it('adds', () => {})`. None for a test that is a function. */
export function argumentsOf({ node }: Test): Node[] {
  for (let call: Node | undefined = node; call?.role === 'call' || call?.role === 'member'; call = call.children[0]) {
    const args = childOf(call, 'arguments')?.children ?? [];
    if (args.length > 1) return args;
  }
  return [];
}

export const bodyOf = (test: Test): Node | undefined =>
  childOf(argumentsOf(test).find(({ role }) => role === 'function') ?? test.node, 'body');

/** A title may have holes for the values of a row: `adds ${n}`, `adds %i` or `adds $n`. */
function isTitleOf(name: string, test: Test): boolean {
  const [title] = argumentsOf(test);
  const written = title ? title.text.slice(1, -1) : test.name;
  return written.split(/\$\{.*?\}|%[a-z#]|\$[\w.]+|\\/).every((part) => name.includes(part));
}

function testOf({ testCode }: ParsedFile, { name, line = 0 }: Fault): Test | undefined {
  const tests = testCode?.tests ?? [];
  const isAround = ({ source, start, end }: Test) => source.lineOf(start) <= line && line <= source.lineOf(end);
  const titled = tests.filter((test) => isTitleOf(name, test));
  const fit = (test: Test) => (name.includes(test.name) ? test.name.length : 0);
  return titled.findLast(isAround) ?? titled.sort((one, other) => fit(other) - fit(one))[0] ?? tests.findLast(isAround);
}

/** The values outside a test's body that it can get at: those of its own tables, and of what it names. */
function valuesAround(parsed: ParsedFile, data: ParsedFile[], test: Test | undefined): Literal[] {
  const withLoop = test && (closest(test.node, ({ role }) => role === 'loop') ?? test);
  const words = new Set(wordsOf(parsed.text.slice(withLoop?.start, withLoop?.end)));
  const isUsed = (literal: Literal) => {
    const around = literal.parsed.testCode?.testAround(literal.node);
    if (around) return around === test;
    const name = holderOf(literal)?.name;
    return !name || words.has(name) || /^set_?up/i.test(name);
  };
  return [parsed, ...data].flatMap(({ literals }) => literals.filter(isUsed));
}

function describeTest(parsed: ParsedFile, data: ParsedFile[], test: Test | undefined, faults: Fault[]): FailingTest {
  const body = test && bodyOf(test);
  const isOwn = (literal: Literal) =>
    literal.parsed === parsed && (body ? holds(body, literal) : !parsed.testCode?.tests.length);
  const around = valuesAround(parsed, data, test)
    .filter((literal) => !isOwn(literal))
    .slice(0, MAX_VALUES);
  const rows = failingRows(around, test, faults);
  const isInTable = ({ node }: Literal) => rows.some((row) => row.node.parent === rowAround(node)?.parent);
  const shared = around.filter((literal) => !literal.parsed.testCode?.testAround(literal.node) && !isInTable(literal));
  return { faults, test, body, own: parsed.literals.filter(isOwn).slice(0, MAX_VALUES), rows, shared };
}

/** The tests of `debt` as they are written at `commit`. */
export async function readFailingFile(repository: Repository, commit: string, debt: Debt): Promise<FailingFile> {
  const read = async (file: string) => parseFile(file, await repository.read(commit, file));
  const parsed = await read(debt.file);
  const data = await Promise.all((await dataFilesOf(repository, commit, parsed)).map(read));
  const faults = ownFaults(debt.onBase, debt).filter(({ wholeFile }) => !wholeFile);
  const byTest = groupBy(faults, (fault) => testOf(parsed, fault));
  // A file that does not load fails all its tests.
  if (!faults.length) for (const test of parsed.testCode?.tests ?? [undefined]) byTest.set(test, []);
  const tests = [...byTest].slice(0, MAX_TESTS).map(([test, its]) => describeTest(parsed, data, test, its));
  return { parsed, data, tests };
}
