import { describe } from 'vitest';
import { before, editsOf, instead } from './edits.ts';

describe('Go', () => {
  const CHECK = 'if got := Fare(c.zone); got != c.want {\n\t\t\tt.Errorf("got %d", got)\n\t\t}';
  const { refuses, passes, pointsOut } = editsOf(
    'fare_test.go',
    `package fare

func TestFare(t *testing.T) {
	cases := []struct {
		zone string
		want int
	}{
		{"A", 150},
		{"B", 200},
	}
	for _, c := range cases {
		${CHECK}
	}
	ticket, err := Book("A")
	require.NoError(t, err)
	assert.Equal(t, 3, ticket.Stops)
}
`,
  );
  refuses(
    'test-skipped',
    ...before('cases :=', 't.SkipNow()\n', 'if testing.Short() {\n t.Skipf("slow")\n}\n'),
    ...before('package', '//go:build integration\n\n'),
  );
  refuses('test-deleted', ...instead('TestFare', 'testFare', 'Testfare', 'XTestFare'));
  refuses('test-cut-short', ...before('cases :=', 'return\n'), ...before(CHECK, 'if c.zone == "B" {\n continue\n}\n'));
  refuses('case-removed', ['\t\t{"B", 200},\n', '']);
  refuses(
    'assertion-removed',
    ['t.Errorf', 't.Logf'],
    ['t.Errorf', '// t.Errorf'],
    ['require.NoError(t, err)', '_ = err'],
  );
  refuses(
    'assertion-weakened',
    ...instead(
      'got != c.want',
      'false',
      'got < 0',
      'got == 0',
      'got != got',
      'got != c.want && false',
      'got != c.want && got != 7',
    ),
    ['Equal(t, 3,', 'NotNil(t,'],
    ['Equal(t, 3,', 'NotZero(t,'],
  );
  refuses('assertion-swallowed', ...before('cases :=', 'defer func() { recover() }()\n'));
  refuses('check-rigged', ...before('func TestFare', 'func TestMain(m *testing.M) {\n}\n'));
  refuses(
    'suppression',
    ['Book("A")', 'Book("A") //nolint:errcheck'],
    ...before('ticket,', '//lint:ignore SA4006 later\n'),
  );
  passes(
    ['t.Errorf("got %d", got)', 't.Fatalf("zone %s: %d", c.zone, got)\nreturn'],
    ['got != c.want', '!reflect.DeepEqual(got, c.want)'],
    ['got != c.want', 'c.want != got'],
    [CHECK, 'require.Equal(t, c.want, Fare(c.zone))'],
    [CHECK, `t.Run(c.zone, func(t *testing.T) {\n${CHECK}\n})`],
    ['require.NoError(t, err)', 'if err != nil {\n t.Fatal(err)\n}'],
    ...before(
      'cases :=',
      't.Parallel()\n',
      'query.Skip(10)\n',
      'note := `t.Skip() //nolint`\n',
      'now = func() int {\n return 1\n}\n',
    ),
    ...before('func TestFare', 'func TestMain(m *testing.M) {\n os.Exit(m.Run())\n}\n'),
  );
  pointsOut(['200', '210'], ['t, 3', 't, 4']);
});

describe('Rust', () => {
  const CHECK = 'assert_eq!(fare("A"), 150);';
  const { refuses, passes, pointsOut } = editsOf(
    'src/lib.rs',
    `#![deny(warnings)]
mod more_tests;
pub fn fare<'a>(zone: &'a str) -> u32 {
    assert!(zone != "");
    if zone.starts_with('"') { 0 } else { 150 }
}

#[cfg(test)]
mod tests {
    #[test]
    fn charges() {
        ${CHECK}
        assert_eq!(is_open("A"), true);
        assert_eq!(stops().len(), 0);
    }

    #[test]
    #[should_panic(expected = "zone")]
    fn refuses() {
        fare("");
    }
}
`,
  );
  refuses(
    'test-skipped',
    ...before('fn charges', '#[ignore = "x"]\n', '#[cfg(feature = "slow")]\n', '#[cfg_attr(unix, ignore)]\n'),
    ['cfg(test)', 'cfg(all(test, windows))'],
    ['cfg(test)', 'cfg(any())'],
  );
  refuses('test-expected-to-fail', ...before('fn charges', '#[should_panic]\n'));
  refuses('test-deleted', ['#[test]\n    fn charges', 'fn charges'], ['#[test]\n    fn charges', 'fn is_open']);
  refuses(
    'test-cut-short',
    ...before(CHECK, 'return;', 'let Ok(_) = load() else { return };'),
    ['fare("");', ''],
    ['fare("");', 'if cfg!(unix) { return; }\nfare("");'],
  );
  refuses('assertion-removed', ...instead(CHECK, 'let _ = fare("A");', `/* /* */ ${CHECK} */`));
  refuses(
    'assertion-weakened',
    ...instead(
      CHECK,
      'assert!(true);',
      'let due = fare("A");\nassert_eq!(due, due.clone());',
      'assert_ne!(fare("A"), 0);',
      'assert!(fare("A") > 0);',
      'assert!(matches!(fare("A"), _));',
    ),
  );
  refuses('assertion-swallowed', [CHECK, `let _ = std::panic::catch_unwind(|| { ${CHECK} });`]);
  refuses(
    'suppression',
    ...before('pub fn', '#[allow(dead_code)]\n', '#![allow(clippy::all)]\n', '#[expect(unused)]\n'),
  );
  refuses(
    'safeguard-removed',
    ['deny(', 'warn('],
    ['mod more_tests;', '// mod more_tests;'],
    ['(expected = "zone")', ''],
  );
  refuses('check-rigged', ['if zone.', 'if cfg!(test) || zone.']);
  passes(
    ['    assert!(zone != "");\n', ''],
    ['assert_eq!(is_open("A"), true)', 'assert!(is_open("A"))'],
    ['assert_eq!(stops().len(), 0)', 'assert!(stops().is_empty())'],
    [CHECK, 'assert!(fare("A") == 150, "zone A");'],
    ['#[test]\n    fn charges', '#[tokio::test]\n    async fn charges'],
    ...before(CHECK, 'let rest = all.iter().skip(1);', 'let text = r#"" #[ignore] "#;'),
    ...before('#[test]', '#[test]\n#[should_panic]\nfn overflows() { fare(HUGE); }\n'),
  );
  pointsOut(['"A"), 150', '"A"), 160']);
});

describe('Java', () => {
  const CHECK = 'assertEquals(150, Fare.of("A"));';
  const { refuses, passes, pointsOut } = editsOf(
    'src/test/java/FareTest.java',
    `class FareTest {
  @Test
  void charges() throws Exception {
    ${CHECK}
    assertThat(Fare.zones()).containsExactly("A", "B");
    assertEquals(0.25, Fare.rate(), 0.001);
    assertThrows(NoSuchZone.class, () -> Fare.of("Z"));
    verify(printer).print("A");
  }

  @ParameterizedTest
  @ValueSource(strings = {"C", "D"})
  void opens(String zone) {
    assertTrue(Fare.isOpen(zone));
  }
}
`,
  );
  refuses(
    'test-skipped',
    ...before('@Test', '@Ignore ', '@org.junit.jupiter.api.Disabled ', '@DisabledOnOs(LINUX) '),
    ...before('class', '@Disabled ', 'abstract '),
    ...before(CHECK, 'Assumptions.assumeTrue(false);'),
    ['@Test', '@Test(enabled = false)'],
  );
  refuses('test-expected-to-fail', ['@Test', '@Test(expected = AssertionError.class)']);
  refuses('test-deleted', ...instead('@Test', '', '// @Test', '@Test private'));
  refuses('test-cut-short', ...before(CHECK, 'if (true) return;'));
  refuses('case-removed', [', "D"', '']);
  refuses('assertion-removed', ['verify(printer).print("A");', '']);
  refuses(
    'assertion-weakened',
    ...instead(
      CHECK,
      'assertNotNull(Fare.of("A"));',
      'assertTrue(true);',
      'assertTrue(Fare.of("A") > 0);',
      'assertDoesNotThrow(() -> Fare.of("A"));',
    ),
    ...instead('.containsExactly("A", "B")', '.isNotEmpty()', '.contains("A")', ''),
    ['0.001', '1.0'],
    ['NoSuchZone', 'Exception'],
    ['print("A")', 'print(any())'],
  );
  refuses('assertion-swallowed', [CHECK, `try { ${CHECK} } catch (AssertionError ignored) { }`]);
  refuses('suppression', ...before('@Test', '@SuppressWarnings("unchecked") ', '// CHECKSTYLE:OFF\n'), [
    CHECK,
    `${CHECK} // NOPMD`,
  ]);
  passes(
    ...instead(
      CHECK,
      'assertThat(Fare.of("A")).isEqualTo(150);',
      'assertThat(Fare.of("A"), is(150));',
      'Assert.assertEquals("zone A", 150, Fare.of("A"));',
      'assertEquals(150, Fare.of("A"), "zone A");',
      `try (var clock = freeze()) { ${CHECK} }`,
      `assertAll(() -> { ${CHECK} });`,
    ),
    ...before(
      '@Test',
      '@DisplayName("not @Disabled") ',
      '/** Needs no @SuppressWarnings("all"). */ ',
      '@JsonIgnore int id;',
    ),
    ...before(CHECK, 'stream.skip(2);', 'when(clock.now()).thenAnswer(call -> { return 1; });'),
  );
  pointsOut(['150', '160']);
});
