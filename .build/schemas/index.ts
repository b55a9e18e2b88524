import * as z from 'zod';
import { repoSettingsSchema } from '../../lib/protocol/repo-settings.ts';
import { settingsSchema } from '../../lib/protocol/settings.ts';
import { openApi } from './openapi.ts';

/** Draft 7 is the one that every editor reads. The last two keywords stop VS Code flagging what we accept. */
const forEditors = (title: string, schema: z.ZodType) => ({
  title,
  ...z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }),
  allowComments: true,
  allowTrailingCommas: true,
});

export const SCHEMAS = {
  'service-settings.json': forEditors('master-debt.config.json', settingsSchema),
  'repository-settings.json': forEditors('.master-debt.json', repoSettingsSchema),
  'openapi.json': openApi(),
};
