import path from 'node:path';
import type { CodeFile } from '../code-file.ts';
import { type Finding, finding } from '../finding.ts';

const MOCK =
  /\b(?:(?:vi|jest)\.(?:mock|doMock|spyOn)|mock\.(?:module|method)|sinon\.stub|patch(?:\.object)?|monkeypatch\.setattr)\(/g;
const IMPORT = /^(?:import [^"]{0,2000}?from|from [\w.]+ import (?:\([^)]{0,2000}|.*))/gm;
const DEFINITION =
  /\b(?:function|def|class) (\w+)|^[ \t]*(?:const |let )?(\w+) = (?:lambda\b|(?:async )?\([^()]{0,200}\) =>|(?:vi|jest)\.fn|(?:Magic)?Mock\()/gm;

const imported = ({ source }: CodeFile) =>
  new Set(source.code.match(IMPORT)?.flatMap((line) => line.match(/\w+/g) ?? []));

/** Each place where a test file replaces a name or a module, and what it replaces. */
function replacements({ source }: CodeFile) {
  const mocks = Array.from(source.code.matchAll(MOCK), ({ index, 0: call }) => {
    const target =
      source
        .split(source.inside(index + call.length - 1))
        .slice(0, 2)
        .flatMap((argument) => source.tokens(argument).slice(0, 1))
        .find((token) => token[0] === '"') ?? '';
    const isModule = target.includes('/');
    // A mock that keeps the real module replaces only a part of it.
    const keepsOriginal = /\b(?:importOriginal|importActual|requireActual)\b/.test(
      source.codeOf(source.inside(index + call.length - 1)),
    );
    return {
      index,
      isMock: true,
      isModule,
      name: keepsOriginal ? '' : isModule ? path.posix.parse(target).name : (target.split(/[".]/).at(-1) ?? ''),
    };
  });
  const definitions = Array.from(source.code.matchAll(DEFINITION), ({ index, 1: name, 2: alias }) => ({
    index,
    isMock: false,
    isModule: false,
    name: name ?? alias ?? '',
  }));
  return [...mocks, ...definitions];
}

/** Finds a test file that now checks a stand-in for the very thing it tested. Mocking what that thing uses is fine. */
export function mockedSubjects(old: CodeFile, now: CodeFile): Finding[] {
  if (!old.testCode) return [];
  const { file, source } = now;
  const calls = old.testCode.assertions
    .filter(({ verb }) => !verb.includes('call'))
    .flatMap(({ operands }) =>
      operands.flatMap((operand) => /^(?:await )?(?:\w+ \. )?(\w+) \(/.exec(operand)?.[1] ?? []),
    );
  const [subjects, imports] = [new Set(calls), imported(old)];
  const known = new Set(replacements(old).map(({ name }) => name));
  const ownModule = path.posix.basename(file).split('.')[0];
  const oldTests = new Set(old.testCode.tests.map(({ name }) => name));
  const reachesOldTests = (at: number) => {
    const test = now.testCode?.testAt(at);
    return !test || oldTests.has(test.name);
  };
  return replacements(now)
    .filter(({ index }) => reachesOldTests(index))
    .filter(
      ({ name, isMock, isModule }) =>
        !known.has(name) && (isModule ? name === ownModule : subjects.has(name) && (isMock || imports.has(name))),
    )
    .map(({ index }) =>
      finding('check-rigged', { file, line: source.lineOf(index) }, source.quote(source.lineAround(index))),
    );
}
