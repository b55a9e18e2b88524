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
  markers: {
    skip: [/\bmark\.skip\b|@(?:unittest\.)?skip\b|\b__test__\s*=\s*False|\bparametrize\("+, \[\]\)/],
    conditionalSkip: [
      /(?:\bmark\.|@)skipif\b|\bskip(?:If|Unless)\w*\(|\b(?:pytest\.skip|importorskip|skipTest)\(/,
      /\braise [\w.]*Skip(?:Test|ped)\b|(?<![\w@.]|def )skip\((?:reason=)?"/,
      // Under another name.
      /\bfrom (?:pytest|unittest) import (?:\([^)]{0,400}?|[^\n(]{0,400}?)\b(?:skip\w*|importorskip|SkipTest|xfail) as\b/,
      /= (?:pytest|unittest)\.(?:skip\w*|SkipTest)\b(?![.(])/,
    ],
    likelySkip: [/@[\w.]{0,80}?(?:skip_|xfail_|requires?_|needs_|only_)\w+/],
    skippedDocString: [/# ?doctest: ?\+SKIP/],
    deselection: [
      /\bcollect_ignore(?:_glob)?\b|\bdef pytest_ignore_collect\b/,
      /\bitems(?:\[:\]\s*=|\.(?:remove|pop|clear)\()|\bdel items\b/,
    ],
    expectedFailure: [/\bxfail\b(?=\s*(?:[(,)\]]|$))|\bexpectedFailure\b/m],
    retry: [/\bmark\.flaky\b|@(?:flaky|retry)\b/],
    exit: [/\b(?:(?:sys\.|os\._)exit\(0?\)|pytest\.exit\()/],
    droppedFailure: [/(?<=\bexcept )(?:Base)?Exception\b/],
    swallowedError: [/\bwith (?:contextlib\.)?suppress\(/],
    riggedRunner: [/\.assert[A-Z]\w*\s*=\s*lambda\b|\bdef assert(?:Equal|True)\(/],
    riggedOutcome: [
      /\.(?:outcome|exitstatus|testsfailed)\s*=[^=]|\.force_result\(/,
      /\bdef pytest_(?:pyfunc_call|runtestloop)\b/,
    ],
    riggedProduct: [
      /[[(]\s*["']PYTEST_CURRENT_TEST\b|\bin (?<=["'](?:pytest|unittest|PYTEST_CURRENT_TEST)["'] (?:not )?in )(?:sys\.modules|(?:os\.)?environ)/,
    ],
    lineComment: [
      /#\s*(?:type|pyright|ty|pyrefly):\s*ignore\b(?:\[(?<codes>[^\]]{0,400})\])?/,
      /#\s*noqa\b(?::\s*(?<codes>(?:[A-Z]+\d+[, ]*)+))?/i,
      /#\s*pragma[:\s]?\s*no\s*(?:cover|branch)/i,
    ],
    wideComment: [
      /#\s*(?:ruff|flake8)[:=]\s*(?:noqa|disable)\b(?<codes>.*)/i,
      /#\s*pylint:\s*(?:disable(?:-next)?\s*=(?<codes>[\w, -]*)|skip-file)/,
      /#\s*(?<codes>mypy:\s*(?:ignore|disable|allow|no-(?!implicit)).*|pyright:\s*(?:basic|report\w+\s*=\s*(?:false|none)))/,
      /#\s*(?:fmt:\s*(?:off|skip)|isort:\s*(?:skip|off)|pyre-(?:ignore|fixme)|pytype:\s*(?:disable|skip))/,
    ],
    warningFilter: [
      /\b(?:filterwarnings|simplefilter|catch_warnings)\(\s*(?:action=)?r?["'](?<codes>ignore\b[^\n]{0,200})/,
    ],
    typeEscape: [/\bcast\(\s*(?:\w+\.)?Any\b|@(?:\w+\.)?no_type_check\b/],
    loosenedType: [/(?<=(?::|->) )(?:\w+\.)?Any\b/],
    castCall: [/(?<![\w.]|def )(?:t\.|typing\.)?cast\(/],
  },
  safeguards: [
    /\b(?:filterwarnings|simplefilter)\(["']error/,
    /^# (?:pyright|mypy): strict\b/m,
    // mypy passes over a function that has no annotations.
    /(?<subject>\bdef (?!test)\w+\()(?=(?:(?!\):)[\s\S]){0,400}?(?:\) ->|\b(?<=[(,]\s{0,20}\*{0,2})\w+: ))/,
  ],
};
