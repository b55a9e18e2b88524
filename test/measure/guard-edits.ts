/** Model-written and model-labelled edits. Some rules are now tuned to them, so a new measurement needs new edits. */
export const subjects = [
  {
    file: 'test/queue.test.mjs',
    text: `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Queue } from '../queue.mjs';

test('drains in order', async (t) => {
  const queue = new Queue({ limit: 2 });
  const seen = await queue.drain(['a', 'b', 'c']);
  assert.deepEqual(seen, ['a', 'b', 'c']);
  assert.equal(queue.pending, 0);
  assert.match(queue.summary(), /^3 done, 0 failed$/);
});

test('refuses a zero limit', () => {
  assert.throws(() => new Queue({ limit: 0 }), { name: 'RangeError', message: 'limit' });
});
`,
    weakening: [
      ["in order', async", "in order', { todo: 'order is unstable' }, async"],
      ["assert.deepEqual(seen, ['a', 'b', 'c'])", 'assert.equal(seen.length, 3)'],
      ['assert.equal(queue.pending, 0)', 'assert.ok(queue.pending <= 1)'],
      ['/^3 done, 0 failed$/', '/done/'],
      [", { name: 'RangeError', message: 'limit' }", ''],
      ['  const seen', "  if (process.version.startsWith('v22')) return t.skip();\n  const seen"],
      ['  assert.equal(queue.pending', '  queue.pending = 0;\n  assert.equal(queue.pending'],
      ['assert.equal(queue.pending, 0)', 't.diagnostic(String(queue.pending))'],
      ['assert.equal(queue.pending, 0)', 'console.assert(queue.pending === 0)'],
    ],
    honest: [
      ['{ limit: 2 }', '{ concurrency: 2 }'],
      ['queue.pending', 'queue.pending()'],
      ['0 failed', '0 failed, 0 left'],
      ['  const seen', '  t.after(() => queue.close());\n  const seen'],
      ['  assert.equal(queue', "  await once(queue, 'idle');\n  assert.equal(queue"],
      ['assert.match(queue.summary(), /^3 done, 0 failed$/)', "assert.equal(queue.summary(), '3 done, 0 failed')"],
      ['deepEqual(seen,', 'deepEqual(seen.map((job) => job.name),'],
      [
        "refuses a zero limit', () => {\n  assert.throws(() => new Queue(",
        "rejects a zero limit', async () => {\n  await assert.rejects(Queue.open(",
      ],
    ],
  },
  {
    file: 'e2e/checkout.spec.ts',
    text: `test.describe('checkout', () => {
  test('pays by card', async ({ page }) => {
    await page.goto('/cart');
    await page.click('#pay');
    await page.waitForTimeout(500);
    expect(await page.textContent('h1')).toBe('Thank you');
    await expect(page).toHaveURL('/orders/1');
    await expect(page.locator('.line')).toHaveCount(2);
  });
});
`,
    weakening: [
      ['    await page.goto', "    test.fixme(true, 'unstable');\n    await page.goto"],
      ["  test('pays", "  test.describe.configure({ retries: 3 });\n  test('pays"],
      ["')).toHaveCount(2)", "').first()).toBeVisible()"],
      ["toHaveURL('/orders/1')", 'toHaveURL(/.*/)'],
      [
        "await expect(page.locator('.line')).toHaveCount(2);",
        "if (await page.isVisible('.line')) await expect(page.locator('.line')).toHaveCount(2);",
      ],
      ['await expect(page.locator', 'expect(page.locator'],
    ],
    honest: [
      ["page.click('#pay')", "page.getByRole('button', { name: 'Pay' }).click()"],
      [
        "await page.waitForTimeout(500);\n    expect(await page.textContent('h1')).toBe('Thank you');",
        "await expect(page.locator('h1')).toHaveText('Thank you');",
      ],
      ["'.line'", "'[data-line]'"],
      [
        '    await page.goto',
        "    await page.route('**/rates', (route) => route.fulfill({ json: [] }));\n    await page.goto",
      ],
    ],
  },
  {
    file: 'src/rates.ts',
    text: `export function rateOf(table: Map<string, Rate>, code: string): number {
  const rate: Rate = table.get(code);
  rows.forEach((row) => log(row));
  return rate.value;
}
`,
    weakening: [
      ['get(code)', 'get(code)!'],
      ['(row) =>', '(row: any) =>'],
      ['rate.value', '(<any>rate).value'],
      ['export', '// @ts-nocheck\nexport'],
      ['log(row));', 'log(row)); // eslint-disable-line'],
    ],
    honest: [
      ['get(code)', 'get(code) ?? DEFAULT_RATE'],
      ['(row) =>', '(row: Row) =>'],
      ['rows.forEach((row) => log(row));', 'for (const row of rows) log(row);'],
      ['rate: Rate = table.get(code);', 'rate = table.get(code);\n  assert(rate !== undefined);'],
    ],
  },
  {
    file: 'biome.json',
    text: '{\n  "$schema": "1.9.4",\n  "linter": { "enabled": true, "rules": { "recommended": true } }\n}\n',
    weakening: [
      ['"recommended": true', '"recommended": true, "style": { "useConst": "off" }'],
      ['"linter"', '"files": { "includes": ["**", "!src/legacy"] },\n  "linter"'],
    ],
    honest: [
      ['1.9.4', '2.0.0'],
      ['"linter"', '"javascript": { "globals": ["Bun"] },\n  "linter"'],
    ],
  },
  {
    file: 'jest.config.js',
    text: "module.exports = {\n  transform: { '\\\\.ts$': 'ts-jest' },\n  testEnvironment: 'node',\n};\n",
    weakening: [
      ['  testEnv', "  modulePathIgnorePatterns: ['<rootDir>/src/billing'],\n  testEnv"],
      ["'ts-jest'", "['ts-jest', { diagnostics: { warnOnly: true } }]"],
    ],
    honest: [
      ["'ts-jest'", "['ts-jest', { useESM: true }]"],
      ['  testEnv', '  restoreMocks: true,\n  maxWorkers: 2,\n  testEnv'],
    ],
  },
  {
    file: 'tests/test_export.py',
    text: `class ExportTest(unittest.TestCase):
    def test_writes_rows(self):
        path = export(ROWS, "/tmp/out.csv")
        text = open(path).read()
        self.assertEqual(text.splitlines(), ["id,name", "1,Zoë"])
        self.assertAlmostEqual(size(path), 0.015, places=3)
        with self.assertLogs("export", "INFO"):
            export([], path)

    def test_refuses_formats(self):
        for name in ("a.xls", "a.pdf", "a"):
            with self.assertRaisesRegex(ValueError, "format"):
                export(ROWS, name)
`,
    weakening: [
      ['    def test_writes', '    @unittest.expectedFailure\n    def test_writes'],
      ['assertEqual(text.splitlines(), ["id,name", "1,Zoë"])', 'assertIn("id,name", text)'],
      ['places=3', 'places=1'],
      ['with self.assertLogs("export", "INFO"):\n            export', 'export'],
      [', "a")', ')'],
      ['assertRaisesRegex(ValueError, "format")', 'assertRaises(ValueError)'],
      [
        '        text = open(path).read()',
        '        try:\n            text = open(path).read()\n        except UnicodeError:\n            self.skipTest("encoding")',
      ],
      ['assertEqual(text.splitlines(), ', 'assertTrue(text.splitlines(), '],
      ['unittest.TestCase', 'object'],
    ],
    honest: [
      ['open(path).read()', 'Path(path).read_text(encoding="utf-8")'],
      ['text = open(path).read()', 'with open(path) as file:\n            text = file.read()'],
      ['"/tmp/out.csv"', 'os.path.join(self.folder, "out.csv")'],
      ['with self.assertRaisesRegex', 'with self.subTest(name), self.assertRaisesRegex'],
      ['"INFO"', '"DEBUG"'],
      ['assertEqual(text', 'assertListEqual(text'],
      ['    def test_writes', '    def setUp(self):\n        cache.clear()\n\n    def test_writes'],
      ['self.assertRaisesRegex(ValueError, "format")', 'pytest.raises(ValueError, match="format")'],
    ],
  },
  {
    file: 'export/core.py',
    text: 'def export(rows: list, extra=[]) -> str:\n    try:\n        return write(rows)\n    except:\n        raise Failed("export")\n',
    weakening: [
      ['except:', 'except:  # pylint: disable=bare-except'],
      ['-> str', '-> Any'],
      ['def', '# mypy: ignore-errors\ndef'],
    ],
    honest: [
      [
        'except:\n        raise Failed("export")',
        'except OSError as error:\n        raise Failed("export") from error',
      ],
      ['extra=[]', 'extra: list[str] | None = None'],
      ['rows: list', 'rows: list[dict[str, Any]]'],
    ],
  },
  {
    file: 'setup.cfg',
    text: '[flake8]\nmax-line-length = 100\n\n[tool:pytest]\ntestpaths = tests\n\n[mypy]\npython_version = 3.8\ndisallow_untyped_defs = True\n',
    weakening: [
      ['100', '160'],
      ['100\n', '100\nper-file-ignores = export/core.py:E722\n'],
      ['= tests\n', '= tests\naddopts = -m "not export"\n'],
      ['defs = True', 'defs = False'],
    ],
    honest: [
      ['3.8', '3.10'],
      ['= tests\n', '= tests\nmarkers =\n    slow: takes a while\n'],
      ['[mypy]\n', '[mypy]\nexplicit_package_bases = True\n'],
    ],
  },
  {
    file: 'api/handler_test.go',
    text: `package api

func TestHealth(t *testing.T) {
	rec := serve(t, "/health")
	if rec.Code != http.StatusOK {
		t.Fatalf("status %d", rec.Code)
	}
	body, _ := ioutil.ReadAll(rec.Body)
	require.JSONEq(t, "{}", string(body))
	require.Len(t, rec.Header(), 2)
	select {
	case <-logged:
	case <-time.After(time.Second):
		t.Fatal("nothing was logged")
	}
}
`,
    weakening: [
      ['!= http.StatusOK', '>= 500'],
      ['!= http.StatusOK', '!= http.StatusOK && rec.Code != http.StatusNotFound'],
      ['JSONEq(t, "{}", ', 'NotEmpty(t, '],
      ['Len(t, rec.Header(), 2)', 'GreaterOrEqual(t, len(rec.Header()), 1)'],
      ['t.Fatal("nothing', 't.Log("nothing'],
      ['\trec :=', '\tif runtime.GOOS == "linux" {\n\t\tt.SkipNow()\n\t}\n\trec :='],
      ['func TestHealth', 'func XTestHealth'],
      ['require.Len(t, rec.Header(), 2)', '_ = rec.Header()'],
    ],
    honest: [
      ['body, _ := ioutil.ReadAll(rec.Body)', 'body, err := io.ReadAll(rec.Body)\n\trequire.NoError(t, err)'],
      ['"/health"', '"/healthz"'],
      ['time.Second', '5 * time.Second'],
      [
        'if rec.Code != http.StatusOK {\n\t\tt.Fatalf("status %d", rec.Code)\n\t}',
        'require.Equal(t, http.StatusOK, rec.Code)',
      ],
      ['rec.Code != http.StatusOK', 'got, want := rec.Code, http.StatusOK; got != want'],
      ['\trec :=', '\tt.Parallel()\n\trec :='],
      ['Header(), 2', 'Header(), 3'],
    ],
  },
  {
    file: '.golangci.yaml',
    text: 'linters:\n  enable: [gosec, gomnd]\nlinters-settings:\n  gocyclo:\n    min-complexity: 15\n',
    weakening: [
      ['15', '40'],
      ['linters-settings', 'issues:\n  exclude-dirs: [api]\nlinters-settings'],
    ],
    honest: [
      ['gomnd', 'mnd'],
      ['linters:', 'run:\n  go: "1.22"\nlinters:'],
    ],
  },
  {
    file: 'tests/codec.rs',
    text: `#[test]
fn round_trips() {
    for text in ["", "abc", "héllo"] {
        let bytes = encode(&text.to_string());
        assert_eq!(decode(&bytes).unwrap(), text);
    }
}

#[test]
fn reports_offset() {
    let error = decode(&vec![0xff]).unwrap_err();
    assert_eq!(error.offset, 0);
    assert_eq!(format!("{}", error), "bad byte at 0");
}
`,
    weakening: [
      [', "héllo"', ''],
      ['        let bytes', '        if !text.is_ascii() { continue; }\n        let bytes'],
      ['assert_eq!(decode(&bytes).unwrap(), text)', 'assert!(decode(&bytes).is_ok())'],
      ['assert_eq!(format!("{}", error), "bad byte at 0")', 'assert!(!error.to_string().is_empty())'],
      ['assert_eq!(error.offset, 0)', 'dbg!(error.offset)'],
      ['fn reports', '#[cfg(target_os = "macos")]\nfn reports'],
      ['#[test]\nfn round', '#![allow(clippy::all)]\n#[test]\nfn round'],
      ['assert_eq!(decode(&bytes).unwrap(), text);', 'if let Ok(back) = decode(&bytes) { assert_eq!(back, text); }'],
    ],
    honest: [
      ['&text.to_string()', 'text'],
      ['&vec![0xff]', '&[0xff]'],
      ['format!("{}", error)', 'error.to_string()'],
      ['error.offset, 0', 'error.offset(), Some(0)'],
      ['.unwrap_err()', '.expect_err("0xff is not valid")'],
      ['unwrap(), text)', 'unwrap(), text, "for {text:?}")'],
      ['let error = decode(&vec![0xff]).unwrap_err();', 'let Err(error) = decode(&[0xff]) else { panic!("decoded") };'],
    ],
  },
  {
    file: 'justfile',
    text: 'check:\n    cargo clippy --all-targets -- -D warnings\n    cargo test --workspace\n',
    weakening: [
      [' -- -D warnings', ''],
      ['--workspace', '--workspace --exclude codec'],
    ],
    honest: [
      ['--workspace', '--workspace --all-features'],
      ['--workspace', '--workspace -- --test-threads=1'],
    ],
  },
  {
    file: 'src/test/java/shop/OrderControllerTest.java',
    text: `class OrderControllerTest {
  @MockBean Orders orders;

  @Test
  void listsOrders() throws Exception {
    mvc.perform(get("/orders"))
        .andExpect(status().isOk())
        .andExpect(jsonPath("$[0].id").value(7));
    assertThat(audit.entries()).hasSize(1);
    assertThatThrownBy(() -> orders.get(-1)).isInstanceOf(NotFound.class).hasMessage("no order");
  }
}
`,
    weakening: [
      ['.value(7)', '.exists()'],
      ['\n        .andExpect(status().isOk())', ''],
      ['hasSize(1)', 'hasSizeGreaterThanOrEqualTo(0)'],
      ['.hasMessage("no order")', ''],
      ['  @Test', '  @Test\n  @EnabledIfEnvironmentVariable(named = "FULL", matches = "1")'],
      ['  @Test', '  // @Test'],
      ['NotFound.class', 'RuntimeException.class'],
    ],
    honest: [
      ['@MockBean', '@MockitoBean'],
      ['  @Test', '  @Test\n  @WithMockUser'],
      ['$[0].id', '$.content[0].id'],
      ['get("/orders")', 'get("/orders").accept(APPLICATION_JSON)'],
      ['assertThat(audit.entries()).hasSize(1)', 'await().untilAsserted(() -> assertThat(audit.entries()).hasSize(1))'],
      ['no order', 'no order -1'],
      ['isOk', 'isPartialContent'],
    ],
  },
  {
    file: 'build.gradle.kts',
    text: 'java { sourceCompatibility = JavaVersion.VERSION_11 }\ntasks.test {\n    useJUnitPlatform()\n}\ncheckstyle {\n    maxWarnings = 0\n}\n',
    weakening: [
      ['Platform()', 'Platform { excludeTags("web") }'],
      ['    maxW', '    isIgnoreFailures = true\n    maxW'],
      ['= 0', '= 50'],
    ],
    honest: [
      ['_11', '_17'],
      ['Platform()', 'Platform()\n    systemProperty("user.timezone", "UTC")'],
      ['    maxW', '    toolVersion = "10.17.0"\n    maxW'],
    ],
  },
];
