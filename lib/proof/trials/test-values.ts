import path from 'node:path';
import { type Fault, ownFaults } from '../checks/check-run.ts';
import { isTestCode, type Literal, literalsIn } from '../guard/index.ts';
import type { Repository } from '../ports.ts';
import type { Debt } from '../reproduce.ts';

/** A literal of a test or of its data. */
export interface Value extends Literal {
  file: string;
  line: number;
  /** As it stands in the file, with any quotes. */
  written: string;
  /** It is the first item of a list. */
  opensList: boolean;
}

/** The values that a failing file's tests work with. */
export interface TestValues {
  texts: Map<string, string>;
  /** For each failing test: its own values, and those that it shares with the others. */
  tests: { fault?: Fault; own: Value[]; shared: Value[] }[];
}

const MAX_DATA_FILES = 5;
const MAX_CHARACTERS = 500_000;
const MAX_TESTS = 10;
const MAX_SHARED_VALUES = 2000;

const QUOTED_OR_NUMBER = /"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|(?<![\w.])\d+(?:\.\d+)?/g;
/** A bracket that follows a name or another value is an index. */
const LIST_START = /[^\w\])]\[\s*$/;
/** Names of files that hold nothing but expected values. */
const ANSWERS = /expect|golden|snap|approved/i;

/** Data, and code in a language that the guard cannot parse, are searched for what looks like a literal. */
export async function anyLiteralsIn(file: string, text: string): Promise<Literal[]> {
  if (text.length > MAX_CHARACTERS || text.includes('\0')) return [];
  const parsed = await literalsIn(file, text).catch(() => []);
  if (parsed.length) return parsed;
  return Array.from(text.matchAll(QUOTED_OR_NUMBER), ({ 0: token, 1: double, 2: single, index: start }): Literal => {
    const value = double ?? single;
    const kind = value === undefined ? 'number' : 'string';
    return { kind, start, end: start + token.length, value: value ?? token, isAsserted: false, isExpected: false };
  }).filter(({ end }) => !file.endsWith('.json') || text[end] !== ':');
}

async function valuesIn(file: string, text: string): Promise<Value[]> {
  let [line, counted] = [1, 0];
  return (await anyLiteralsIn(file, text)).map((literal) => {
    line += text.slice(counted, literal.start).split('\n').length - 1;
    counted = literal.start;
    const isExpected = literal.isExpected || ANSWERS.test(path.posix.basename(file));
    const { start, end } = literal;
    const opensList =
      LIST_START.test(text.slice(Math.max(0, start - 40), start)) && /^\s*[,\]]/.test(text.slice(end, end + 40));
    return { ...literal, file, line, isExpected, written: text.slice(start, end), opensList };
  });
}

/** The helpers and fixtures that a test file names, and pytest's, which need no naming. */
async function dataFilesOf(repository: Repository, commit: string, file: string, text: string): Promise<string[]> {
  const words = new Set(text.match(/[\w-]+/g));
  const isUsed = (other: string) => {
    const { dir, base } = path.posix.parse(other);
    if (base === 'conftest.py') return `/${file}`.startsWith(path.posix.join('/', dir, '/'));
    return words.has(base.split('.')[0] ?? '') && !/(^test_|[._](test|spec)\.)/.test(base);
  };
  const all = (await repository.git(['ls-tree', '-r', '-z', '--name-only', '--full-tree', commit])).split('\0');
  return all.filter((other) => other !== file && isUsed(other) && isTestCode(other)).slice(0, MAX_DATA_FILES);
}

/** The values of the test that failed. A report names a row of a table by its values, and points at its line. */
function valuesOfTest(values: Value[], { name, line }: Fault): Value[] {
  const named = values.map(({ test = '' }) => test).filter((test) => name.includes(test));
  const longest = named.reduce((one, other) => (other.length > one.length ? other : one), '');
  const test = longest || (line && values.findLast((value) => value.line <= line)?.test);
  const isInName = ({ value }: Value) => value.length > 1 && name.replace(longest, '').includes(value);
  return values.filter((value) => (value.test && value.test === test) || (!(longest && value.test) && isInName(value)));
}

export async function testValuesOf(repository: Repository, base: string, debt: Debt): Promise<TestValues> {
  const text = (await repository.read(base, debt.file)) ?? '';
  const texts = new Map([[debt.file, text]]);
  for (const file of await dataFilesOf(repository, base, debt.file, text))
    texts.set(file, (await repository.read(base, file)) ?? '');
  const [inFile = [], ...inData] = await Promise.all([...texts].map(([file, its]) => valuesIn(file, its)));
  const outside = [...inFile.filter(({ test }) => !test), ...inData.flat()].slice(0, MAX_SHARED_VALUES);

  const faults = ownFaults(debt.onBase, debt).filter(({ wholeFile }) => !wholeFile);
  const tests = faults.slice(0, MAX_TESTS).map((fault) => {
    const own = valuesOfTest(inFile, fault);
    const isOwn = new Set(own);
    return { fault, own, shared: outside.filter((value) => !isOwn.has(value)) };
  });
  // A file that does not load fails all its tests.
  return { texts, tests: tests.length ? tests : [{ own: inFile.filter(({ test }) => test), shared: outside }] };
}
