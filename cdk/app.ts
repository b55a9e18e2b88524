import { App, Stack } from 'aws-cdk-lib';
import * as z from 'zod';
import type { SettingsInput } from '../lib/protocol/settings.ts';
import { InputError } from '../lib/util/errors.ts';
import { parse } from '../lib/util/parse.ts';
import { readSettings } from '../lib/util/settings-file.ts';
import { MasterDebt } from './master-debt.ts';
import { awsSettingsSchema } from './props.ts';

const app = new App();
const context = (key: string): string | undefined => app.node.tryGetContext(key);

try {
  const file = context('config') ?? 'master-debt.config.json';
  const settings = await readSettings(z.custom<SettingsInput>(), file);
  // The construct checks them too, but cannot name the file.
  parse(awsSettingsSchema, settings, file);
  const stack = new Stack(app, context('stackName') ?? 'MasterDebt', {
    description: 'master-debt: gets a red default branch fixed by a coding agent.',
  });
  // The CDK leaves the id "Default" out of logical ids, so the outputs keep their plain names.
  new MasterDebt(stack, 'Default', { ...settings, ledgerTable: context('ledgerTable') });
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exit(2);
}
