// For each line: its fault on the default branch, and a different one. `nearby` is harmless code that a branch may add.

const byLine = { byLine: true, render: (name, body) => body.replaceAll('NAME', name) };

/** A command writes its report to the file `report`. */
export const COMPILERS = {
  tsc: {
    ...byLine,
    file: 'invoice.ts',
    prelude: 'export {};',
    nearby: 'export const first: "void" | "sent" | "draft" = "void"; export const invoiceTotals = 1, invoiceRates = 2;',
    faults: {
      union: [
        '{ const s = null! as "draft" | "sent" | "void"; s.rank; }',
        '{ const s = null! as "draft" | "sent" | "paid"; s.rank; }',
      ],
      hint: ['invoiceTotal;', 'invoiceRate;'],
      count: ['Math.pow(1);', 'Math.pow(1, 2, 3);'],
      nested: [
        '{ const a = { row: { net: "" } }; const b: { row: { net: number } } = a; }',
        '{ const a = { row: { net: true } }; const b: { row: { net: number } } = a; }',
      ],
      overload: ['new Date(true);', 'new Date({});'],
      tuple: ['{ const t: [1, 2] = [1, 2]; t[2]; }', '{ const t: [1, 2] = [1, 2]; t[5]; }'],
    },
    settings: { 'tsconfig.json': '{"compilerOptions":{"noEmit":true,"strict":true,"types":[],"lib":["es5"]}}' },
    command: 'tsc > report',
  },
  ESLint: {
    ...byLine,
    file: 'invoice.mjs',
    prelude: '',
    faults: {
      magic: ['globalThis.f(41);', 'globalThis.f(97);'],
      params: ['globalThis.f((a, b, c) => a + b + c);', 'globalThis.f((a, b, c, d) => a + b + c + d);'],
      unknown: ['missing();', 'absent();'],
      shadow: ['{ let x; { let x; } }', '{ let y; { let y; } }'],
      loose: ['globalThis.a == globalThis.b;', 'globalThis.a != globalThis.b;'],
    },
    settings: {
      'eslint.config.mjs':
        "export default [{ rules: { eqeqeq: 2, 'no-undef': 2, 'no-shadow': 2, 'no-magic-numbers': 2, 'max-params': [2, 2] } }];",
    },
    command: 'eslint invoice.mjs > report',
  },
  mypy: {
    ...byLine,
    file: 'invoice.py',
    prelude: 'class Row:\n    net = 1',
    nearby: '    currencys = 1\n    countrys = 2',
    faults: {
      hint: ['Row().currency', 'Row().country'],
      assign: ['NAME: int = "a"', 'NAME: int = 1.5'],
      argument: ['divmod(1, 2); chr("a")', 'divmod(1, 2); chr(b"a")'],
      item: ['NAME: list[int] = [1, "a"]', 'NAME: list[int] = [1, 2, "a"]'],
    },
    command: 'mypy --cache-dir "$SHARED/mypy" invoice.py > report',
  },
  javac: {
    ...byLine,
    file: 'Invoice.java',
    prelude: 'class Invoice {',
    postlude: '}',
    faults: {
      symbol: ['int NAME = total;', 'int NAME = rate;'],
      method: ['int NAME = round(1);', 'int NAME = round("a");'],
      assign: ['int NAME = "a";', 'int NAME = true;'],
      arity: ['double NAME = Math.pow(1);', 'double NAME = Math.pow(1, 2, 3);'],
    },
    command: 'javac -J-XX:TieredStopAtLevel=1 Invoice.java 2> report',
  },
  'g++': {
    ...byLine,
    file: 'invoice.cpp',
    prelude: 'struct Row { int net; };',
    nearby: 'int invoice_totals, invoice_rates;',
    faults: {
      hint: ['int NAME = invoice_total;', 'int NAME = invoice_rate;'],
      member: ['int NAME = Row().currency;', 'int NAME = Row().country;'],
      assign: ['int NAME = "a";', 'int NAME = Row();'],
      size: ['int NAME[1] = {1, 2};', 'int NAME[2] = {1, 2, 3};'],
    },
    command: 'g++ -fsyntax-only invoice.cpp 2> report',
  },
  'go build, in go test': {
    ...byLine,
    file: 'invoice_test.go',
    prelude: 'package invoice',
    faults: {
      unknown: ['var NAME = total', 'var NAME = rate'],
      assign: ['var NAME int = "a"', 'var NAME int = true'],
      overflow: ['var NAME int8 = 300', 'var NAME int8 = 900'],
      field: ['var NAME = struct{}{}.net', 'var NAME = struct{}{}.tax'],
    },
    settings: { 'go.mod': 'module example.com/invoice\ngo 1.22\n' },
    command: 'go test -json -vet=off > report 2>&1',
  },
};
