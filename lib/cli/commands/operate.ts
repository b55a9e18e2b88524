import { type Command, Option } from 'commander';
import type { Action } from '../../protocol/requests.ts';

const FILE_ACTIONS = {
  start: 'start a fixer on debt that is not confirmed yet, or flaky',
  reject: 'turn a file down; it is offered again later',
  dismiss: 'put a file off; it is offered again later',
  accept: 'accept a fix that needs a decision',
  mute: 'never offer or fix a file, until it is unmuted',
  unmute: 'let a muted file be offered and fixed again',
};

const BRANCH_ACTIONS = {
  land: "have a fixer go to a person's branch each time that it is dropped, until it merges",
  unland: "leave a person's branch alone again",
};

const PROJECT_ACTIONS = {
  pause: 'start no new fixers, and keep tracking',
  resume: 'let fixers start again',
};

const PROJECT_HELP = 'the project, where the service has several (default: $MASTER_DEBT_PROJECT)';

const examples = (...lines: string[]): string =>
  `\nExample${lines.length > 1 ? 's' : ''}:\n${lines.map((line) => `  master-debt ${line}`).join('\n')}`;

const forProject = (command: Command): Command =>
  command.option('--project <name>', PROJECT_HELP).option('--json', 'print the answer as JSON');

function addStatus(program: Command): void {
  program
    .command('status')
    .description('show the debt and why each file waits, or all about one file')
    .argument('[file]', "a path from the repository's root")
    .option(
      '--project <name>',
      'a project to show; may be repeated (default: $MASTER_DEBT_PROJECT, else all)',
      (name, names: string[] = []) => [...names, name],
    )
    .option('--json', 'print everything as JSON')
    .addOption(new Option('--format <format>', 'print the tracker').choices(['html', 'md']).conflicts('json'))
    .addHelpText('after', examples('status', 'status src/cart.test.ts', 'status --format md > debt.md'))
    .action(async (file, options) => (await import('../operate/status.ts')).status(file, options));
}

function addActions(program: Command): void {
  const load = () => import('../operate/actions.ts');
  const act = async (action: string, file: string | undefined, options: object) =>
    void (await (await load()).act(action as Action['action'], file, options));
  const admin = '\nNeeds the admin token, in MASTER_DEBT_ADMIN_TOKEN or MASTER_DEBT_TOKEN.\n';
  const path = "a path from the repository's root, as `status` shows it";
  forProject(program.command('approve').description('let a fixer start on files, and on those with the same cause'))
    .argument('<file...>', path)
    .addHelpText('after', admin + examples('approve src/cart.test.ts src/tax.test.ts'))
    .action(async (files, options) => (await load()).approve(files, options));
  forProject(program.command('retry').description('let a fixer go on with a file that stopped, or send its fix back'))
    .argument('<file>', path)
    .option('--note <text>', 'your answer or advice, for the agent')
    .option('--fresh', 'close the fix and start anew, in place of going on from its branch and rounds')
    .addHelpText('after', admin + examples('retry src/cart.test.ts --note "The test is right: totals include tax."'))
    .action((file, options) => act('retry', file, options));
  for (const [name, description] of Object.entries(FILE_ACTIONS))
    forProject(program.command(name).description(description))
      .argument('<file>', path)
      .addHelpText('after', admin + examples(`${name} src/cart.test.ts`))
      .action((file, options) => act(name, file, options));
  for (const [name, description] of Object.entries(BRANCH_ACTIONS))
    forProject(program.command(name).description(description))
      .argument('<branch>', 'its name on the origin')
      .addHelpText('after', admin + examples(`${name} vouchers`))
      .action((branch, options) => act(name, undefined, { ...options, branch }));
  for (const [name, description] of Object.entries(PROJECT_ACTIONS))
    forProject(program.command(name).description(description))
      .addOption(new Option('--all', 'every project').conflicts('project'))
      .addHelpText('after', admin + examples(`${name} --project acme/web`, `${name} --all`))
      .action(async (options) =>
        options.all
          ? (await import('../operate/pause-all.ts')).actOnAll(name as keyof typeof PROJECT_ACTIONS, options)
          : act(name, undefined, options),
      );
}

function addDropped(program: Command): void {
  forProject(program.command('dropped').description('say that a fix failed its checks or left the merge queue'))
    .requiredOption('--branch <name>', "the fix's branch")
    .option('--head <sha>', 'the commit that was dropped; a drop for an older one is ignored')
    .option('--id <id>', 'names this drop, so that sending it twice is harmless')
    .option('--failure <text>', 'what failed, in one line that is the same each time')
    .option('--log <file>', 'the failing log; the agent gets the end of it')
    .option('--conflict-with <sha>', 'the base commit that the fix conflicts with')
    .option('--no-blamed', 'the fix only shared a broken batch')
    .addHelpText('after', examples('dropped --branch master-debt/cart-1a2b --head 9f2c41d --failure "e2e: checkout"'))
    .action(async (options) => (await import('../operate/dropped.ts')).dropped(options));
}

export function addOperateCommands(program: Command): void {
  addStatus(program);
  forProject(program.command('open').description('print a sign-in link to the tracker, and open it on a terminal'))
    .option('--no-browser', 'only print the link')
    .addHelpText('after', examples('open'))
    .action(async (options) => (await import('../operate/open.ts')).openTracker(options));
  addActions(program);
  addDropped(program);
  program
    .command('init')
    .description('write .master-debt.json and GitHub workflows for the tools of this repository')
    .option('--dry-run', 'print the files, and write nothing')
    .option('--no-workflows', 'write only the settings, for another CI')
    .option('--json', 'print the checks and the files as JSON')
    .addHelpText('after', `\nIt overwrites nothing.\n${examples('init --dry-run', 'init')}`)
    .action(async (options) => (await import('../init/index.ts')).init(options));
  forProject(program.command('doctor').description('check the set-up, and say how to mend each fault'))
    .option('--config <file>', "the service's settings (default: master-debt.config.json, if it is here)")
    .addHelpText('after', `\nExits 1 where a check fails.\n${examples('doctor')}`)
    .action(async (options) => (await import('../operate/doctor.ts')).doctor(options));
}
