import path from 'node:path';
import type { CodeFile } from '../code-file.ts';
import { findingAt, findingOnLine, type Verdict } from '../finding.ts';
import { isSetUp, isSuite } from '../languages/index.ts';
import { Matching } from '../matching.ts';
import { chainsOf } from '../syntax/chains.ts';
import { assignedValue, childOf, closest, type Node, type Span, targetOf } from '../syntax/node.ts';
import { unquoted } from '../syntax/source.ts';
import { memoized } from '../util.ts';
import type { Test } from './inventory.ts';

const MOCK =
  /(?:^|\.)(?:(?:vi|jest)\.(?:mock|doMock|unstable_mockModule|spyOn)|mock\.(?:module|method)|sinon\.stub|patch(?:\.object)?|monkeypatch\.setattr|mockStatic)\(/;
/** A spy that is given no answer calls the real thing, and a client's `patch` is a request. */
const NO_MOCK = /spyOn\(\)$|^(?:\w*client|requests|\w*app)\./i;
const FAKE = /^(?:lambda\b|function\b|(?:async )?\([^()]{0,200}\) =>|(?:vi|jest)\.fn|(?:Magic)?Mock\()/;
/** What tests are rightly cut off from. */
const SURROUNDINGS =
  /\b(?:os|sys|fs|io|path|builtins|global(?:This)?|window|process|subprocess|console|log\w*|env\w*|config|settings|home|platform|\w*time\w*|date\w*|clock|now|sleep|random|uuid\w*|socket|requests?|https?x?|urllib\d?|fetch|boto\w*|\w*client|api|\w*mail\w*|analytics|telemetry)\b/i;

/** A place where test code replaces a module or a name. */
interface Replacement extends CodeFile, Span {
  node: Node;
  /** A module's path, or a dotted name. */
  target: string;
  /** False for a function of the test's own, which may shadow an import. */
  isMock: boolean;
}

const stemOf = (file: string) => path.posix.basename(file).split('.')[0];
const lastName = (target: string) => (target.includes('/') ? stemOf(target) : target.split('.').at(-1)) ?? '';

function replacementsIn(code: CodeFile): Replacement[] {
  const { source, testCode } = code;
  if (!testCode) return [];
  const mocks = chainsOf(source).flatMap(({ node, path, links }) => {
    const args = MOCK.test(path) && !NO_MOCK.test(path) && links.find((link) => link.args)?.args;
    if (!args) return [];
    const names = args.slice(0, args[0]?.role === 'string' ? 1 : 2).map((name) => source.textOf(name));
    return {
      node,
      target: names.map((name) => unquoted(name.replace(/^import\((.*)\)$/, '$1'))).join('.'),
      isMock: true,
    };
  });
  const definitions = (['definition', 'update', 'function', 'class'] as const).flatMap((role) => source.withRole(role));
  const fakes = definitions.flatMap((node) => {
    const isFake = FAKE.test(source.codeOf(assignedValue(node)).slice(0, 300));
    const target = source.codeOf(
      /^(?:function|class)_de/.test(node.type) ? childOf(node, 'name') : isFake ? targetOf(node) : undefined,
    );
    return target ? { node, target, isMock: /^(?!self\.|this\.).*\./s.test(target) } : [];
  });
  return [...mocks, ...fakes].map((found) => ({ ...code, ...found, start: found.node.start, end: found.node.end }));
}

/** The names that a file imports, and the functions whose results it asserts on. */
const namesOf = memoized(({ source, testCode }: CodeFile) => {
  const asserted = testCode?.assertions.flatMap(({ verb, operands }) => (verb.includes('call') ? [] : operands));
  return {
    imports: new Set(source.withRole('import').flatMap((node) => [...source.words(node)])),
    subjects: new Set(asserted?.map((operand) => /^(?:await )?(?:\w+ \. )?(\w+) \(/.exec(operand)?.[1])),
  };
});

/** Whether a test file now checks a mock of the very thing that it tested. */
function replacesSubject({ node, target, isMock, file, source }: Replacement, old: CodeFile): boolean {
  // A mock that keeps the real module replaces only a part of it.
  if (/\b(?:importOriginal|importActual|requireActual)\b/.test(source.codeOf(node))) return false;
  const name = lastName(target);
  if (target.includes('/')) return name === stemOf(file);
  // What a call returns may only share the subject's name.
  return (isMock || namesOf(old).imports.has(name)) && namesOf(old).subjects.has(name) && !target.includes('(');
}

/** Whether set-up that runs for every test replaces the project's own code. */
function replacesEverywhere({ node, target, isMock, file, source }: Replacement, files: string[]): boolean {
  const fixture = closest(node, ({ type }) => type === 'function_definition');
  const isForAll = fixture ? /\bautouse\s*=\s*True|def pytest_/.test(source.codeOf(fixture)) : isSetUp(file);
  if (!isMock || !isForAll) return false;
  if (target.includes('/') && files.some((other) => stemOf(other) === stemOf(target) && isSuite(other))) return true;
  const code = source.codeOf(node);
  const isPackage = /\.(?:mock|doMock|module)\(/.test(code) && !/^(?:\.|[@~#]\/|src\/)/.test(target);
  const givesAnswer = !code.includes('setattr') || /\b(?:lambda|fake\w*|\w*Mock)\b/.test(code);
  return !isPackage && givesAnswer && !SURROUNDINGS.test(target.replaceAll('_', '.'));
}

/** Refuses a new mock of the code under test. One of what that code uses may be a repair, or may hide the fault. */
export function compareMocks(before: CodeFile[], after: CodeFile[], tests: Matching<Test>, files: string[]): Verdict {
  const verdict: Verdict = { findings: [], notices: [] };
  const olds = new Map(before.map((code) => [code.file, code]));
  const { gained } = new Matching(before.flatMap(replacementsIn), after.flatMap(replacementsIn))
    .by(({ file, target }) => `${file} ${target}`)
    .by(({ target }) => lastName(target));
  for (const added of gained) {
    const [old, test] = [olds.get(added.file), added.testCode?.testAround(added.node)];
    const affected = test ? [test] : (added.testCode?.tests ?? []);
    if (affected.length ? affected.every((one) => tests.gained.has(one)) : !old && !isSetUp(added.file)) continue;
    if ((old && replacesSubject(added, old)) || (!affected.length && replacesEverywhere(added, files)))
      verdict.findings.push(findingOnLine('check-rigged', added));
    else if (added.isMock) verdict.notices.push(findingAt('stand-in-added', added));
  }
  return verdict;
}
