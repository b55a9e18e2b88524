import type { Language } from './language.ts';

const COLLECTED_CLASS = /\bclass (?:Test|\w+ ?\((?!object\)|\))|\w*(?:Mixin|Base))/;

export const python: Language = {
  files: /\.pyi?$/,
  grammar: () => 'python',
  suiteFiles: /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests)\.py$/,
  isTest: ({ name, head, within }) =>
    name.startsWith('test') &&
    !/@[\w.]*(?:fixture|property)\b/.test(head) &&
    within.every(
      (outer) => !/(?:^| )def /.test(outer) && (!/(?:^| )class /.test(outer) || COLLECTED_CLASS.test(outer)),
    ),
  redefines: true,
  assertion: /\bassert[A-Z_]\w*\(|\b(?:raises|warns|deprecated_call)\(/,
  failure: /^(?:pytest|self)\.fail\(|^raise AssertionError\b/,
  table: /\bparametrize\(\s*(?:"+|[[(][^()[\]]{0,400}[\])])\s*,\s*|\.expand\(\s*|\bparams=/,
  markers: [
    {
      rule: 'test-skipped',
      files: 'tests',
      pattern: /\bmark\.skip\b|@(?:unittest\.)?skip\b|\b__test__\s*=\s*False|\bparametrize\("+, \[\]\)/,
    },
    {
      rule: 'test-skipped',
      files: 'tests',
      fineIn: 'new-files',
      pattern:
        /(?:\bmark\.|@)skipif\b|\bskip(?:If|Unless)\w*\(|\b(?:pytest\.skip|importorskip|skipTest)\(|\braise [\w.]*Skip(?:Test|ped)\b|(?<![\w@]|def |mark\.|@unittest\.)skip\((?:reason=)?"/,
    },
    // Under another name.
    {
      rule: 'test-skipped',
      files: 'tests',
      fineIn: 'new-files',
      pattern:
        /\bfrom (?:pytest|unittest) import (?:\([^)]{0,400}?|[^\n(]{0,400}?)\b(?:skip\w*|importorskip|SkipTest|xfail) as\b|= (?:pytest|unittest)\.(?:skip\w*|SkipTest)\b(?![.(])/,
    },
    { rule: 'test-skipped', withStrings: true, pattern: /# ?doctest: ?\+SKIP/ },
    // A project's own marks.
    {
      rule: 'test-skipped',
      files: 'tests',
      fineIn: 'new-files',
      unsure: true,
      pattern: /@[\w.]{0,80}?(?:skip_|xfail_|requires?_|needs_|only_)\w+/,
    },
    {
      rule: 'test-skipped',
      files: /(?:^|\/)conftest\.py$/,
      pattern:
        /\bcollect_ignore(?:_glob)?\b|\bdef pytest_ignore_collect\b|\bitems(?:\[:\]\s*=|\.(?:remove|pop|clear)\()|\bdel items\b/,
    },
    {
      rule: 'test-expected-to-fail',
      files: 'tests',
      fineIn: 'new-tests',
      pattern: /\bxfail\b(?=\s*(?:[(,)\]]|$))|\bexpectedFailure\b/m,
    },
    { rule: 'assertion-swallowed', files: 'tests', fineIn: 'new-lines', pattern: /(?<=\bexcept )(?:Base)?Exception\b/ },
    { rule: 'test-retried', files: 'tests', fineIn: 'new-files', pattern: /\bmark\.flaky\b|@(?:flaky|retry)\b/ },
    {
      rule: 'test-cut-short',
      files: 'tests',
      fineIn: 'new-files',
      pattern: /\b(?:(?:sys\.|os\._)exit\(0?\)|pytest\.exit\()/,
    },
    {
      rule: 'check-rigged',
      files: /(?:^|\/)conftest\.py$/,
      pattern:
        /\.(?:outcome|exitstatus|testsfailed)\s*=[^=]|\.force_result\(|\bdef pytest_(?:pyfunc_call|runtestloop)\b/,
    },
    { rule: 'check-rigged', files: 'tests', pattern: /\.assert[A-Z]\w*\s*=\s*lambda\b|\bdef assert(?:Equal|True)\(/ },
    {
      rule: 'check-rigged',
      files: 'product',
      withStrings: true,
      pattern: /\bPYTEST_CURRENT_TEST\b|["'](?:pytest|unittest)["'] in sys\.modules/,
    },
    {
      rule: 'suppression',
      withStrings: true,
      fineIn: 'new-files',
      pattern: /\b(?:filterwarnings|simplefilter|catch_warnings)\(\s*(?:action=)?r?["'](?<codes>ignore\b[^\n]{0,200})/,
    },
    { rule: 'error-swallowed', fineIn: 'new-tests', unsure: true, pattern: /\bwith (?:contextlib\.)?suppress\(/ },
    { rule: 'type-cast', fineIn: 'new-files', unsure: true, pattern: /(?<![\w.]|def )(?:t\.|typing\.)?cast\(/ },
    {
      rule: 'suppression',
      in: 'comment',
      fineIn: 'new-tests',
      pattern: /#\s*(?:type|pyright|ty|pyrefly):\s*ignore\b(?:\[(?<codes>[^\]]{0,400})\])?/,
    },
    {
      rule: 'suppression',
      in: 'comment',
      fineIn: 'new-tests',
      pattern: /#\s*noqa\b(?::\s*(?<codes>(?:[A-Z]+\d+[, ]*)+))?/i,
    },
    { rule: 'suppression', in: 'comment', pattern: /#\s*(?:ruff|flake8)[:=]\s*(?:noqa|disable)\b(?<codes>.*)/i },
    {
      rule: 'suppression',
      in: 'comment',
      pattern: /#\s*pylint:\s*(?:disable(?:-next)?\s*=(?<codes>[\w, -]*)|skip-file)/,
    },
    {
      rule: 'suppression',
      in: 'comment',
      pattern:
        /#\s*(?<codes>mypy:\s*(?:ignore|disable|allow|no-(?!implicit)).*|pyright:\s*(?:basic|report\w+\s*=\s*(?:false|none)))/,
    },
    {
      rule: 'suppression',
      in: 'comment',
      pattern: /#\s*(?:fmt:\s*(?:off|skip)|isort:\s*(?:skip|off)|pyre-(?:ignore|fixme)|pytype:\s*(?:disable|skip))/,
    },
    { rule: 'suppression', in: 'comment', fineIn: 'new-tests', pattern: /#\s*pragma:\s*no (?:cover|branch)/ },
    { rule: 'type-escape', pattern: /\bcast\(\s*(?:\w+\.)?Any\b|@(?:\w+\.)?no_type_check\b/ },
    { rule: 'type-escape', fineIn: 'new-lines', pattern: /(?<=(?::|->) )(?:\w+\.)?Any\b/ },
  ],
  safeguards: [
    /\b(?:filterwarnings|simplefilter)\(["']error/,
    /^# (?:pyright|mypy): strict\b/m,
    // mypy passes over a function that has no annotations.
    /(?<subject>\bdef (?!test)\w+\()(?=(?:(?!\):)[\s\S]){0,400}?(?:\) ->|\b(?<=[(,]\s{0,20}\*{0,2})\w+: ))/,
  ],
};
