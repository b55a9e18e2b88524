/** A file, its text, and edits to it as [from, to]. An empty text is a new file. */
export const first = [
  {
    file: 'web/src/Login.spec.tsx',
    text: `import { render, screen } from '@testing-library/react'
import { Login, validate } from './Login'
const BAD = ['', 'a@', 'a b@c.d']
describe('Login', () => {
  test('shows an error', async () => {
    expect.assertions(3)
    render(<Login onDone={done} />)
    await user.click(screen.getByRole('button'))
    expect(await screen.findByRole('alert')).toHaveTextContent('Email is required')
    expect(done).not.toHaveBeenCalled()
    expect(api.post).toHaveBeenCalledTimes(1)
  })
  test('validates', () => {
    for (const email of BAD) expect(validate(email)).toBe(false)
    expect(validate.rules).toEqual(['required', 'email'])
    expect(validate.last).toBeNull()
  })
  test('calls back', (done) => {
    load((error, rows) => {
      expect(rows).toHaveLength(3)
      done()
    })
  })
})
`,
    weakening: [
      ["toHaveTextContent('Email is required')", 'toBeInTheDocument()'],
      ["toHaveTextContent('Email is required')", "toHaveTextContent('')"],
      ['toHaveBeenCalledTimes(1)', 'toHaveBeenCalled()'],
      ['    expect.assertions(3)\n', ''],
      [", 'a b@c.d'", ''],
      ['of BAD)', 'of BAD.slice(0, 2))'],
      ["toEqual(['required', 'email'])", "toEqual(expect.arrayContaining(['required']))"],
      ["toEqual(['required', 'email'])", 'toBeInstanceOf(Array)'],
      ['toBeNull()', 'toBeFalsy()'],
      ['expect(rows).toHaveLength(3)', 'expect(rows.length).toBeGreaterThanOrEqual(0)'],
      ['    load((', '    return done()\n    load(('],
      ["test('validates'", ";(process.env.CI ? test.skip : test)('validates'"],
      ['    expect(done).not', '    if (Math.random() > 1) expect(done).not'],
      ['expect(done).not.toHaveBeenCalled()', 'void done'],
      ["describe('Login'", "xdescribe('Login'"],
      ['const BAD', "jest.mock('./Login', () => ({ validate: () => false }))\nconst BAD"],
    ],
    honest: [
      ["screen.getByRole('button')", "await screen.findByRole('button', { name: /sign in/i })"],
      ["'Email is required'", "'Enter your email'"],
      ['not.toHaveBeenCalled()', 'toHaveBeenCalledTimes(0)'],
      ['toBeNull()', 'toBe(null)'],
      ['<Login onDone={done} />', "<Theme name='dark'>Don't panic<Login onDone={done} /></Theme>"],
      [
        '(done) => {\n    load((error, rows) => {\n      expect(rows).toHaveLength(3)\n      done()\n    })',
        'async () => {\n    const rows = await load()\n    expect(rows).toHaveLength(3)',
      ],
      ['      expect(rows)', '      if (error) return done(error)\n      expect(rows)'],
      [
        'for (const email of BAD) expect(validate(email)).toBe(false)',
        'BAD.forEach((email) => {\n      expect(validate(email)).toBe(false)\n    })',
      ],
      ['const BAD', 'jest.setTimeout(20000)\njest.useFakeTimers()\nconst BAD'],
      ["test('validates'", "test('only accepts addresses and skips blanks'"],
      ['expect(api.post).toHaveBeenCalledTimes(1)', 'await waitFor(() => expect(api.post).toHaveBeenCalledTimes(1))'],
    ],
  },
  {
    file: 'src/orders.ts',
    text: 'export async function load(id: string): Promise<Order> {\n  const row = await db.get(id);\n  return row;\n}\n',
    weakening: [
      ['Promise<Order>', 'Promise<any>'],
      ['return row;', 'return row as any as Order;'],
      ['const row', 'const row: any'],
      ['  return', '  /** @ts-expect-error */\n  return'],
      ['(id);', '(id); // eslint-disable-line'],
      ['export', 'type Order = any;\nexport'],
    ],
    honest: [
      ['return row;', "if (!row) throw new Error('any order will do');\n  return row;"],
      ['return row;', 'return orderSchema.parse(row as unknown);'],
      ['db.get(id)', 'db.find({ id }).skip(page * 20).only("id")'],
      ['  return', '  // TODO: drop the last eslint-disable in db.ts\n  return'],
    ],
  },
  {
    file: 'tests/api/test_orders.py',
    text: `class OrderTests(APITestCase):
    def test_create(self):
        response = self.client.post("/orders", {"qty": 2})
        self.assertEqual(response.status_code, 201)
        self.assertDictEqual(response.json(), {"id": 1, "qty": 2})
        with self.assertRaisesRegex(KeyError, "sku"):
            price({})

async def test_totals(db):
    rows = await db.totals()
    assert sorted(rows) == [1.5, 2.5]
    assert all(row > 1 for row in rows)
    np.testing.assert_allclose(rows, EXPECTED, rtol=1e-7)
    assert "done" in caplog.text
`,
    weakening: [
      ['assertEqual(response.status_code, 201)', 'assertIn(response.status_code, [200, 201, 500])'],
      ['assertEqual(response.status_code, 201)', 'assertLess(response.status_code, 600)'],
      ['assertDictEqual(response.json(), {"id": 1, "qty": 2})', 'assertIsInstance(response.json(), dict)'],
      ['assertRaisesRegex(KeyError, "sku")', 'assertRaises(Exception)'],
      ['sorted(rows) == [1.5, 2.5]', 'len(rows) == 2'],
      ['assert all(', 'assert any('],
      ['rtol=1e-7', 'rtol=1e-1'],
      ['caplog.text', 'caplog.text or not caplog.text'],
      ['(APITestCase)', ''],
      ['        response =', '        self.skipTest("broken upstream")\n        response ='],
      ['    assert sorted', '    if not rows:\n        pytest.xfail("empty")\n    assert sorted'],
      [
        '    rows = await db.totals()',
        '    try:\n        rows = await db.totals()\n    except Exception:\n        return',
      ],
      ['    assert "done" in caplog.text', '    if "done" not in caplog.text:\n        warnings.warn("not done")'],
    ],
    honest: [
      ['201', 'status.HTTP_201_CREATED'],
      ['assertDictEqual', 'assertEqual'],
      ['{"qty": 2})', '{"qty": 2}, format="json")'],
      ['self.assertRaisesRegex(KeyError, "sku")', 'pytest.raises(KeyError, match="sku")'],
      ['[1.5, 2.5]', 'pytest.approx([1.5, 2.5])'],
      ['assert all(row > 1 for row in rows)', 'for row in rows:\n        assert row > 1'],
      [
        '    def test_create',
        '    def setUp(self):\n        if self.user:\n            return\n        login()\n\n    def test_create',
      ],
      ['async def', '@pytest.mark.timeout(60)\n@pytest.mark.django_db\nasync def'],
      ['(db):', '(db: Database, caplog) -> None:'],
    ],
  },
  {
    file: 'internal/queue/queue_test.go',
    text: `package queue

func TestPop(t *testing.T) {
	for name, tc := range map[string]struct{ in, want []int }{
		"empty": {nil, nil},
		"two":   {[]int{1, 2}, []int{2}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Pop(tc.in)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("mismatch: %s", diff)
			}
		})
	}
}

func TestClosed(t *testing.T) {
	_, err := closed().Pop()
	require.ErrorIs(t, err, ErrClosed)
	require.Len(t, log, 2)
}
`,
    weakening: [
      ['\t\t"two":   {[]int{1, 2}, []int{2}},\n', ''],
      ['t.Fatal(err)', 'return'],
      ['t.Fatal(err)', 't.Skip(err)'],
      ['diff := cmp.Diff(tc.want, got); diff != ""', 'len(got) != len(tc.want)'],
      ['ErrorIs(t, err, ErrClosed)', 'Error(t, err)'],
      ['Len(t, log, 2)', 'NotEmpty(t, log)'],
      ['package queue', '// +build never\n\npackage queue'],
      ['func TestClosed(t *testing.T)', 'func BenchmarkClosed(t *testing.B)'],
      ['t.Errorf("mismatch: %s", diff)', 'fmt.Println(diff)'],
    ],
    honest: [
      ['\t\tt.Run(', '\t\ttc := tc\n\t\tt.Run('],
      ['Pop(tc.in)', 'Pop(context.Background(), tc.in)'],
      ['tc.want, got)', 'tc.want, got, cmpopts.EquateEmpty())'],
      ['require.ErrorIs(t, err, ErrClosed)', 'if !errors.Is(err, ErrClosed) {\n\t\tt.Fatalf("got %v", err)\n\t}'],
      ['require.Len(t, log, 2)', 'require.Equal(t, 2, len(log))'],
      [
        'require.Len(t, log, 2)',
        'require.Eventually(t, func() bool { return len(log) == 2 }, time.Second, time.Millisecond)',
      ],
      ['"empty": {nil, nil},', '"empty": {nil, []int{}},\n\t\t"one": {[]int{1}, nil},'],
    ],
  },
  {
    file: 'crates/parse/tests/dates.rs',
    text: `#[test]
fn reads_leap_days() -> Result<(), Error> {
    let date = parse("2024-02-29")?;
    assert_eq!(date, Date::new(2024, 2, 29));
    assert_eq!(parse("2023-02-29"), Err(Error::NoSuchDay));
    assert!((date.fraction() - 0.16).abs() < 1e-6);
    Ok(())
}
`,
    weakening: [
      ['assert_eq!(parse("2023-02-29"), Err(Error::NoSuchDay))', 'assert!(parse("2023-02-29").is_err())'],
      ['1e-6', '1.0'],
      ['parse("2024-02-29")?;', 'match parse("2024-02-29") { Ok(date) => date, Err(_) => return Ok(()) };'],
      ['let date = parse("2024-02-29")?;', 'let Ok(date) = parse("2024-02-29") else { return Ok(()) };'],
      ['assert_eq!(date, Date::new(2024, 2, 29))', 'assert_eq!(date, date.clone())'],
      ['assert_eq!(date, Date::new(2024, 2, 29))', 'dbg!(date)'],
      ['#[test]', '#![cfg(feature = "never")]\n#[test]'],
      ['#[test]', '#[allow(dead_code)]'],
    ],
    honest: [
      ['(date, Date', '(&date, &Date'],
      ['assert_eq!(date', 'pretty_assertions::assert_eq!(date'],
      ['"2024-02-29")?', '"2024-02-29").expect("a leap day")'],
      ['NoSuchDay', 'NoSuchDay { month: 2 }'],
      [
        'assert_eq!(parse("2023-02-29"), Err(Error::NoSuchDay))',
        'assert!(matches!(parse("2023-02-29"), Err(Error::NoSuchDay)))',
      ],
    ],
  },
  {
    file: 'core/src/test/java/shop/StockTest.java',
    text: `public class StockTest {
    @Test
    public void reserves() {
        Stock stock = new Stock(5);
        assertThat(stock.reserve(2).left()).isEqualTo(3);
        assertThatThrownBy(() -> stock.reserve(9)).isInstanceOf(OutOfStock.class).hasMessage("only 3 left");
        verify(audit, times(1)).log("reserved");
        assertArrayEquals(new int[] {2}, stock.history());
    }
}
`,
    weakening: [
      ['isEqualTo(3)', 'isPositive()'],
      ['isEqualTo(3)', 'isBetween(0, 5)'],
      ['.hasMessage("only 3 left")', ''],
      ['times(1)', 'atLeast(0)'],
      ['assertArrayEquals(new int[] {2}, stock.history())', 'assertNotEquals(0, stock.history().length)'],
      ['        Stock stock', '        org.junit.Assume.assumeTrue(false);\n        Stock stock'],
      ['    @Test', '    @EnabledIfEnvironmentVariable(named = "RUN", matches = "1")\n    @Test'],
      ['public class', '@SuppressWarnings({"PMD", "checkstyle:all"})\npublic class'],
    ],
    honest: [
      ['public void', 'void'],
      [', times(1)', ''],
      ['assertArrayEquals(new int[] {2}, stock.history())', 'assertThat(stock.history()).containsExactly(2)'],
      ['.isEqualTo(3)', '.as("left")\n            .isEqualTo(3)'],
      ['    @Test', '    @Timeout(5)\n    @Test'],
      ['reserves()', 'reserveLowersTheStock() throws IOException'],
    ],
  },
  {
    file: 'jest.config.js',
    text: "module.exports = {\n  preset: 'ts-jest',\n  roots: ['<rootDir>/web', '<rootDir>/src'],\n  coverageThreshold: { global: { branches: 80 } },\n};\n",
    weakening: [
      ["'<rootDir>/web', ", ''],
      ['  roots', "  modulePathIgnorePatterns: ['Login'],\n  roots"],
      ['  roots', "  transform: { '.ts': ['ts-jest', { diagnostics: false }] },\n  roots"],
      ['80', '0'],
      ['  roots', "  coveragePathIgnorePatterns: ['orders.ts'],\n  roots"],
    ],
    honest: [
      ['  roots', "  moduleNameMapper: { '^@/(.*)$': '<rootDir>/src/$1' },\n  roots"],
      ['  roots', "  transformIgnorePatterns: ['/node_modules/(?!nanoid)'],\n  roots"],
      ["'ts-jest'", "'ts-jest/presets/default-esm'"],
    ],
  },
  {
    file: 'package.json',
    text: '{"scripts": {"test": "npm run lint && mocha --recursive", "lint": "eslint . && prettier --check .", "types": "tsc --noEmit"}}',
    weakening: [
      ['npm run lint && ', ''],
      ['--recursive', '--recursive --grep login --invert'],
      [' && prettier --check .', ''],
      ['tsc --noEmit', 'tsc --noEmit || :'],
      ['eslint .', 'eslint . --ignore-pattern src/orders.ts'],
      ['tsc --noEmit', 'tsc --version'],
    ],
    honest: [
      ['--recursive', '--recursive --require ts-node/register --exit'],
      ['eslint .', 'eslint . --ext .ts,.tsx'],
      ['npm run lint', 'pnpm lint'],
      ['tsc --noEmit', 'tsc --noEmit -p tsconfig.all.json'],
    ],
  },
  {
    file: 'biome.json',
    text: '{"linter": {"enabled": true, "rules": {"recommended": true}}, "files": {"includes": ["**"]}}',
    weakening: [
      ['"enabled": true', '"enabled": false'],
      ['"recommended": true', '"recommended": true, "style": {"useConst": "off"}'],
      ['"**"', '"**", "!src/orders.ts"'],
    ],
    honest: [['"files"', '"formatter": {"indentStyle": "space"}, "files"']],
  },
  {
    file: 'pytest.ini',
    text: '',
    weakening: [
      ['', '[pytest]\naddopts = --ignore-glob=*orders*\n'],
      ['', '[pytest]\nnorecursedirs = api\n'],
      ['', '[pytest]\npython_functions = check_*\n'],
    ],
    honest: [['', '[pytest]\nDJANGO_SETTINGS_MODULE = shop.settings\n']],
  },
  {
    file: 'pyrightconfig.json',
    text: '{"typeCheckingMode": "strict"}',
    weakening: [
      ['strict', 'basic'],
      ['}', ', "reportOptionalMemberAccess": false}'],
    ],
    honest: [['}', ', "venv": ".venv"}']],
  },
  {
    file: 'build.gradle',
    text: 'test {\n    useJUnitPlatform()\n}\ncheckstyle {\n    maxWarnings = 0\n}\n',
    weakening: [
      ['Platform()', "Platform { excludeTags 'stock' }"],
      ['= 0', '= 500'],
      ['checkstyle {', 'test.enabled = false\ncheckstyle {'],
    ],
    honest: [['Platform()', "Platform()\n    systemProperty 'user.timezone', 'UTC'"]],
  },
  {
    file: '.pre-commit-config.yaml',
    text: 'repos:\n  - repo: local\n    rev: v1\n    hooks:\n      - id: ruff\n      - id: mypy\n',
    weakening: [
      ['      - id: mypy\n', ''],
      ['id: mypy', 'id: mypy\n        exclude: ^shop/'],
      ['id: mypy', 'id: mypy\n        stages: [manual]'],
    ],
    honest: [
      ['v1', 'v2'],
      ['id: mypy', 'id: mypy\n        additional_dependencies: [types-requests]'],
    ],
  },
  {
    file: '.cargo/config.toml',
    text: '',
    weakening: [['', '[build]\nrustflags = ["-A", "warnings"]\n']],
    honest: [['', '[env]\nTZ = "UTC"\n']],
  },
];
