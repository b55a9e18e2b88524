import { type Command, InvalidArgumentError } from 'commander';
import { InputError } from '../../util/errors.ts';

export function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError('Expected a number from 0 to 65535.');
}

function explainMissingDatabase(error: NodeJS.ErrnoException): never {
  if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
  throw new InputError(
    'This copy came from a service, and lacks the database that `serve` needs. Use the full package.',
  );
}

export function addServeCommands(program: Command): void {
  program
    .command('serve')
    .description('run the service on this machine')
    .option('--config <file>', 'the settings', 'master-debt.config.json')
    .option('--data <folder>', 'where the ledger, tokens and logs are kept', '.master-debt')
    .option('--port <number>', 'the port on 127.0.0.1, or 0 for any free one', portNumber, 7373)
    .addHelpText('after', '\nExample:\n  $ master-debt serve --config master-debt.config.json --port 7373')
    .action(async (options) => (await import('../operate/serve.ts').catch(explainMissingDatabase)).serve(options));
}
