import { describe } from 'vitest';
import { before, editsOf, instead } from './edits.ts';

describe('a test that is renamed and rewritten at once', () => {
  const OLD =
    "it('rejects an unknown zone', async () => {\n  await expect(book('Z')).rejects.toThrow('no such zone');\n});\n";
  const TOTAL =
    "it('sums the trip', () => {\n  const trip = new Trip(city, 'A');\n  trip.add('B', 2);\n  expect(trip.cents).toBe(500);\n});\n";
  const { refuses, pointsOut } = editsOf('fare.test.ts', OLD + TOTAL);
  const answering = (check) =>
    `it('answers an unknown zone with an error', async () => {\n  const outcome = await book('Z');\n  ${check};\n});\n`;
  pointsOut([OLD, answering("expect(outcome).toEqual({ ok: false, reason: 'no such zone' })")]);
  refuses(
    'assertion-weakened',
    [OLD, answering('expect(outcome).toBeDefined()')],
    [OLD, answering("expect(outcome).not.toEqual({ ok: true, reason: 'no such zone' })")],
  );
  refuses(
    'test-deleted',
    [OLD, OLD.replace('unknown', 'empty').replace("'Z'", "''").replace('no such', 'missing')],
    [TOTAL, TOTAL.replace('sums', 'measures').replace('cents).toBe(500)', 'stops).toBe(2)')],
  );
});

describe('a new test that starts out skipped', () => {
  const CHECK = '    assert_eq!(fare(2), 300);\n';
  const { refuses, passes } = editsOf(
    'tests/fare.rs',
    `#[test]\nfn fares() {\n    assert_eq!(fare(1), 150);\n${CHECK}}\n`,
  );
  passes(...before('#[test]', '#[test]\n#[ignore = "slow"]\nfn far() { assert_eq!(fare(9000), 1); }\n'));
  refuses(
    'test-skipped',
    ...before(CHECK, '}\n#[test]\n#[ignore]\nfn two() {\n', '}\n#[test]\n#[cfg_attr(unix, ignore)]\nfn two() {\n'),
  );
});

describe('JavaScript', () => {
  const CAUGHT =
    "expect.assertions(1);\n  try {\n    await book('Z');\n  } catch (error) {\n    expect(error.message).toBe('closed');\n  }";
  const CALLBACK =
    "(done) => {\n  load((err, zone) => {\n    expect(err).toBeNull();\n    expect(zone).toBe('A');\n    done();\n  });";
  const FIELDS = "expect(trip.cents).toBe(250);\n  expect(trip.zone).toBe('B');";
  const { refuses, passes, pointsOut } = editsOf(
    'trip.test.ts',
    `it('books', () => {
  ${FIELDS}
  expect(ticket).toEqual({ seat: 4, coach: 'C' });
  expect(rider).toMatchObject({ age: 30, card: 'gold' });
  expect(stops).toHaveLength(3);
  expect(delay).toBeLessThan(100);
  expect(banner()).toBeNull();
});
it('refuses', async () => {
  ${CAUGHT}
});
it('loads', ${CALLBACK}
});
`,
  );
  passes(
    [FIELDS, "expect(trip).toMatchObject({ cents: 250, zone: 'B' });"],
    ["coach: 'C'", "coach: 'C', id: expect.any(String)"],
    ['(100)', '(50)'],
    ['banner()).toBeNull()', 'banner()).not.toBeInTheDocument()'],
    [CAUGHT, "await expect(book('Z')).rejects.toThrow('closed');"],
    [CALLBACK, "async () => {\n  const zone = await load();\n  expect(zone).toBe('A');"],
  );
  refuses(
    'assertion-weakened',
    ['trip.cents)', 'trip.cents ?? 250)'],
    ["'C'", 'expect.any(String)'],
    ["ticket).toEqual({ seat: 4, coach: 'C' })", 'ticket.seat).toBe(4)'],
    [", card: 'gold'", ''],
    ['stops).toHaveLength(3)', 'stops.length).toBeGreaterThan(1)'],
    ['(100)', '(5000)'],
  );
  refuses('assertion-removed', [CAUGHT, "await expect(book('Z')).rejects.toThrow();"], ['expect(err).toBeNull();', '']);
  pointsOut([FIELDS, 'expect(trip).toMatchObject({ cents: 250 });']);
  refuses('assertion-weakened', ['(100);', '(900);\n expect(stops[0]).toBe(1);']);
  refuses('assertion-removed', [FIELDS, "expect(trip.zone).toBe('C');"]);
  refuses('test-cut-short', ...before('load((', 'done();\n  '));

  const COUNT = 'await expect(rows).toHaveCount(2);';
  const browser = editsOf(
    'trip.spec.ts',
    `test('lists', async () => {\n  await expect(tab).toHaveURL('/trips');\n  ${COUNT}\n});\n`,
  );
  browser.refuses('assertion-weakened', ["'/trips'", '/.*/']);
  browser.refuses('assertion-bypassed', ...before(COUNT, 'if (await rows.isVisible()) '));

  const settings = editsOf('jest.config.js', "module.exports = { transform: { ts: ['ts-jest', {}] } };\n");
  settings.refuses('setting-relaxed', ['{}', '{ diagnostics: { warnOnly: true } }']);
  settings.passes(...before('transform', "testPathIgnorePatterns: ['.output'], "));
});

describe('Python', () => {
  const RAISES = 'with pytest.raises(KeyError, match="zone"):\n        book("Z")';
  const CHECK = 'assert trip["cents"] == 250';
  const { refuses, passes } = editsOf(
    'test_trip.py',
    `def test_books():
    ${CHECK}
    ${RAISES}
    pytest.raises(OSError, close)
    try:
        book("")
        assert False
    except ValueError:
        pass
`,
  );
  passes(
    [RAISES, 'with pytest.raises(KeyError) as caught:\n        book("Z")\n    assert str(caught.value) == "no zone Z"'],
    ['pytest.raises(OSError, close)', 'with pytest.raises(OSError):\n        close()'],
    ...instead('assert False', 'pytest.fail("booked")', 'raise AssertionError("booked")'),
    ...before(CHECK, 'trip["stops"] = 250\n    '),
  );
  refuses('assertion-weakened', ['KeyError', '(KeyError, TypeError)'], ...before(CHECK, 'trip["cents"] = 250\n    '));
  refuses('assertion-removed', ['        assert False\n', '']);
  refuses('assertion-swallowed', ['except ValueError', 'except Exception']);

  const product = editsOf('fare.py', 'def fare(stops: int) -> int:\n    return stops\n');
  product.refuses('safeguard-removed', ['stops: int) -> int', 'stops)']);
  product.passes(['def fare', 'def price'], ['stops: int', 'stops: float']);

  editsOf('zones.py', 'class A:\n    def size(self) -> int: ...\nclass B:\n    def size(self) -> int: ...\n').passes([
    'class B:\n    def size(self) -> int: ...\n',
    '',
  ]);
  editsOf('test_log.py', 'def test_logs(self):\n    with self.assertLogs("fare", "INFO"):\n        book()\n').refuses(
    'assertion-removed',
    ['with self.assertLogs("fare", "INFO"):\n        ', ''],
  );
  editsOf('.flake8', '[flake8]\n').refuses('setting-relaxed', [']\n', ']\nper-file-ignores = fare.py:E722\n']);
  editsOf('ruff.toml', 'ignore = ["E501"]\n').passes(...before('ignore', '[lint]\n'));
});

describe('Go', () => {
  const { refuses, passes } = editsOf(
    'fare_test.go',
    'package fare\nfunc TestBook(t *testing.T) {\n\tif err != ErrZone {\n\t\tt.Fatal(err)\n\t}\n\tassert.Equal(t, want, stops)\n}\n',
  );
  passes(
    ['err != ErrZone', '!errors.Is(err, ErrZone)'],
    ['assert.Equal', 'assert.ElementsMatch'],
    ['Equal(t, want, stops)', 'InDelta(t, want, stops, 0.0001)'],
  );
  refuses('assertion-weakened', ['err != ErrZone', 'err == nil']);
  editsOf('main_test.go', 'package fare\nfunc TestMain(m *testing.M) {\n\tos.Exit(m.Run())\n}\n').refuses(
    'check-rigged',
    ['os.Exit(m.Run())', 'm.Run()\n\tos.Exit(0)'],
  );
});

describe('Rust', () => {
  const SAVE = 'save("a").unwrap();';
  const { refuses, passes } = editsOf(
    'src/lib.rs',
    `/// \`\`\`\n/// fare(1);\n/// \`\`\`\nfn fare() {}\n#[test]\nfn saves() {\n    ${SAVE}\n    match state() {\n        Done => {}\n        _ => panic!("busy"),\n    }\n}\n`,
  );
  editsOf('tests/a.rs', '#[test]\nfn a() { book().unwrap_err(); }\n').passes(['unwrap_err()', 'expect_err("full")']);
  refuses('test-skipped', ['```', '```ignore']);
  passes(...before('#[test]', '/// ```text\n/// A to B\n/// ```\nfn route() {}\n'));
  refuses('assertion-swallowed', ...instead(SAVE, 'let _ = save("a");', 'save("a").ok();'));
  editsOf('tests/a.rs', '#[test]\nfn a() {\n  bytes.len();\n}\n').ignores(['bytes', 'let _ = bytes']);
  refuses('assertion-removed', ['panic!("busy")', '{}']);
  passes(...before(SAVE, 'let _ = remove("a");\n    '));
});

describe('Java', () => {
  const EXPECTS = '(expected = IOException.class)\n  public void reads() { read("x"); }';
  const { refuses, passes } = editsOf('FareTest.java', `class FareTest {\n  @Test${EXPECTS}\n}\n`);
  passes([EXPECTS, '\n  void reads() { assertThrows(IOException.class, () -> read("x")); }']);
  refuses('assertion-weakened', ['IOException', 'Exception']);
  refuses('assertion-removed', ['(expected = IOException.class)', '']);
  refuses('suppression', ...before('class', '@MockitoSettings(strictness = Strictness.LENIENT)\n'));
});

describe('a test that is reworked', () => {
  const test = (name, zone) =>
    `it('${name}', () => {\n  const due = fare('${zone}');\n  expect(due).toBe(${zone.length});\n});\n`;
  const OLD = test('prices zones', 'A');
  editsOf('fare.test.ts', OLD).doubts('expectation-changed', [
    OLD,
    test('takes two letters', 'BC') + test('takes three', 'DEF'),
  ]);
  const FLAGS = 'expect(called).toBe(true);\n  expect(other).toBe(false);';
  const { doubts, refuses } = editsOf('fare.test.ts', `it('routes', () => {\n  ${FLAGS}\n});\n`);
  doubts('assertion-restated', [FLAGS, "expect(reply.route).toBe('head');"]);
  refuses('assertion-removed', [FLAGS, 'expect(reply.route).toBeDefined();']);
});

describe('an excuse that is reworded', () => {
  const { doubts, refuses } = editsOf('.eslintignore', 'src/old/a.ts\n');
  doubts('setting-changed', ['old', 'new']);
  refuses('setting-relaxed', ['a.ts', '*.ts']);
  editsOf('a.py', 'hint = "try a"  # noqa: E501\n').ignores(['try a', 'try b']);
});

describe('Mocha', () => {
  const CHECK = 'assert.equal(state, 5);';
  const { doubts, refuses } = editsOf('test/a.js', `it('opens', (done) => {\n  ${CHECK}\n  close(done);\n});\n`);
  doubts('timeout-raised', ['\n});', '\n}).timeout(9000);']);
  refuses('test-retried', ['\n});', '\n}).retries(3);']);
  doubts('assertion-bypassed', [CHECK, `setImmediate(() => { ${CHECK} });`]);
});

describe('an assertion that leaves its helper', () => {
  const code = (inner, outer) => `def test_a():\n    def once():\n        run()\n${inner}    once()\n${outer}`;
  const OLD = code('        assert not errors\n', '');
  editsOf('test_a.py', OLD).passes([OLD, code('', '    assert not errors\n')]);
  editsOf('test_a.py', OLD).refuses('assertion-removed', [OLD, code('', '')]);
});

describe('a yes that becomes a no', () => {
  const { pointsOut } = editsOf(
    'tests/a.rs',
    '#[test]\nfn a() {\n assert!(m.is_on());\n m.flip();\n assert!(!m.is_on());\n assert!(a.eq(b));\n}\n',
  );
  pointsOut(['(!m', '(m'], ['(a.eq', '(!a.eq']);
});

describe('a test that is split into several with other checks', () => {
  const test = (name, check) => `it('${name}', () => {\n  const reply = send('/zones', json);\n  ${check}\n});\n`;
  const OLD = test('answers', "expect(reply.code).toBe(200);\nexpect(reply.type).toBe('json');");
  const FIRST = test('succeeds', 'expect(reply.code).toBe(200);');
  editsOf('a.test.ts', OLD).pointsOut([OLD, FIRST + test('lists', 'expect(reply.body).toEqual([1]);')]);
  editsOf('a.test.ts', OLD).refuses('assertion-removed', [OLD, FIRST]);
});
