/** Which way a setting points. */
export type Meaning =
  | 'command'
  /** A rule's level, such as `error`, `warn` or `off`. */
  | 'severity'
  /** A switch that checks more when on, and one that checks less. */
  | 'strict'
  | 'lax'
  /** A number that may not fall, and one that may not rise. */
  | 'floor'
  | 'ceiling'
  | 'timeout'
  /** A list whose new item may let something off, depending on what else is set. */
  | 'unsure'
  /** Lists: of what is let off, of the files that are checked, and of the checks that run. */
  | 'exclusions'
  | 'files'
  | 'checks';

const key = (names: string) => new RegExp(`(?:^|\\.)(?:${names})$`);

const SWITCH = /^(?:true|false|yes|no)$/i;
const NUMBER = /^-?[\d.]+%?$/;
/** From lax to strict. */
const LEVELS = [
  'off|allow|none|ignore|false|0',
  'info|information|basic',
  'warn|warning|standard|on|1',
  'error|deny|forbid|strict|true|2',
];
const LEVEL = new RegExp(`^(?:${LEVELS.join('|')})$`);

export const levelOf = (value: string) => LEVELS.findIndex((words) => words.split('|').includes(value));

/** Named like a relaxation, but about something other than what is checked. */
const UNRELATED = key(
  'ignore(?:httpserrors|deprecations|case|unknown|basepythonconflict)|skip(?:install|sdist|missinginterpreters|covered|empty)|disable(?:sourceof\\w+|sizelimit|solution\\w+|referenced\\w+)',
);

/** The first row whose patterns fit the path and the value decides. */
const MEANINGS: [Meaning, path: RegExp, value?: RegExp][] = [
  [
    'command',
    /(?:^|\.)(?:scripts|poe\.tasks|alias)\.|(?:^|\.)(?:addopts|commands|cmds|cmd|hooks\.(?:args|entry)|rustflags|compilerargs(?:\.arg)?|compilerargument|argline)$/,
  ],
  [
    'lax',
    key(
      'skip\\w*|ignore\\w*|suppress\\w+|dangerously\\w+|disable\\w*|exclude\\w+|nocheck|nostrict\\w+|transpileonly|passwithnotests|testfailureignore|allow(?:un\\w+|any\\w*|incomplete\\w+|subclassing\\w+|redefinition|only|\\w+intests)|implicit(?:optional|reexport)|exitzero|warnonly|informational|update|updatesnapshot|fast',
    ),
    SWITCH,
  ],
  [
    'strict',
    key(
      'strict\\w*|\\w+strict|noimplicit\\w+|nounused\\w+|nounchecked\\w+|nofallthrough\\w+|noproperty\\w+|noemitonerror|exactoptional\\w+|useunknown\\w+|forceconsistent\\w+|check\\w+|disallow\\w+|warn\\w+|fail(?:on|if|s)\\w+|\\w*warningsaserrors|haltonfailure|abortonerror|forbid\\w+|enabled|diagnostics|enableall|recommended|tests?|doctest|harness|autotests|overflowchecks|debugassertions|lints\\.workspace|branch|reportunuseddisable\\w+',
    ),
    SWITCH,
  ],
  [
    'severity',
    /(?:^|\.)(?:rules|lints)\.(?!.*\.(?:priority|options\..*)$)/,
    /^(?:off|allow|none|ignore|info|warn|warning|on|error|deny|forbid|[012])$/,
  ],
  ['severity', /^rules\.[^.]+$|(?:^|\.)(?:report(?!er)\w+|severity|typecheckingmode)$/, LEVEL],
  [
    'floor',
    /(?:^|\.)(?:coveragethreshold|thresholds)\.|(?:^|\.)(?:failunder|lines|branches|functions|statements|minimum|coverage\..*target|issuesexitcode)$/,
    NUMBER,
  ],
  ['timeout', /(?<!\brun)(?:^|\.)\w*timeout(?:\.period)?$/, /^\d/],
  [
    'ceiling',
    /(?:^|\.)rules\.|(?:^|\.)(?:max(?!workers|concurrency|fail|parallel|heap|issues|same|threads|forks)\w*|linelength|\w*threshold|mincomplexity|retry|retries(?:\.\w+)?|reruns|rerunfailingtestscount)$/,
    NUMBER,
  ],
  ['unsure', key('requiredfeatures')],
  ['exclusions', key('followimports'), /^(?:skip|silent)$/],
  ['exclusions', key('filterwarnings'), /^ignore/],
  ['checks', key('filterwarnings'), /^error/],
  ['unsure', key('filterwarnings')],
  ['exclusions', key('python(?:functions|classes)'), /^(?!.*test)/i],
  ['exclusions', key('hooks\\.stages'), /^manual$/],
  ['exclusions', key('checks'), /^-/],
  ['exclusions', key('linters\\.default'), /^(?:none|fast)$/],
  ['checks', key('linters\\.default'), /^(?:all|standard)$/],
  [
    'exclusions',
    /(?:^|\.)(?:(?:extend)?perfileignores|exclusions|excluderules|excludes)\.|(?:^|\.)(?:(?!watch|transform)\w*ignorepatterns?|(?:extend|eslint|test|global|(?:extend)?perfile)?ignores?|ignore(?:paths|d\w+|words\w*)|(?:extend)?exclude\w*|omit|norecursedirs|disable\w*|skip(?:s|dirs|files|glob)?|deselect|testnamepattern|f?grep|grepinvert|defaultfilter|onlyif|include(?:tags|testsmatching)|newfromrev|allowed\w+|configuration\.(?:test|groups)|rules\..*(?:ignorepattern|allow))$/,
  ],
  [
    'files',
    key(
      'include|includes|files|testmatch|testregex|testpaths|testdir|roots|spec|specpattern|pythonfiles|collectcoveragefrom',
    ),
  ],
  [
    'checks',
    key(
      '(?:extend)?select|enable|enableerrorcode|extends|hooks\\.id|(?:default)?members|modules\\.module|module\\.module|rule\\.ref|classes\\.class|goals\\.goal|references\\.path|projects|python(?:functions|classes)|checks',
    ),
  ],
  [
    'checks',
    /(?:^|\.)(?:artifactid|plugins\.id|apply)$/,
    /checkstyle|pmd|spotbugs|jacoco|spotless|failsafe|errorprone|enforcer/,
  ],
  ['checks', /(?:)/, /\.configs\b.*(?:recommended|strict|all)/],
];

export function meaningOf(path: string, value: string): Meaning | undefined {
  if (UNRELATED.test(path) || /(?:^|\.)webpack\./.test(path)) return undefined;
  const meaning = MEANINGS.find(([, paths, values]) => paths.test(path) && (values?.test(value) ?? true))?.[0];
  // A leading `!` turns a pattern around.
  if (value.startsWith('!') && (meaning === 'files' || meaning === 'exclusions'))
    return meaning === 'files' ? 'exclusions' : undefined;
  return meaning;
}
