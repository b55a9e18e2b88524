import { Command } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { addFixCommands } from './fix.ts';
import { addGuardCommand } from './guard.ts';
import { addOperateCommands } from './operate.ts';
import { addCheckCommand, addReportCommand } from './report.ts';
import { addServeCommands } from './serve.ts';
import { addSetupCommand } from './setup.ts';
import { addVerifyCommand } from './verify.ts';

/** Command modules only declare options. Each imports its work when it runs, so start-up stays short. */
export function program(): Command {
  const root = new Command('master-debt').description(manifest.description).version(manifest.version).exitOverride();
  root.showHelpAfterError('Add --help for the options and an example.');
  addCheckCommand(root);
  addReportCommand(root);
  addOperateCommands(root);
  addGuardCommand(root);
  addVerifyCommand(root);
  addFixCommands(root);
  addServeCommands(root);
  addSetupCommand(root);
  return root;
}
