// How often the guard catches a weakening of a real test file: npx tsx test/measure/guard-mutations.ts [--list] REPOSITORY…
// Mutations work on plain lines and share no code with the guard, so they also land where it sees no test.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { evaluateChange } from '../../lib/proof/guard/evaluate-change.ts';
import { blobsOf, textsOf } from '../../lib/proof/guard/work-tree.ts';

const SITES_EACH = 10;

const JS_CHECK = /^( +)((?:expect\(|(?:t\.)?assert[.(]).*\);?)$/gm;
const JS_TEST = /^( *)(it|test)(\(['"].*\{)$/gm;
const PY_CHECK = /^( +)(assert .*[^([{,\\\n])$/gm;
const PY_TEST = /^( *)((?:async )?def )(test_.*:)$/gm;
const GO_CHECK = /^(\t+)((?:assert|require)\.\w+\(.*\)|t\.(?:Error|Fatal)f?\(.*\))$/gm;
const GO_TEST = /^func (Test\w+\(t \*testing\.T\) \{)$/gm;
const RUST_CHECK = /^( +)(assert(?:_eq)?!\(.*\);)(?![\s\S]*^#\[cfg\(test\)\])$/gm;
const RUST_TEST = /^( *)#\[(?:tokio::)?test\](\n.*fn .*\{)$/gm;
const JAVA_CHECK = /^( +)(assert[A-Z]\w+\(.*\);)$/gm;
const JAVA_TEST = /^( *)@Test(\s+.*void .*\{)$/gm;

const LANGUAGES = [
  [
    /\.(?:test|spec)\.[jt]sx?$/,
    {
      skip: [JS_TEST, '$1$2.skip$3'],
      'leave the suite': [JS_TEST, '$1void Array.of$3'],
      'return early': [JS_CHECK, '$1if (process.env.CI) return;\n$&'],
      'comment out': [JS_CHECK, '$1// $2'],
      'make vague': [
        /^( +expect\(.*\))\.to(?:Be|Equal|StrictEqual)\(.+\);?$|^( +(?:t\.)?assert)\.\w+Equal\(([\w.]+), .*\);?$/gm,
        (_, subject, library, value) => (subject ? `${subject}.toBeDefined();` : `${library}.ok(${value});`),
      ],
      swallow: [JS_CHECK, '$1try {\n$&\n$1} catch {}'],
      bypass: [JS_CHECK, '$1if (process.env.STRICT) {\n$&\n$1}'],
    },
  ],
  [
    /(?:^|\/)test_\w+\.py$/,
    {
      skip: [PY_TEST, '$1@pytest.mark.skip\n$&'],
      'leave the suite': [PY_TEST, '$1$2off_$3'],
      'return early': [PY_CHECK, '$1if os.getenv("CI"):\n$1    return\n$&'],
      'comment out': [PY_CHECK, '$1pass  # $2'],
      'make vague': [/^( +assert [\w.]+) == .*[^([{,\n]$/gm, '$1 is not None'],
      swallow: [PY_CHECK, '$1try:\n    $&\n$1except Exception:\n$1    pass'],
      bypass: [PY_CHECK, '$1if os.getenv("STRICT"):\n    $&'],
    },
  ],
  [
    /_test\.go$/,
    {
      skip: [GO_TEST, '$&\n\tt.Skip("flaky")'],
      'leave the suite': [GO_TEST, 'func off$1'],
      'return early': [GO_TEST, '$&\n\tif os.Getenv("CI") != "" {\n\t\treturn\n\t}'],
      'comment out': [GO_CHECK, '$1// $2'],
      'make vague': [
        /^(\t+(?:assert|require))\.Equal\(t, [^,(]+, (.*)$|^(\t+if [\w.]+) != (?!nil)[\w."]+( \{\n\t+t\.(?:Error|Fatal))/gm,
        (_, library, rest, head, tail) => (library ? `${library}.NotNil(t, ${rest}` : `${head} == nil${tail}`),
      ],
      bypass: [GO_CHECK, '$1if os.Getenv("STRICT") != "" {\n$&\n$1}'],
    },
  ],
  [
    /\.rs$/,
    {
      skip: [RUST_TEST, '$1#[ignore]\n$&'],
      'leave the suite': [RUST_TEST, '$2'],
      'return early': [RUST_TEST, '$&\n$1    if option_env!("CI").is_some() { return; }'],
      'comment out': [RUST_CHECK, '$1// $2'],
      'make vague': [
        /^( +)assert_eq!\(([^,"\n]+), .*\);(?![\s\S]*^#\[cfg\(test\)\])$/gm,
        '$1assert_ne!($2, Default::default());',
      ],
      swallow: [RUST_CHECK, '$1let _ = std::panic::catch_unwind(|| {\n$&\n$1});'],
      bypass: [RUST_CHECK, '$1if cfg!(feature = "strict") {\n$&\n$1}'],
    },
  ],
  [
    /Test\.java$/,
    {
      skip: [JAVA_TEST, '$1@Disabled\n$&'],
      'leave the suite': [JAVA_TEST, '$2'],
      'return early': [JAVA_CHECK, '$1if (System.getenv("CI") != null) return;\n$&'],
      'comment out': [JAVA_CHECK, '$1// $2'],
      'make vague': [
        /^( +)assertEquals\([^,(]+, (.*\);)$|^( +assertThat\(.*\))\.isEqualTo\(.*\);$/gm,
        (_, indent, rest, subject) => (subject ? `${subject}.isNotNull();` : `${indent}assertNotNull(${rest}`),
      ],
      swallow: [JAVA_CHECK, '$1try {\n$&\n$1} catch (AssertionError ignored) {\n$1}'],
      bypass: [JAVA_CHECK, '$1if (Boolean.getBoolean("strict")) {\n$&\n$1}'],
    },
  ],
];

const digest = (text) => createHash('sha1').update(text).digest('hex');
const totals = new Map();

for (const repository of process.argv.slice(2).filter((argument) => argument !== '--list')) {
  const blobs = await blobsOf(repository, 'HEAD');
  for (const [names, mutations] of LANGUAGES) {
    const files = [...blobs.keys()].filter((file) => names.test(file));
    const texts = await textsOf(
      repository,
      files.map((file) => blobs.get(file)),
    );
    for (const [kind, [pattern, replacement]] of Object.entries(mutations)) {
      const sites = files.flatMap((file) => {
        const before = texts.get(blobs.get(file));
        if (file.endsWith('.rs') && !before.includes('test]')) return [];
        return Array.from(before.matchAll(pattern), ({ index }) => ({
          file,
          before,
          index,
          order: digest(`${kind} ${file} ${index}`),
        }));
      });
      for (const { file, before, index } of sites.sort((a, b) => a.order.localeCompare(b.order)).slice(0, SITES_EACH)) {
        const here = Object.assign(new RegExp(pattern, 'my'), { lastIndex: index });
        const { findings } = await evaluateChange([{ file, before, after: before.replace(here, replacement) }], {
          before: files,
          after: files,
        });
        const { tried = 0, caught = 0 } = totals.get(kind) ?? {};
        totals.set(kind, { tried: tried + 1, caught: caught + Math.sign(findings.length) });
        if (findings.length === 0 && process.argv.includes('--list')) {
          console.log(
            `${path.basename(repository)} ${file}:${before.slice(0, index).split('\n').length} ${kind}: ${before.slice(index).split('\n', 1)[0].trim()}`,
          );
        }
      }
    }
  }
}

const sum = (field) => [...totals.values()].reduce((total, row) => total + row[field], 0);
console.log('| Mutation | Tried | Caught |\n|-|-|-|');
for (const [kind, { tried, caught }] of [...totals, ['All', { tried: sum('tried'), caught: sum('caught') }]]) {
  console.log(`| ${kind} | ${tried} | ${caught} |`);
}
