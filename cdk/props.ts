import { Token } from 'aws-cdk-lib';
import * as z from 'zod';
import { type SettingsInput, settingsSchema } from '../lib/protocol/settings.ts';

/** The settings of master-debt.config.json, with the same defaults. */
export interface MasterDebtProps extends SettingsInput {
  /**
   * The name of a table to use as the ledger, such as one restored from a backup.
   * @default a new table
   */
  ledgerTable?: string;
}

export const MINUTE_MS = 60_000;

const timing = settingsSchema.shape.timing.unwrap();
const projects = settingsSchema.shape.projects.unwrap();

const reconcileEvery = timing.shape.reconcileEvery.refine(
  (every) => every % MINUTE_MS === 0 && every <= 24 * 60 * MINUTE_MS,
  'on AWS this must be a whole number of minutes, from "1m" to "24h"',
);

const runner = projects.valueType.shape.runner.refine(
  (runner) => runner?.type !== 'command',
  'a "command" runner needs a machine that stays up, so it works only under `master-debt serve`. On AWS use "github-actions"',
);

/** The settings, less what AWS cannot run. */
export const awsSettingsSchema = settingsSchema
  .extend({
    timing: timing.extend({ reconcileEvery }).prefault({}),
    projects: z.record(projects.keyType, projects.valueType.extend({ runner })).default({}),
  })
  .refine(
    (settings) => !Token.isUnresolved(JSON.stringify(settings)),
    'settings are packed with the code at synth, so they cannot hold CDK tokens such as parameters or imports',
  );
