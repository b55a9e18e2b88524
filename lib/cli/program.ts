import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addFixCommands } from './commands/fix.ts';
import { addGuardCommand } from './commands/guard.ts';
import { addOperateCommands } from './commands/operate.ts';
import { addReportCommand } from './commands/report.ts';
import { addServeCommands } from './commands/serve.ts';

/** Command modules only declare options. Each imports its work when it runs, so start-up stays short. */
export function program(): Command {
  const root = new Command('master-debt').description(manifest.description).version(manifest.version).exitOverride();
  root.showHelpAfterError('Add --help for the options and an example.');
  addReportCommand(root);
  addOperateCommands(root);
  addGuardCommand(root);
  addFixCommands(root);
  addServeCommands(root);
  return root;
}
