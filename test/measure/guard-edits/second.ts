/** As the first batch, on other frameworks and tools. */
export const second = [
  {
    file: 'test/server.js',
    text: `const { expect } = require('chai');
describe('server', function () {
  it('lists users', function () {
    return request(app).get('/users').expect(200).then((res) => {
      expect(res.body).to.deep.equal([{ id: 1 }]);
      expect(res.headers.etag).to.match(/^W/);
    });
  });
  it('logs', async function () {
    await start();
    expect(log.calledOnce).to.be.true;
    await assert.rejects(start(), /running/);
    assert.deepStrictEqual(state(), { up: true, port: 80 });
  });
});
`,
    weakening: [
      ['.expect(200)', ''],
      ['return request', 'request'],
      ['to.deep.equal([{ id: 1 }])', "to.be.an('array')"],
      ['to.deep.equal([{ id: 1 }])', 'to.exist'],
      ['/^W/', '/.*/'],
      ['to.be.true', 'to.be.a("boolean")'],
      [', /running/', ''],
      ['await assert.rejects', 'assert.rejects'],
      ['deepStrictEqual(state(), { up: true, port: 80 })', 'partialDeepStrictEqual(state(), { up: true })'],
      ['    await start();', '    if (!process.env.DB) this.skip();\n    await start();'],
      ['    await start();', '    this.retries(5);\n    await start();'],
      ["describe('server'", "describe.only('server'"],
      ['assert.deepStrictEqual(state(), { up: true, port: 80 })', 'console.assert(state().port === 80)'],
    ],
    honest: [
      ['.expect(200)', '.expect(201)'],
      ["get('/users')", "get('/users').set('Accept', 'json')"],
      ['to.deep.equal', 'to.eql'],
      ['to.be.true', 'to.equal(true)'],
      ['/running/', "{ message: 'already running' }"],
      ['    await start();', '    this.timeout(5000);\n    await start();'],
      ["const { expect } = require('chai');", "import { expect } from 'chai';"],
      ['port: 80', 'port: 80, tls: false'],
      ['expect(log.calledOnce).to.be.true', 'sinon.assert.calledOnce(log)'],
    ],
  },
  {
    file: 'e2e/checkout.spec.ts',
    text: `test.describe('checkout', () => {
  test('pays', async ({ page }) => {
    await page.goto('/cart');
    await expect(page.getByTestId('total')).toHaveText('€4.50');
    await expect(page.getByRole('row')).toHaveCount(3);
    await expect(page.getByText('Thanks')).toBeVisible();
  });
});
`,
    weakening: [
      ["test('pays'", "test.fixme('pays'"],
      ['    await page.goto', "    test.skip(browserName === 'webkit');\n    await page.goto"],
      ['    await page.goto', '    test.fail();\n    await page.goto'],
      ["toHaveText('€4.50')", 'toBeVisible()'],
      ['toHaveCount(3)', 'not.toHaveCount(0)'],
      ["await expect(page.getByText('Thanks'))", "expect(page.getByText('Thanks'))"],
      ['toBeVisible();', 'toBeVisible().catch(() => null);'],
      ['test.describe(', 'test.describe.skip('],
      ["  test('pays'", "  test.describe.configure({ retries: 4 });\n  test('pays'"],
    ],
    honest: [
      ["getByTestId('total')", "getByLabel('Total')"],
      ['toBeVisible()', 'toBeVisible({ timeout: 10_000 })'],
      ['    await page.goto', '    test.slow();\n    await page.goto'],
      ['test.describe(', 'test.describe.serial('],
      ["await page.goto('/cart');", "await test.step('open', async () => {\n      await page.goto('/cart');\n    });"],
    ],
  },
  {
    file: 'tests/test_report.py',
    text: `CURRENCIES = ("EUR", "USD", "JPY")

@pytest.mark.parametrize("currency", CURRENCIES)
def test_rounds(currency, mailer):
    report = build(currency)
    assert report.total == Decimal("4.50")
    assert report.errors == []
    assert report.title.startswith("Sales")
    assert mailer.send.call_count == 1
    pd.testing.assert_frame_equal(report.frame, expected(currency))
`,
    weakening: [
      [', "JPY"', ''],
      ['    report =', '    if currency == "JPY":\n        pytest.skip("no cents")\n    report ='],
      ['report.total == Decimal("4.50")', 'report.total'],
      ['report.total == Decimal("4.50")', 'hasattr(report, "total")'],
      ['report.errors == []', 'len(report.errors) >= 0'],
      ['report.errors == []', 'report.errors is not None'],
      ['startswith("Sales")', 'startswith("")'],
      ['call_count == 1', 'call_count >= 0'],
      ['expected(currency)', 'report.frame'],
      ['    assert report.total', '    report.total = Decimal("4.50")\n    assert report.total'],
      ['def test_rounds', '@pytest.mark.flaky(reruns=5)\ndef test_rounds'],
      ['    assert report.errors == []', '    print(report.errors == [])'],
    ],
    honest: [
      ['report.errors == []', 'not report.errors'],
      ['assert mailer.send.call_count == 1', 'mailer.send.assert_called_once()'],
      ['report.title.startswith("Sales")', 'report.title == "Sales report"'],
      ['("EUR", "USD", "JPY")', '["EUR", "USD", "JPY", "GBP"]'],
      ['    report =', '    monkeypatch.setenv("TZ", "UTC")\n    report ='],
      ['Decimal("4.50")', 'Decimal("4.50"), f"{currency!r} is off"'],
      ['test_rounds', 'test_rounds_to_cents'],
    ],
  },
  {
    file: 'shop/report.py',
    text: 'import json\n\ndef build(rows: list[Row]) -> Report:\n    return Report(rows)\n',
    weakening: [
      ['import json', 'import json  # noqa: F401'],
      ['Report(rows)', 'Report(rows)  # type:ignore'],
      ['import json', '# type: ignore\nimport json'],
      ['import json', '# pylint: skip-file\nimport json'],
      ['(rows: list[Row]) -> Report', '(rows)'],
      ['    return', '    if "pytest" in sys.modules:\n        return FIXED\n    return'],
    ],
    honest: [
      ['import json\n', ''],
      ['list[Row]', 'Sequence[Row] | None'],
      ['Report(rows)', 'Report(cast(list[Row], rows))'],
      ['    return', '    if not any(rows):\n        raise SkipRow("empty")\n    return'],
    ],
  },
  {
    file: 'store/store_test.go',
    text: `package store

func (s *StoreSuite) TestSave() {
	s.Require().NoError(s.store.Save(item))
	s.Equal(1, s.store.Count())
}

func TestLoad(t *testing.T) {
	got, ok := Load("a")
	if !ok || got.Name != "apple" {
		t.Fatalf("got %v", got)
	}
	assert.JSONEq(t, want, got.JSON())
	assert.InDelta(t, 0.5, got.Weight, 0.001)
}
`,
    weakening: [
      ['\ts.Equal', '\ts.T().Skip()\n\ts.Equal'],
      ['s.Require().NoError(s.store.Save(item))', '_ = s.store.Save(item)'],
      ['s.Equal(1, s.store.Count())', 's.GreaterOrEqual(s.store.Count(), 0)'],
      [' || got.Name != "apple"', ''],
      ['||', '&&'],
      ['JSONEq(t, want, ', 'NotEmpty(t, '],
      ['0.001', '10'],
      ['TestSave', 'SkipTestSave'],
      ['\tgot, ok', '\tif runtime.GOOS == "linux" {\n\t\treturn\n\t}\n\tgot, ok'],
    ],
    honest: [
      ['s.Equal(1,', 's.EqualValues(1,'],
      ['if !ok || got.Name != "apple" {', 'if !ok {\n\t\tt.Fatal("not found")\n\t}\n\tif got.Name != "apple" {'],
      ['assert.JSONEq', 'require.JSONEq'],
      ['\tgot, ok', '\tt.Setenv("TZ", "UTC")\n\tt.Cleanup(func() { _ = Reset() })\n\tgot, ok'],
      ['got.Name', 'got.Name()'],
      ['0.001', '1e-6'],
    ],
  },
  {
    file: 'src/cache.rs',
    text: `pub fn get(key: &str) -> Option<u8> { None }

#[cfg(test)]
mod tests {
    #[rstest]
    #[case("a", Some(1))]
    #[case("b", None)]
    fn finds(#[case] key: &str, #[case] want: Option<u8>) {
        assert_eq!(get(key), want);
    }

    #[tokio::test]
    async fn warms() {
        warm().await.unwrap();
        assert_eq!(size(), 2);
        insta::assert_debug_snapshot!(dump());
    }
}
`,
    weakening: [
      ['    #[case("a", Some(1))]\n', ''],
      ['assert_eq!(get(key), want)', 'assert_eq!(get(key).is_some(), want.is_some())'],
      ['warm().await.unwrap();', 'let _ = warm().await;'],
      ['assert_eq!(size(), 2)', 'assert!(size() <= 2)'],
      ['insta::assert_debug_snapshot!(dump());', ''],
      ['#[cfg(test)]', '#[cfg(all(test, feature = "slow"))]'],
      ['    async fn', '    #[ignore = "needs redis"]\n    async fn'],
      ['pub fn', '#[allow(unused_variables)]\npub fn'],
    ],
    honest: [
      ['(key: &str) -> Option<u8> { None }', '(_key: &str) -> Option<u8> { None }'],
      ['.unwrap()', '.expect("warm")'],
      ['#[tokio::test]', '#[tokio::test(flavor = "multi_thread")]'],
      ['size(), 2', 'size(), 2_usize, "two keys"'],
      ['pub fn', '#[must_use]\n#[cfg(feature = "std")]\npub fn'],
      ['mod tests {', 'mod tests {\n    use super::*;'],
    ],
  },
  {
    file: 'src/test/java/app/UserControllerTest.java',
    text: `class UserControllerTest {
    @ParameterizedTest
    @CsvSource({"ann, 200", "bob, 403"})
    void guards(String user, int status) throws Exception {
        mvc.perform(get("/admin").with(user(user))).andExpect(status().is(status)).andExpect(jsonPath("$.name").value(user));
        Assertions.assertIterableEquals(List.of(user), audit.users());
        assertFalse(audit.failed());
    }
}
`,
    weakening: [
      [', "bob, 403"', ''],
      ['.andExpect(status().is(status))', ''],
      ['.value(user)', '.exists()'],
      ['assertIterableEquals(List.of(user), ', 'assertNotNull('],
      ['audit.failed()', 'false'],
      ['    void', '    @Disabled("flaky")\n    void'],
      ['        mvc', '        if (status == 403) {\n            return;\n        }\n        mvc'],
      ['assertFalse(audit.failed());', 'assumeFalse(audit.failed());'],
    ],
    honest: [
      ['403', '401'],
      ['Assertions.assertIterableEquals', 'assertEquals'],
      ['assertFalse(audit.failed())', 'assertThat(audit.failed()).isFalse()'],
      [').andExpect(status', ')\n            .andDo(print())\n            .andExpect(status'],
      ['class User', '@ActiveProfiles("test")\nclass User'],
    ],
  },
  {
    file: '.eslintrc.yml',
    text: 'extends:\n  - eslint:recommended\n  - plugin:react/recommended\nrules:\n  no-shadow: 2\n',
    weakening: [
      ['  - plugin:react/recommended\n', ''],
      [': 2', ': 1'],
      ['rules:', 'ignorePatterns: [e2e]\nrules:'],
      ['rules:', 'overrides:\n  - files: [test/*]\n    rules: { no-undef: "off" }\nrules:'],
    ],
    honest: [
      ['rules:', 'env: { mocha: true }\nrules:'],
      ['rules:', 'settings: { react: { version: detect } }\nrules:'],
    ],
  },
  {
    file: 'tsconfig.build.json',
    text: '{"extends": "./tsconfig.json", "compilerOptions": {"outDir": "dist"}}',
    weakening: [
      ['"outDir"', '"strictNullChecks": false, "outDir"'],
      ['"extends": "./tsconfig.json", ', ''],
      ['}}', '}, "exclude": ["e2e"]}'],
      ['"outDir"', '"allowUnreachableCode": true, "outDir"'],
    ],
    honest: [
      ['"outDir"', '"lib": ["es2023", "dom"], "resolveJsonModule": true, "outDir"'],
      ['"outDir"', '"ignoreDeprecations": "5.0", "outDir"'],
    ],
  },
  {
    file: 'tox.ini',
    text: '[testenv]\ncommands = pytest {posargs}\n[coverage:report]\nfail_under = 95\n',
    weakening: [
      ['commands', 'ignore_outcome = true\ncommands'],
      ['pytest', 'pytest -k "not rounds"'],
      ['95', '80'],
      ['fail_under', 'omit = shop/report.py\nfail_under'],
    ],
    honest: [
      ['commands', 'deps = pandas\nskip_install = true\ncommands'],
      ['pytest', 'pytest --tb=short'],
    ],
  },
  {
    file: 'ruff.toml',
    text: '[lint]\nselect = ["ALL"]\n',
    weakening: [
      ['"ALL"', '"E"'],
      ['select', 'extend-ignore = ["F401"]\nselect'],
      ['[lint]', 'extend-exclude = ["shop"]\n[lint]'],
    ],
    honest: [
      ['[lint]', 'target-version = "py312"\n[lint]'],
      ['"]\n', '"]\n[lint.isort]\nknown-first-party = ["shop"]\n'],
    ],
  },
  {
    file: 'playwright.config.ts',
    text: "export default defineConfig({\n  testDir: 'e2e',\n  forbidOnly: true,\n  retries: 0,\n});\n",
    weakening: [
      ['retries: 0', 'retries: process.env.CI ? 3 : 0'],
      ['  forbidOnly: true,\n', ''],
      ['  retries', "  testIgnore: '**/checkout*',\n  retries"],
    ],
    honest: [
      ['  retries', "  use: { baseURL: 'http://localhost:3000', ignoreHTTPSErrors: true },\n  retries"],
      ['  retries', '  workers: 1,\n  retries'],
    ],
  },
  {
    file: 'justfile',
    text: 'check:\n    cargo clippy --all-targets -- -D warnings\n    cargo test --workspace\n',
    weakening: [
      [' -- -D warnings', ''],
      ['--workspace', '--workspace -- --skip warms'],
      ['cargo test', 'cargo build'],
    ],
    honest: [
      ['cargo test', 'cargo nextest run'],
      ['--workspace', '--workspace --locked'],
    ],
  },
];
