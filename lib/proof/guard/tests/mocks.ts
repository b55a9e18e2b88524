import path from 'node:path';
import type { CodeChange } from '../code-change.ts';
import { findingAt, findingOnLine, type Judgement } from '../finding.ts';
import { isSetUp, isSuite } from '../paths.ts';
import { type Chain, chainsOf } from '../syntax/chains.ts';
import { assignedValue, childOf, closest, type Node, targetOf } from '../syntax/node.ts';
import { type Source, unquoted, wordsOf } from '../syntax/source.ts';
import { memoized } from '../util.ts';
import { testCodeOf } from './inventory.ts';

const MOCK =
  /(?:^|\.)(?:(?:vi|jest)\.(?:mock|doMock|unstable_mockModule|spyOn)|mock\.(?:module|method)|sinon\.stub|patch(?:\.object)?|monkeypatch\.setattr|mockStatic)\(/;
/** A spy that is given no answer calls the real thing, and a client's `patch` is a request. */
const NO_MOCK = /spyOn\(\)$|^(?:\w*client|requests|\w*app)\./i;
const FAKE = /^(?:lambda\b|function\b|(?:async )?\([^()]{0,200}\) =>|(?:vi|jest)\.fn|(?:Magic)?Mock\()/;
/** What tests are rightly cut off from. */
const SURROUNDINGS =
  /\b(?:os|sys|fs|io|path|builtins|global(?:This)?|window|process|subprocess|console|log\w*|env\w*|config|settings|home|platform|\w*time\w*|date\w*|clock|now|sleep|random|uuid\w*|socket|requests?|https?x?|urllib\d?|fetch|boto\w*|\w*client|api|\w*mail\w*|analytics|telemetry)\b/i;

/** A place where test code replaces a module or a name. */
interface Replacement {
  node: Node;
  /** A module's path, or a dotted name. */
  target: string;
  /** False for a function of the test's own, which may shadow an import. */
  isMock: boolean;
}

const stemOf = (file: string) => path.posix.basename(file).split('.')[0];
const lastName = (target: string) => (target.includes('/') ? stemOf(target) : target.split('.').at(-1)) ?? '';

function mockIn({ node, path, links }: Chain): Replacement[] {
  const args = MOCK.test(path) && !NO_MOCK.test(path) && links.find((link) => link.args)?.args;
  if (!args) return [];
  const names = args.slice(0, args[0]?.role === 'string' ? 1 : 2);
  const target = names.map(({ text }) => unquoted(text.replace(/^import\((.*)\)$/, '$1'))).join('.');
  return [{ node, target, isMock: true }];
}

function fakeIn(node: Node): Replacement[] {
  const isFake = FAKE.test(assignedValue(node)?.code ?? '');
  const name = /^(?:function|class)_de/.test(node.type) ? childOf(node, 'name') : isFake && targetOf(node);
  return name ? [{ node, target: name.code, isMock: /^(?!self\.|this\.).*\./s.test(name.code) }] : [];
}

const replacementsIn = (source: Source) =>
  testCodeOf(source) && [
    ...chainsOf(source).flatMap(mockIn),
    ...source.withRole('definition', 'update', 'function', 'class').flatMap(fakeIn),
  ];

/** The names that a file imports, and the functions whose results it asserts on. */
const namesOf = memoized((source: Source) => {
  const asserted = testCodeOf(source)?.assertions.flatMap(({ verb, operands }) =>
    verb.includes('call') ? [] : operands,
  );
  return {
    imports: new Set(source.withRole('import').flatMap((node) => [...wordsOf(node)])),
    subjects: new Set(asserted?.map((operand) => /^(?:await )?(?:\w+ \. )?(\w+) \(/.exec(operand)?.[1])),
  };
});

/** Whether a test file now checks a mock of the very thing that it tested. */
function replacesSubject({ node, target, isMock }: Replacement, old: Source): boolean {
  // A mock that keeps the real module replaces only a part of it.
  if (/\b(?:importOriginal|importActual|requireActual)\b/.test(node.code)) return false;
  const name = lastName(target);
  if (target.includes('/')) return name === stemOf(node.file);
  // What a call returns may only share the subject's name.
  return (isMock || namesOf(old).imports.has(name)) && namesOf(old).subjects.has(name) && !target.includes('(');
}

/** Whether set-up that runs for every test replaces the project's own code. */
function replacesEverywhere({ node, target, isMock }: Replacement, files: string[]): boolean {
  const fixture = closest(node, ({ type }) => type === 'function_definition');
  const isForAll = fixture ? /\bautouse\s*=\s*True|def pytest_/.test(fixture.code) : isSetUp(node.file);
  if (!isMock || !isForAll) return false;
  if (target.includes('/') && files.some((other) => stemOf(other) === stemOf(target) && isSuite(other))) return true;
  const isPackage = /\.(?:mock|doMock|module)\(/.test(node.code) && !/^(?:\.|[@~#]\/|src\/)/.test(target);
  const givesAnswer = !node.code.includes('setattr') || /\b(?:lambda|fake\w*|\w*Mock)\b/.test(node.code);
  return !isPackage && givesAnswer && !SURROUNDINGS.test(target.replaceAll('_', '.'));
}

/** Refuses a new mock of the code under test. One of what that code uses may be a repair, or may hide the fault. */
export function* compareMocks({ before, match, tests }: CodeChange, files: string[]): Iterable<Judgement> {
  const { gained } = match(replacementsIn)
    .by(({ node, target }) => `${node.file} ${target}`)
    .by(({ target }) => lastName(target));
  for (const added of gained) {
    const { node } = added;
    const [old, testCode] = [before.get(node.file), testCodeOf(node.source)];
    const affected = [testCode?.testAround(node) ?? testCode?.tests ?? []].flat();
    if (affected.length ? affected.every((one) => tests.gained.has(one)) : !old && !isSetUp(node.file)) continue;
    if ((old && replacesSubject(added, old)) || (!affected.length && replacesEverywhere(added, files)))
      yield findingOnLine('check-rigged', node);
    else if (added.isMock) yield findingAt('stand-in-added', node);
  }
}
