import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Document, parseDocument, type YAMLMap, type YAMLSeq } from 'yaml';
import { groupBy } from '../../util/lists.ts';
import { shellLine } from '../../util/shell.ts';
import { distinct, installLines } from './settings.ts';
import type { Found } from './survey.ts';

const HEADER = ` Runs the checks of .master-debt.json and reports them. A pull request fails only for what it breaks.

 Repository variable: MASTER_DEBT_URL. MASTER_DEBT_PACKAGE is optional, as in master-debt-fix.yml.
 Repository secret: MASTER_DEBT_TOKEN, unless the service knows the repository's id.`;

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

/** A job that is `alone` names no checks, so that one added to the settings is run too. */
function reportingJob(stacks: Found[], alone: boolean) {
  const names = stacks.flatMap(({ checks }) => checks.map(({ name }) => name));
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
      install,
      { run: shellLine(['master-debt', 'check', ...(alone ? [] : names)]) },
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
    jobs: Object.fromEntries(
      byLanguage.map(([language, own]) => [language, reportingJob(own, byLanguage.length === 1)]),
    ),
  });
  workflow.commentBefore = HEADER;
  (workflow.getIn(['on', 'schedule']) as YAMLSeq).commentBefore =
    ' Debt is confirmed by separate runs, which a quiet branch would not get.';
  return workflow.toString(STYLE).replace(/^(?=(on|permissions|env|jobs):)/gm, '\n');
}
