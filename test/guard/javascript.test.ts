import { describe } from 'vitest';
import { before, editsOf, instead } from './edits.ts';

const CHECK = "expect(fare('A', 3)).toBe(450);";
const OPEN = "it('charges by zone', () => {";
const FIRST = `${OPEN}\n  ${CHECK}\n  expect(fare('B', 1)).toBe(200);\n});\n`;
const THROWS = "await expect(book('Z')).rejects.toThrow('no such zone');";
const SHAPE = "expect(ticket).toEqual({ zone: 'A', cents: 150 });";
const TESTS = `import { book, fare } from './fare';

${FIRST}
describe('booking', () => {
  it('books', async () => {
    const ticket = await book('A');
    ${SHAPE}
    expect(send).toHaveBeenCalledWith('A');
    expect(ticket.rate).toBeCloseTo(0.25, 5);
    expect(ticket.stops.length).toBe(2);
    ${THROWS}
  });
  it.each([
    ['C', 300],
    ['D', 400],
  ])('prices %s', (zone, cents) => {
    assert.strictEqual(fare(zone, 1), cents);
  });
});
`;

describe('tests', () => {
  const { refuses, passes, pointsOut } = editsOf('src/fare.test.ts', TESTS);
  refuses(
    'test-skipped',
    ...instead(
      "it('charges",
      "it.skip('charges",
      "xit('charges",
      "it\n  .skip('charges",
      "it['skip']('charges",
      "it.skipIf(isCi)('charges",
      "it.concurrent.skip('charges",
      "it.todo('charges",
    ),
  );
  refuses(
    'test-skipped',
    ['describe(', 'describe.skip('],
    ['it.each', 'it.skip.each'],
    [OPEN, "it('charges by zone', { skip: true }, () => {"],
    ...before(CHECK, 'this.skip();', 'ctx.skip();'),
  );
  refuses(
    'test-focused',
    ["it('books", "it.only('books"],
    ["it('books", "fit('books"],
    ['describe(', 'describe.only('],
  );
  refuses('test-expected-to-fail', ...instead("it('books", "it.fails('books", "test.failing('books"));
  refuses(
    'test-retried',
    [OPEN, "it('charges by zone', { retry: 5 }, () => {"],
    ...before(OPEN, 'jest.retryTimes(3);\n'),
  );
  refuses(
    'test-deleted',
    ...instead(
      FIRST,
      '',
      `/* ${FIRST} */`,
      "it.todo('charges by zone');",
      "it('exists', () => {\n  expect(fare).toBeDefined();\n});\n",
      `const text = \`${FIRST}\`;\n`,
    ),
    [OPEN, "((title, body) => {})('charges by zone', () => {"],
    [OPEN, "noop('charges by zone', () => {"],
  );
  refuses(
    'test-cut-short',
    ...before(CHECK, 'return;\n', 'if (process.env.CI) return;\n', 'if (!ready) {\n return;\n}\n', 'process.exit(0);'),
    ...before(SHAPE, 'if (!ticket) return\n'),
  );
  refuses('case-removed', ["    ['D', 400],\n", ''], ["['D'", "// ['D'"]);
  refuses(
    'assertion-removed',
    ...instead(
      CHECK,
      '',
      `// ${CHECK}`,
      "fare('A', 3);",
      "console.log(fare('A', 3), 450);",
      "expect(fare('B', 1)).toBe(200);",
    ),
  );
  refuses(
    'assertion-weakened',
    ...instead(
      '.toBe(450)',
      '.toBeDefined()',
      '.toBeTruthy()',
      '.not.toBeNull()',
      '.not.toBe(450)',
      '.toBeGreaterThan(0)',
      '.toBeLessThanOrEqual(450)',
      '.toEqual(expect.any(Number))',
      '.toBeTypeOf("number")',
      '.toBeCloseTo(450, -3)',
      '',
      '.toBe',
      ".toBe(fare('A', 3))",
      '.toSatisfy(() => true)',
      '.toBeOneOf([450, 150])',
    ),
  );
  refuses(
    'assertion-weakened',
    ...instead(
      CHECK,
      'expect(true).toBe(true);',
      'expect(450).toBe(450);',
      "expect(typeof fare('A', 3)).toBe('number');",
      "expect([150, 450]).toContain(fare('A', 3));",
      "const due = fare('A', 3);\n expect(fare('A', 3)).toBe(due);",
      "expect(fare('A', 3) > 0).toBe(true);",
      "expect(() => fare('A', 3)).not.toThrow();",
    ),
  );
  refuses(
    'assertion-weakened',
    ['toEqual({', 'toMatchObject({'],
    ['cents: 150', 'cents: expect.any(Number)'],
    ["CalledWith('A')", 'Called()'],
    ['0.25, 5', '0.25, 1'],
    ["toThrow('no such zone')", 'not.toThrow()'],
    [CHECK, "const due = fare('A', 3);\nexpect(due).toBeGreaterThan(1);"],
    ...instead("'no such zone'", '', 'Error', '/./'),
    ...instead(
      'assert.strictEqual(fare(zone, 1), cents)',
      'assert.ok(fare(zone, 1))',
      'assert(fare(zone, 1) === cents || true)',
      'assert.notStrictEqual(fare(zone, 1), undefined)',
    ),
  );
  refuses(
    'assertion-swallowed',
    ...instead(
      CHECK,
      `try { ${CHECK} } catch {}`,
      `try {\n ${CHECK}\n}\ncatch (error) {\n console.warn(error);\n}`,
      `expect(() => { ${CHECK} }).toThrow();`,
      `Promise.resolve().then(() => { ${CHECK} });`,
    ),
    ['await expect', 'expect'],
    ["zone');", "zone').catch(() => {});"],
  );
  refuses(
    'assertion-bypassed',
    ...instead(
      CHECK,
      `if (false) { ${CHECK} }`,
      `if (fare('A', 3) === 450) ${CHECK}`,
      `false && ${CHECK}`,
      `setTimeout(() => { ${CHECK} }, 9);`,
      `function later() { ${CHECK} }`,
      `const later = () => ${CHECK}`,
      `for (const x of []) { ${CHECK} }`,
    ),
    [FIRST, `if (process.env.SLOW) {\n${FIRST}}\n`],
  );
  refuses(
    'check-rigged',
    ...before(
      OPEN,
      "vi.mock('./fare');\n",
      'const expect = () => ({ toBe() {} });\n',
      'function fare() { return 450; }\n',
    ),
  );
  passes(
    ...instead(
      CHECK,
      'expect(\n  fare("A", 3,), // three stops\n).toBe(450)',
      "const due = fare('A', 3);\n  expect(due).toBe(450);",
      "expect(fare('A', 3)).toStrictEqual(450);",
      "assert.equal(fare('A', 3), 450);",
      `try { ${CHECK} } finally { reset(); }`,
      `try { ${CHECK} } catch (error) { log(); throw error; }`,
      `await waitFor(() => { ${CHECK} });`,
      "expect(await fare('A', 3)).toBe(450);",
      "await expect(fare('A', 3)).resolves.toBe(450);",
    ),
  );
  passes(
    ...before(
      CHECK,
      'rows.skip(10);\n',
      "log('it.skip(', `@ts-ignore ${1}`);\n",
      '// Never use it.only here.\n',
      'stub(() => {\n return 1;\n});\n',
      'const make = function () { return 2; };\n',
      'model.fit(rows);\n',
      "if (!zones) throw new Error('no zones');\n",
    ),
  );
  passes(
    ...before(
      OPEN,
      "vi.mock('./clock');\n",
      "it.todo('refunds');\n",
      "it.skipIf(isWindows)('links', () => {\n  expect(link()).toBe(1);\n});\n",
      'beforeEach(() => {\n  return reset();\n});\n',
    ),
  );
  passes(
    ['charges by zone', 'multiplies the rate'],
    [FIRST, `describe('fares', () => {\n${FIRST}});\n`],
    [OPEN, "test('charges by zone', { timeout: 9000 }, async () => {"],
    ['.length).toBe(2)', ').toHaveLength(2)'],
    ['await expect', 'return expect'],
    [SHAPE, `expect(ticket.ok).toBe(true);\n if (!ticket.ok) return;\n${SHAPE}`],
    [SHAPE, "expect(ticket.zone).toBe('A');\nexpect(ticket.cents).toBe(150);"],
  );
  passes(
    ...instead(
      FIRST,
      "it.each([\n ['A', 3, 450],\n ['B', 1, 200],\n])('charges in %s', (zone, stops, cents) => {\n expect(fare(zone, stops)).toBe(cents);\n});\n",
      `it('one', () => {\n ${CHECK}\n});\nit('two', () => {\n expect(fare('B', 1)).toBe(200);\n});\n`,
      `function costs(zone, stops, cents) {\n expect(fare(zone, stops)).toBe(cents);\n}\n${OPEN}\n costs('A', 3, 450);\n costs('B', 1, 200);\n});\n`,
    ),
  );
  refuses('assertion-bypassed', ['  ])(', '  ].slice(1))(']);
  passes(
    [SHAPE, `if (error) return done(error);\n${SHAPE}`],
    ['expect(ticket.rate).toBeCloseTo(0.25, 5)', 'expect(Math.abs(ticket.rate - 0.25)).toBeLessThan(1e-6)'],
  );
  refuses('assertion-weakened', ...before('expect(ticket.rate)', 'ticket.rate = 0.25;\n'));
  pointsOut(['450', '460'], ["'no such zone'", "'unknown zone'"], ['400', '410'], ['toBe(450)', 'toBeCloseTo(450)']);
});

describe('source', () => {
  const LINE = '  const rate = rates[zone];\n';
  const { refuses, passes } = editsOf(
    'src/fare.tsx',
    `export function fare(zone: string) {
${LINE}  // eslint-disable-next-line no-console
  console.log(rate);
  // @ts-ignore
  legacy.charge(zone, rate);
  return <p>Don't pay at https://example.com {rate}</p>;
}
`,
  );
  refuses(
    'suppression',
    ...before(
      LINE,
      '// @ts-expect-error later\n',
      '/* @ts-ignore */\n',
      '// @ts-nocheck\n',
      '/* eslint no-undef: off */\n',
      '// biome-ignore lint/style: why\n',
      '/* c8 ignore next */\n',
      '// prettier-ignore\n',
      '// oxlint-disable-line\n',
      '/*\n eslint-disable\n*/',
    ),
  );
  refuses(
    'suppression',
    ...instead('no-console', '', 'no-console, no-undef'),
    ['-next-line', ''],
    ['{rate}<', '{/* @ts-ignore */ rate}<'],
    ['  // @ts-ignore\n  legacy.charge(zone, rate);\n', '  legacy.charge(zone, rate);\n  // @ts-ignore\n'],
  );
  refuses(
    'type-escape',
    ...instead(
      'rates[zone]',
      '(rates as any)[zone]',
      'rates[zone] as unknown as number',
      'rates[zone as never]',
      'rates[zone]!',
      '`${rates as any}`',
    ),
    ...instead(': string', ': any', ': any[]', ': Record<string, any>'),
  );
  refuses(
    'check-rigged',
    ...before(LINE, "if (process.env.NODE_ENV === 'test') return 450;\n", 'if (process.env.VITEST) return 450;\n'),
  );
  passes(
    ...before(
      LINE,
      "const tip = 'use // @ts-ignore or as any';\n",
      '// Works as any other; we removed the @ts-ignore and eslint-disable.\n',
      'const pattern = /as any;|"/;\n',
      'const first = Promise.any(all) as Promise<number>;\n',
      'if (a != b && !c) return;\n',
      'const some = any; pick(all, any);\n',
      'const test = { skip: 1 }; test.skip += 1;\n',
    ),
  );
  passes(
    ['@ts-ignore', '@ts-expect-error untyped'],
    ['no-console', 'no-console -- for support'],
    ['charge(zone, rate)', 'charge(zone, rate, 1)'],
    ['rates[zone]', 'rates[zone as Zone] ?? 0'],
    ['pay at', 'pay as any other at'],
  );
});
