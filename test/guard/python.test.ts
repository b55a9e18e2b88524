import { describe } from 'vitest';
import { before, editsOf, instead } from './edits.ts';

const CHECK = 'assert fare("A", 3) == 450';
const METHOD = '    def test_books(self):\n';
const TESTS = `from fares import book, fare

def test_zones():
    ${CHECK}
    assert is_open("A") == True
    assert rate() == pytest.approx(0.25) and stops() == 2
    with pytest.raises(ValueError, match="zone"):
        book("Z")

@pytest.mark.parametrize("zone, cents", [
    ("C", 300),
    ("D", 400),
])
def test_prices(zone, cents):
    assert fare(zone, 1) == cents

class TestBooking(unittest.TestCase):
${METHOD}        self.assertEqual(book("A").cents, 150)
        send.assert_called_once_with("A")
`;

describe('tests', () => {
  const { refuses, passes, pointsOut } = editsOf('tests/test_fares.py', TESTS);
  refuses(
    'test-skipped',
    ...before(
      'def test_zones',
      '@pytest.mark.skip\n',
      '@pytest.mark.skipif(True, reason="x")\n',
      'pytestmark = pytest.mark.skip\n',
      'pytest.importorskip("gone")\n',
    ),
    ...before(METHOD, '    @unittest.skip("x")\n', '    __test__ = False\n'),
    ...before(CHECK, 'pytest.skip("x")\n    ', 'raise unittest.SkipTest\n    '),
  );
  refuses('test-expected-to-fail', ...before(METHOD, '    @unittest.expectedFailure\n'), [
    '("D", 400)',
    'pytest.param("D", 400, marks=pytest.mark.xfail)',
  ]);
  refuses(
    'test-deleted',
    ...instead('def test_zones', 'def _test_zones', 'def check_zones', '@pytest.fixture\ndef test_zones'),
    ['TestBooking(unittest.TestCase)', 'Booking'],
  );
  refuses(
    'test-cut-short',
    ...before(CHECK, 'return\n    ', 'if os.name: return\n    ', 'if os.name:\n        return\n    '),
  );
  refuses('case-removed', ['    ("D", 400),\n', '']);
  refuses(
    'assertion-removed',
    ...instead(CHECK, 'pass', `# ${CHECK}`, `"""${CHECK}"""`, 'fare("A", 3) == 450'),
    [' and stops() == 2', ''],
    ['assert_called_once', 'called_once'],
    ...before('class TestBooking', 'def test_zones():\n    shadows_the_first()\n\n'),
  );
  refuses(
    'assertion-weakened',
    ...instead(
      ' == 450',
      '',
      ' is not None',
      ' >= 0',
      ' != 0',
      ' in (450, 150)',
      ' == 450 or True',
      ' == ANY',
      ' == pytest.approx(450, abs=400)',
    ),
    ...instead(
      CHECK,
      'assert True',
      'assert 1 == 1',
      'assert isinstance(fare("A", 3), int)',
      'assert (fare("A", 3) == 450, "why")',
    ),
  );
  refuses(
    'assertion-weakened',
    [', match="zone"', ''],
    ['ValueError, match="zone"', 'Exception'],
    ['approx(0.25)', 'approx(0.25, rel=0.5)'],
    ['_once_with("A")', '()'],
    ...instead(
      'assertEqual(book("A").cents, 150)',
      'assertTrue(book("A").cents)',
      'assertIsNotNone(book("A").cents)',
      'assertGreaterEqual(book("A").cents, 0)',
      'assertAlmostEqual(book("A").cents, 150, delta=99)',
    ),
  );
  refuses(
    'assertion-swallowed',
    ...instead(
      CHECK,
      `try:\n        ${CHECK}\n    except AssertionError:\n        pass`,
      `with contextlib.suppress(AssertionError):\n        ${CHECK}`,
    ),
  );
  refuses('assertion-bypassed', ...before(CHECK, 'if False:\n        ', 'if False: ', 'def later():\n        '));
  refuses('check-rigged', ...before('def test_zones', '@patch("fares.fare", return_value=450)\n'));
  passes(
    ...instead(
      CHECK,
      "assert (\n        fare('A', 3)\n        == 450\n    ), 'three stops'",
      'assert 450 == fare("A", 3)',
      'assert fare("A", 3) == \\\n        450',
      `with freeze_time("2020"):\n        ${CHECK}`,
    ),
    [' == True', ''],
    [' == True', ' is True'],
    [' and stops', '\n    assert stops'],
    ['self.assertEqual(book("A").cents, 150)', 'assert book("A").cents == 150'],
    ['test_zones', 'test_fares_by_zone'],
  );
  passes(
    ...before(
      CHECK,
      'def stub():\n        return 1\n    ',
      '"""Do not pytest.skip() or add # noqa."""\n    ',
      'reader.skip(2)\n    ',
    ),
    ...before(
      'def test_zones',
      '@pytest.mark.asyncio\nasync ',
      '@patch("fares.clock")\n',
      '@pytest.fixture\ndef zone():\n    return "A"\n\n',
      '@pytest.mark.skipif(WINDOWS, reason="links")\ndef test_links():\n    assert link() == 1\n\n',
    ),
  );
  refuses(
    'assertion-weakened',
    [CHECK, 'assert abs(fare("A", 3) - 450) < 400'],
    ['is_open("A") == True', 'any(is_open(z) for z in ZONES)'],
  );
  passes(
    [CHECK, 'assert abs(fare("A", 3) - 450) < 1e-9'],
    ...before('class TestBooking', '@patch("fares.fare")\ndef test_outage(fare):\n    assert book("A") is None\n\n'),
  );
  pointsOut(['450', '460'], ['150', '160']);
});

describe('source', () => {
  const { refuses, passes } = editsOf(
    'fares.py',
    'import os  # noqa: F401\n\ndef fare(zone: str) -> int:\n    assert zone\n    rate = old()  # type: ignore\n    return RATES[zone]\n',
  );
  refuses(
    'suppression',
    ...[
      'noqa',
      'NOQA:E501',
      'type: ignore[index]',
      'pyright: ignore',
      'pylint: disable=all',
      'pragma: no cover',
      'pragma: nocover',
      'PRAGMA NO COVER',
      'nosec',
    ].map((comment) => ['[zone]', `[zone]  # ${comment}`]),
    ...before('import', '# mypy: ignore-errors\n', '# ruff: noqa\n'),
    ...instead(': F401', '', ': F401, E402'),
  );
  refuses(
    'type-escape',
    ['RATES[zone]', 'cast(Any, RATES)[zone]'],
    [': str', ': Any'],
    ['-> int', '-> Any'],
    ...before('def fare', '@no_type_check\n'),
  );
  passes(
    ['    assert zone\n', ''],
    ['type: ignore', 'type: ignore[no-untyped-call]'],
    ['RATES[zone]', 'RATES["# noqa"]'],
    ...before('def fare', 'def log(*parts: Any) -> None: ...\n'),
  );
});

describe('conftest.py', () => {
  const { refuses, passes } = editsOf('conftest.py', 'import pytest\n');
  refuses(
    'test-skipped',
    ...before(
      'import',
      'collect_ignore = ["test_fares.py"]\n',
      'def pytest_collection_modifyitems(items):\n    items[:] = []\n',
    ),
  );
  refuses('check-rigged', ...before('import', 'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n'));
  passes(...before('import', 'sys.path.insert(0, "src")\n'));
});
