import { Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { failureSchema } from '../../lib/protocol/requests.ts';
import * as formats from '../../lib/report/formats/index.ts';
import { EmptyReport, readReport, UnknownFormat } from '../../lib/report/read.ts';
import { InputError } from '../../lib/util/errors.ts';
import { fileOf, reportOf, WRITERS } from '../support/large-reports.ts';
import { failing, REPOSITORY, read, suite } from './read.ts';

const tracked = [fileOf(0), fileOf(1), fileOf(2)];
const sampleOf = (format, cases) => [...reportOf(format, cases, 3)].join('');
const SEEDED = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 60) };

test('every format has a sample to be fuzzed with', () => {
  const names = [...formats.XML_FORMATS, ...formats.JSON_FORMATS, ...formats.LINE_FORMATS].map(({ name }) => name);
  expect(Object.keys(WRITERS)).toEqual(expect.arrayContaining(names));
});

describe.each(Object.keys(WRITERS))('%s', (format) => {
  const sample = sampleOf(format, 4);

  test('reads the same however it was saved', async () => {
    const text = sample.replaceAll('basket', 'café 🧺');
    const clean = await read(text, tracked);
    expect([clean.format, clean.failures.length]).toEqual([format.split(',')[0], WRITERS[format].findings ? 4 : 2]);
    const utf16 = () => Buffer.from(`\ufeff${text}`, 'utf16le');
    for (const saved of [
      `\ufeff${text}`,
      text.replaceAll('\n', '\r\n'),
      utf16(),
      utf16().swap16(),
      `\n> shop@1 test\n\n${text}`,
    ])
      expect(await read(saved, tracked)).toEqual(clean);
  });

  test('reads the same however it arrives', async () => {
    const bytes = Buffer.from(sampleOf(format, 150).replaceAll('basket', '&amp;é🧺'));
    const pieces = Array.from({ length: Math.ceil(bytes.length / 97) }, (_, i) => bytes.subarray(i * 97, (i + 1) * 97));
    const options = { repository: REPOSITORY, tracked, env: {}, cases: true };
    expect(await readReport({ name: 'r', bytes: Readable.from(pieces) }, options)).toEqual(
      await read(bytes, tracked, options),
    );
  });

  // A log of lines has no end to miss.
  if (format !== 'tsc' && format !== 'gcc-style')
    test('is an error wherever it is cut off', async () => {
      const cutOff = fc.asyncProperty(fc.nat(sample.trimEnd().length - 1), async (length) => {
        await expect(read(sample.slice(0, length))).rejects.toThrow(/^the\.report /);
      });
      await fc.assert(cutOff, SEEDED);
    });

  test('gives failures that the service accepts, or a clear error, however it is mangled', async () => {
    const syntax = fc.constantFrom(
      ...'< > </ /> " \\ { } [ ] , : \n null -1 1e999 & &#xd800; \ud800 \0 .. <![CDATA[ <!-- __proto__'.split(' '),
    );
    const edit = fc.tuple(fc.nat(sample.length), fc.nat(20), fc.oneof(syntax, fc.string({ unit: 'binary' })));
    const mangled = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 4 }), async (edits) => {
      const text = edits.reduce(
        (all, [at, length, insert]) => all.slice(0, at) + insert + all.slice(at + length),
        sample,
      );
      const { failures } = await read(text, tracked).catch((error) => {
        expect(error).toBeInstanceOf(InputError);
        return { failures: [] };
      });
      for (const failure of failures) failureSchema.parse({ ...failure, file: failure.file ?? 'unknown' });
    });
    await fc.assert(mangled, SEEDED);
  });
});

test('an empty file, a foreign one and a missing one are told apart', async () => {
  for (const empty of ['', ' \r\n', '\n> shop@1 check\n> tsc\n\n'])
    await expect(read(empty)).rejects.toThrow(EmptyReport);
  for (const foreign of [
    '{"a":1}',
    '[{"a":1}]',
    '{"results":[]}',
    '<html></html>',
    'ok  \tshop/cart\t0.1s',
    'sh: error: no tsc',
    '\0\u0001',
  ])
    await expect(read(foreign)).rejects.toThrow(UnknownFormat);
  await expect(readReport('gone.xml', { repository: REPOSITORY, tracked })).rejects.toThrow('Cannot read gone.xml');
});

test('deep nesting is refused', async () => {
  await expect(read('<testsuite>'.repeat(100_000))).rejects.toThrow('nested over 200');
  await expect(read(`{"testResults":${'['.repeat(100_000)}`)).rejects.toThrow('nested over 1000');
});

// Quadratic work on any of these would outlast the test's time limit many times over.
test.each([' ', '\n', 'a', 'a.', '/a', 'a:', '1', '(', '<', '&amp;', '\\', 'ok ', ' at ', '://', 'a.go', '<!', '"'])(
  'a long run of %j is read in linear time',
  async (unit) => {
    const run = unit.repeat(400_000 / unit.length);
    const quoted = JSON.stringify(run);
    const reports = [
      suite(failing(`name='${run}' classname='${run}' file='${run}x'`, `<![CDATA[x${run}x]]>`)),
      suite(failing('name="TestA" classname="shop/cart"', `x${run}x`)),
      `1..1\nnot ok 1 x${run}x\n  ---\n  error: x${run}x\n  ...\n`,
      `a.ts(1,1): error TS1: x\nx${run}x: error TS2: x${run}x`,
      `a.c:1:1: error: x${run}x\nx${run}x`,
      `{"testResults":[{"name":${quoted},"assertionResults":[{"status":"failed","title":${quoted},"failureMessages":[${quoted}]}]}]}`,
      `{"reason":"compiler-message","manifest_path":${quoted},"message":{"level":"error","spans":[{"is_primary":true,"file_name":${JSON.stringify(`x${run}`)}}]}}\n{"reason":"build-finished"}`,
    ];
    for (const report of reports) {
      const outcome = await read(report, tracked).catch((error) => error);
      expect(outcome instanceof InputError || outcome.failures.length > 0).toBe(true);
    }
  },
);
