import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Document, parseDocument, type YAMLMap, type YAMLSeq } from 'yaml';
import { groupBy } from '../../util/lists.ts';
import { shellWord } from '../../util/shell.ts';
import { distinct, installLines } from './settings.ts';
import type { Check, Found } from './survey.ts';

const HEADER = ` Reports this repository's checks to master-debt, and fails only for failures that a change brings.

 Repository variables: MASTER_DEBT_URL and MASTER_DEBT_PACKAGE, as in master-debt-fix.yml.
 Repository secret: MASTER_DEBT_TOKEN, unless the project's settings have a repositoryId.
 The names after --check are those of .master-debt.json.`;

const STYLE = { lineWidth: 0, singleQuote: true, flowCollectionPadding: false };

const expression = (text: string): string => `\${{ ${text} }}`;

const fixerTemplate = (): Document =>
  parseDocument(readFileSync(createRequire(import.meta.url).resolve('#workflows/master-debt-fix.yml'), 'utf8'));

const stepsOf = (workflow: Document, job: string) => workflow.getIn(['jobs', job, 'steps']) as YAMLSeq<YAMLMap>;

const toolchainOf = (stacks: Found[]) => distinct(stacks.flatMap(({ toolchain }) => toolchain));

/** The fixer's workflow, with the repository's languages in the job that runs its checks. */
export function fixerWorkflow(stacks: Found[]): string {
  const workflow = fixerTemplate();
  const { items } = stepsOf(workflow, 'work');
  const work = items.findIndex((step) => String(step.get('run')).includes('--stage work'));
  items.splice(work, 0, ...toolchainOf(stacks).map((step) => workflow.createNode(step) as YAMLMap));
  return workflow.toString(STYLE);
}

/** Shell lines that run a check on all files, and report it. */
export function reportingLines({ name, onAll, reports }: Check): string[] {
  const command = onAll.map((word) =>
    word.includes('{report}') ? word.replace('{report}', '"$report"') : shellWord(word),
  );
  const redirect = reports || onAll.some((word) => word.includes('{report}')) ? [] : ['> "$report"'];
  const source = reports ? shellWord(reports) : '"$report"';
  return [
    `${reports ? '' : 'report=$(mktemp -d)/report '}code=0`,
    [...command, ...redirect, '|| code=$?'].join(' '),
    `master-debt report ${source} --check ${shellWord(name)} --exit-code "$code"`,
  ];
}

function checkStep(check: Check) {
  const { name, cwd } = check;
  return {
    name,
    if: expression("!cancelled() && steps.ready.outcome == 'success'"),
    'working-directory': cwd === '.' ? undefined : cwd,
    run: `${reportingLines(check).join('\n')} --fail-on new\n`,
  };
}

function reportingJob(stacks: Found[]) {
  const fixer = fixerTemplate();
  const [install] = stepsOf(fixer, 'take').toJSON();
  const checkout = stepsOf(fixer, 'work').items.find((step) => String(step.get('uses')).includes('/checkout@'));
  return {
    // A fork's run is given neither variables nor tokens.
    if: expression('!github.event.pull_request.head.repo.fork'),
    'runs-on': 'ubuntu-latest',
    'timeout-minutes': 60,
    steps: [
      checkout?.toJSON(),
      ...toolchainOf(stacks),
      ...installLines(stacks).map((run) => ({ run })),
      { ...(install as object), id: 'ready' },
      ...stacks.flatMap(({ checks }) => checks.map(checkStep)),
    ],
  };
}

export function reportingWorkflow(stacks: Found[], defaultBranch: string): string {
  const byLanguage = [...groupBy(stacks, ({ language }) => language)];
  const workflow = new Document({
    name: 'master-debt report',
    on: {
      push: { branches: [defaultBranch] },
      pull_request: {},
      merge_group: {},
      workflow_dispatch: {},
      schedule: [{ cron: '17 */8 * * *' }],
    },
    permissions: { contents: 'read', 'id-token': 'write' },
    env: {
      MASTER_DEBT_URL: expression('vars.MASTER_DEBT_URL'),
      MASTER_DEBT_PACKAGE: expression('vars.MASTER_DEBT_PACKAGE'),
      MASTER_DEBT_TOKEN: expression('secrets.MASTER_DEBT_TOKEN'),
    },
    jobs: Object.fromEntries(byLanguage.map(([language, own]) => [language, reportingJob(own)])),
  });
  workflow.commentBefore = HEADER;
  (workflow.getIn(['on', 'schedule']) as YAMLSeq).commentBefore =
    ' Debt is confirmed by separate runs, which a quiet branch would not get.';
  return workflow.toString(STYLE).replace(/^(?=(on|permissions|env|jobs):)/gm, '\n');
}
