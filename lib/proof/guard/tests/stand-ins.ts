import path from 'node:path';
import { Matching, remembered } from '../bag.ts';
import type { CodeFile } from '../code-file.ts';
import { finding, type Listing, type Verdict } from '../finding.ts';
import { standing } from '../languages/index.ts';
import { chainsOf } from '../syntax/chains.ts';
import { assignedValue, childOf, closest, type Node, targetOf } from '../syntax/node.ts';
import { unquoted } from '../syntax/source.ts';
import type { Test } from './inventory.ts';

const MOCK =
  /(?:^|\.)(?:(?:vi|jest)\.(?:mock|doMock|unstable_mockModule|spyOn)|mock\.(?:module|method)|sinon\.stub|patch(?:\.object)?|monkeypatch\.setattr|mockStatic)\(/;
const FAKE = /^(?:lambda\b|function\b|(?:async )?\([^()]{0,200}\) =>|(?:vi|jest)\.fn|(?:Magic)?Mock\()/;
const SETUP_FILE = /(?:^|\/)conftest\.py$|setup[^/]*$|(?:^|\/)setup\//i;
/** What tests are rightly cut off from. */
const SURROUNDINGS =
  /\b(?:os|sys|fs|io|path|builtins|global(?:This)?|window|process|subprocess|console|log\w*|env\w*|config|settings|home|platform|\w*time\w*|date\w*|clock|now|sleep|random|uuid\w*|socket|requests?|https?x?|urllib\d?|fetch|boto\w*|\w*client|api|\w*mail\w*|analytics|telemetry)\b/i;

/** A place where test code replaces a name or a module. */
interface StandIn {
  in: CodeFile;
  node: Node;
  /** A module's path, or a dotted name. */
  target: string;
  isMock: boolean;
}

function standInsOf(code: CodeFile): StandIn[] {
  const { source, testCode } = code;
  if (!testCode) return [];
  const mocks = chainsOf(source).flatMap(({ node, path, links }) => {
    const args =
      MOCK.test(path) && !/^(?:\w*client|requests|\w*app)\./i.test(path) && links.find((link) => link.args)?.args;
    // A spy that is given no answer calls the real thing.
    if (!args || /spyOn\(\)$/.test(path)) return [];
    const names = args
      .slice(0, args[0]?.role === 'string' ? 1 : 2)
      .map((name) => unquoted(source.textOf(name).replace(/^import\((.*)\)$/, '$1')));
    return { in: code, node, target: names.join('.'), isMock: true };
  });
  const definitions = source.nodes.flatMap((node) => {
    const isFake =
      /^(?:definition|update)$/.test(`${node.role}`) && FAKE.test(source.codeOf(assignedValue(node)).slice(0, 300));
    const name = isFake ? targetOf(node) : /^(?:function|class)_de/.test(node.type) && childOf(node, 'name');
    return name
      ? {
          in: code,
          node,
          target: source.codeOf(name),
          isMock: name.role === 'member' && !/^(?:self|this)\./.test(source.codeOf(name)),
        }
      : [];
  });
  return [...mocks, ...definitions];
}

/** The names that a file imports, and the functions whose results it asserts on. */
const namesOf = remembered(({ source, testCode }: CodeFile) => {
  const asserted = (testCode?.assertions ?? []).flatMap(({ verb, operands }) =>
    verb.includes('call') ? [] : operands,
  );
  return {
    imports: new Set(source.nodes.flatMap((node) => (node.role === 'import' ? [...source.words(node)] : []))),
    subjects: new Set(asserted.map((operand) => /^(?:await )?(?:\w+ \. )?(\w+) \(/.exec(operand)?.[1])),
  };
});

/** Whether a test file now checks a stand-in for the very thing that it tested. */
function replacesSubject({ node, target, isMock, in: { file, source } }: StandIn, old: CodeFile): boolean {
  // A mock that keeps the real module replaces only a part of it.
  if (/\b(?:importOriginal|importActual|requireActual)\b/.test(source.codeOf(node))) return false;
  if (target.includes('/')) return path.posix.parse(target).name === path.posix.basename(file).split('.')[0];
  const name = target.split('.').at(-1) ?? '';
  const { imports, subjects } = namesOf(old);
  // What a call returns may only share the subject's name.
  return (isMock || imports.has(name)) && subjects.has(name) && !target.includes('(');
}

/** Whether set-up that runs for every test replaces the project's own code. */
function replacesEverywhere({ node, target, isMock, in: { file, source } }: StandIn, listing: Listing): boolean {
  const fixture = closest(node, ({ type }) => type === 'function_definition');
  const isForAll = fixture ? /\bautouse\s*=\s*True|def pytest_/.test(source.codeOf(fixture)) : SETUP_FILE.test(file);
  if (!isMock || !isForAll || (standing(file) > 1 && !fixture)) return false;
  const stem = (name: string) => path.posix.basename(name).split('.')[0];
  if (target.includes('/') && listing.after.some((other) => standing(other) > 1 && stem(other) === stem(target)))
    return true;
  const isPackage = /\.(?:mock|doMock|module)\(/.test(source.codeOf(node)) && !/^(?:\.|[@~#]\/|src\/)/.test(target);
  const givesAnswer =
    !source.codeOf(node).includes('setattr') || /\b(?:lambda|fake\w*|\w*Mock)\b/.test(source.codeOf(node));
  return !isPackage && givesAnswer && !SURROUNDINGS.test(target.replaceAll('_', '.'));
}

/** Refuses a new stand-in for the code under test. One for what that code uses may be a repair, or may hide the fault. */
export function compareStandIns(
  before: CodeFile[],
  after: CodeFile[],
  tests: Matching<Test>,
  listing: Listing,
): Verdict {
  const verdict: Verdict = { findings: [], notices: [] };
  const olds = new Map(before.map((code) => [code.file, code]));
  const { gained } = new Matching(before.flatMap(standInsOf), after.flatMap(standInsOf))
    .by((standIn) => `${standIn.in.file} ${standIn.target}`)
    .by(
      ({ target }) =>
        path.posix
          .basename(target)
          .replace(/\.[cm]?[jt]sx?$/, '')
          .split('.')
          .at(-1) ?? '',
    );
  for (const standIn of gained) {
    const { file, source, testCode } = standIn.in;
    const [old, test] = [olds.get(file), testCode?.testAround(standIn.node)];
    const affected = test ? [test] : (testCode?.tests ?? []);
    if (affected.length ? affected.every((one) => tests.gained.has(one)) : !old && !SETUP_FILE.test(file)) continue;
    const { start } = standIn.node;
    const found = finding('check-rigged', { file, line: source.lineOf(start) }, source.quote(source.lineAround(start)));
    if ((old && replacesSubject(standIn, old)) || (!affected.length && replacesEverywhere(standIn, listing)))
      verdict.findings.push(found);
    else if (standIn.isMock) verdict.notices.push(finding('stand-in-added', found, source.quote(standIn.node)));
  }
  return verdict;
}
