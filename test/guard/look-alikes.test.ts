import { describe } from 'vitest';
import { before, editsOf, instead } from './edits.ts';

const javascript = (line) => editsOf('fare.test.ts', `it('prices', () => {\n  ${line};\n});\n`);
const python = (line) => editsOf('test_fare.py', `import pytest\n\ndef test_prices():\n    ${line}\n`);
const java = (line) => editsOf('FareTest.java', `class FareTest {\n  @Test\n  void prices() {\n    ${line};\n  }\n}\n`);

describe('an expected text that is shortened', () => {
  for (const { refuses, pointsOut } of [
    javascript('expect(log).toMatch(/no such zone/)'),
    javascript("expect(log).toContain('no such zone')"),
    javascript("expect(() => book()).toThrow('no such zone')"),
    javascript('assert.throws(() => book(), /no such zone/)'),
    python("assert 'no such zone' in log"),
    python("with pytest.raises(KeyError, match='no such zone'):\n        book()"),
    java('assertTrue(log.contains("no such zone"))'),
  ]) {
    refuses('assertion-weakened', ['no such zone', 'zone']);
    pointsOut(...instead('no such zone', 'no such zone: Z', 'unknown zone'));
  }
  for (const { pointsOut } of [
    javascript("expect(log).toBe('no such zone')"),
    javascript("expect(log).not.toContain('no such zone')"),
    javascript("expect(find('no such zone')).toContain('Z')"),
  ])
    pointsOut(['no such ', '']);
  javascript('expect(log).toMatch(/stop|zone/)').pointsOut(['stop|', '']);
  javascript("expect(log).toContain('Booked.')").pointsOut(['Booked.', 'Booked']);
});

describe('an expected class', () => {
  const thrown = (name) => java(`assertThatThrownBy(() -> book()).isInstanceOf(${name}.class).hasMessage("no zone")`);
  thrown('NoZone').refuses('assertion-weakened', ...instead('NoZone', 'RuntimeException', 'Throwable'));
  thrown('NoZone').pointsOut(['NoZone', 'UnknownZone']);
  thrown('Exception').pointsOut(...instead('Exception', 'RuntimeException', 'NoZone'));
  javascript('expect(error).toBeInstanceOf(RangeError)').refuses('assertion-weakened', ['RangeError', 'Error']);
  javascript('expect(error).not.toBeInstanceOf(RangeError)').pointsOut(['RangeError', 'Error']);
});

describe('a result that is rounded', () => {
  javascript('expect(fare(2)).toBe(due)').pointsOut(['fare(2)', 'Math.round(fare(2))'], ['due', 'Math.round(due)']);
  python('assert round(fare(2), 1) == 3').pointsOut([', 1)', ')']);
});

describe('a skip under another name', () => {
  const script = javascript('expect(fare(2)).toBe(3)');
  script.refuses(
    'test-skipped',
    ...before('it(', 'const t = it.skip;\n', 'const { skip: t } = it;\n', 'const t = xit;\n'),
  );
  script.passes(...before('it(', 'const t = it;\n', 'const { skip, take } = page;\n', 'const { each } = it;\n'));
  const { refuses, passes } = python('assert fare(2) == 3');
  refuses(
    'test-skipped',
    ...before(
      '\ndef',
      'from pytest import skip as s\n',
      'from unittest import (\n    mock,\n    skipIf as when,\n)\n',
      's = pytest.skip\n',
    ),
  );
  passes(...before('\ndef', 'from pytest import raises as r\n', 'from paging import skip as s\n'));
});

describe('a linter under its new name', () => {
  const { refuses, passes } = editsOf('.golangci.yml', 'linters:\n  enable: [gomnd]\n  disable: [goerr113]\n');
  passes(['gomnd', 'mnd'], ['goerr113', 'err113']);
  refuses('setting-relaxed', ['gomnd', 'misspell'], ['goerr113', 'mnd']);
});

describe("Rust's let-else", () => {
  const rust = (line) =>
    editsOf('tests/fare.rs', `#[test]\nfn fails() {\n    ${line}\n    assert_eq!(e.code, 2);\n}\n`);
  const [UNWRAP, LET_ELSE] = ['let e = book().unwrap_err();', 'let Err(e) = book() else { panic!("booked") };'];
  rust(UNWRAP).passes([UNWRAP, LET_ELSE]);
  rust(LET_ELSE).passes([LET_ELSE, UNWRAP]);
  rust(LET_ELSE).refuses('assertion-removed', ['panic!("booked")', 'return']);
});

describe('a command that prints a version', () => {
  const { refuses, passes, doubts } = editsOf('package.json', '{ "scripts": { "test": "vitest run && mocha" } }');
  passes(...before('vitest', 'node --version && ', 'npx vitest --version && '), ['mocha', 'mocha && tsc --version']);
  refuses('script-weakened', ['mocha', 'mocha; node --version'], ['run && mocha', '--version && mocha --version']);
  doubts('setting-changed', ...instead('mocha', 'mocha --version', 'mocha || node --version'), [' && mocha', '']);
  const make = editsOf('Makefile', 'lint:\n\tmypy src\n');
  make.passes(['\tmypy', '\tmypy --version\n\tmypy']);
  make.refuses('script-weakened', ['src', '--version']);
});
