import { endingIn } from '../util.ts';
import { LEVELS, type RELAXATIONS } from './relaxations.ts';

/** Which way a setting points. */
export type Meaning = keyof typeof RELAXATIONS | 'command';

const key = endingIn(/^|\./);

const SWITCH = /^(?:true|false|yes|no)$/i;
const NUMBER = /^-?[\d.]+%?$/;
const LEVEL = new RegExp(`^(?:${LEVELS.join('|')})$`);
const RULE_LEVEL = /^(?:off|allow|none|ignore|info|warn|warning|on|error|deny|forbid|[012])$/;
const JAVA_CHECKER = /checkstyle|pmd|spotbugs|jacoco|spotless|failsafe|errorprone|enforcer/;

/** Named like a relaxation, but about something other than what is checked. */
const UNRELATED = key`ignore(?:httpserrors|deprecations|case|unknown|basepythonconflict) webpack\..*
  skip(?:install|sdist|missinginterpreters|covered|empty) disable(?:sourceof\w+|sizelimit|solution\w+|referenced\w+)`;

const COMMANDS = key`(?:scripts|poe\.tasks|alias)\..* addopts commands cmds cmd hooks\.(?:args|entry) rustflags
  compilerargs(?:\.arg)? compilerargument argline`;
const LAX = key`skip\w* ignore\w* suppress\w+ dangerously\w+ disable\w* exclude\w+ nocheck nostrict\w+ transpileonly
  passwithnotests testfailureignore allow(?:un\w+|any\w*|incomplete\w+|subclassing\w+|redefinition|only|\w+intests)
  implicit(?:optional|reexport) exitzero warnonly informational update updatesnapshot fast`;
const STRICT = key`strict\w* \w+strict no(?:implicit|unused|unchecked|fallthrough|property)\w+ noemitonerror
  exactoptional\w+ useunknown\w+ forceconsistent\w+ check\w+ disallow\w+ warn\w+ fail(?:on|if|s)\w+ \w*warningsaserrors
  haltonfailure abortonerror forbid\w+ enabled diagnostics enableall recommended tests? doctest harness autotests
  overflowchecks debugassertions lints\.workspace branch reportunuseddisable\w+`;
const FLOORS = key`(?:coveragethreshold|thresholds)\..* failunder lines branches functions statements minimum
  coverage\..*target issuesexitcode`;
const CEILINGS = key`rules\..* max(?!workers|concurrency|fail|parallel|heap|issues|same|threads|forks)\w* linelength
  \w*threshold mincomplexity retry retries(?:\.\w+)? reruns rerunfailingtestscount`;
const EXCLUSIONS = key`(?:(?:extend)?perfileignores|exclusions|excluderules|excludes)\..*
  (?!watch|transform)\w*ignorepatterns? (?:extend|eslint|test|global|(?:extend)?perfile)?ignores? omit norecursedirs
  ignore(?:paths|d\w+|words\w*) (?:extend)?exclude\w* disable\w* skip(?:s|dirs|files|glob)? deselect testnamepattern
  f?grep grepinvert defaultfilter onlyif include(?:tags|testsmatching) newfromrev allowed\w+
  configuration\.(?:test|groups) rules\..*(?:ignorepattern|allow)`;
const FILES = key`includes? files test(?:match|regex|paths|dir) roots spec specpattern pythonfiles collectcoveragefrom`;
const CHECKS = key`(?:extend)?select enable enableerrorcode extends hooks\.id (?:default)?members modules?\.module
  rule\.ref classes\.class goals\.goal references\.path projects python(?:functions|classes) checks`;

/** The first row whose patterns fit the path and the value decides. */
const MEANINGS: [Meaning, path: RegExp, value?: RegExp][] = [
  ['command', COMMANDS],
  ['lax', LAX, SWITCH],
  ['strict', STRICT, SWITCH],
  ['severity', /(?:^|\.)(?:rules|lints)\.(?!.*\.(?:priority|options\..*)$)/, RULE_LEVEL],
  ['severity', key`^rules\.[^.]+ report(?!er)\w+ severity typecheckingmode`, LEVEL],
  ['floor', FLOORS, NUMBER],
  ['timeout', /(?<!\brun)(?:^|\.)\w*timeout(?:\.period)?$/, /^\d/],
  ['ceiling', CEILINGS, NUMBER],
  ['exclusions', key`followimports`, /^(?:skip|silent)$/],
  ['exclusions', key`filterwarnings`, /^ignore/],
  ['checks', key`filterwarnings`, /^error/],
  ['unsure', key`filterwarnings requiredfeatures`],
  ['exclusions', key`python(?:functions|classes)`, /^(?!.*test)/i],
  ['exclusions', key`hooks\.stages`, /^manual$/],
  ['exclusions', key`checks`, /^-/],
  ['exclusions', key`linters\.default`, /^(?:none|fast)$/],
  ['checks', key`linters\.default`, /^(?:all|standard)$/],
  ['exclusions', EXCLUSIONS],
  ['files', FILES],
  ['checks', CHECKS],
  ['checks', key`artifactid plugins\.id apply`, JAVA_CHECKER],
  ['checks', /(?:)/, /\.configs\b.*(?:recommended|strict|all)/],
];

export function meaningOf(path: string, value: string): Meaning | undefined {
  if (UNRELATED.test(path)) return undefined;
  const meaning = MEANINGS.find(([, paths, values]) => paths.test(path) && (values?.test(value) ?? true))?.[0];
  // A leading `!` turns a pattern around.
  if (value.startsWith('!') && (meaning === 'files' || meaning === 'exclusions'))
    return meaning === 'files' ? 'exclusions' : undefined;
  return meaning;
}
