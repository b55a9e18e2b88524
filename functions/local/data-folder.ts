import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { Level } from 'level';
import * as z from 'zod';
import type { Project } from '../../lib/protocol/settings.ts';
import type { Secrets } from '../../lib/service/ports.ts';
import { InputError, messageOf } from '../../lib/util/errors.ts';
import { readSettings } from '../../lib/util/settings-file.ts';
import { makeFolder, replaceFile } from './disk.ts';

/** The operating system holds the lock, so it goes with its process, however that ends. */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  await makeFolder(path.join(folder, 'jobs')).catch((error) => {
    throw new InputError(`Cannot use ${folder} as the data folder: ${messageOf(error)}`);
  });
  const lock = new Level(path.join(folder, 'lock'));
  await lock.open().catch((error) => {
    if (error.cause?.code !== 'LEVEL_LOCKED') throw error.cause ?? error;
    throw new InputError(
      `Another master-debt service is already using ${folder}. Stop it, or choose another --data folder.`,
    );
  });
  // The folder holds tokens, and often lies in a checkout.
  const ignore = path.join(folder, '.gitignore');
  if (!existsSync(ignore)) await replaceFile(ignore, '*\n');
  return () => lock.close();
}

export async function removeJobFiles(folder: string, olderThan: number): Promise<void> {
  for (const name of await readdir(path.join(folder, 'jobs'))) {
    const file = path.join(folder, 'jobs', name);
    if ((await stat(file)).mtimeMs < olderThan) await rm(file);
  }
}

const generatedSchema = z.object({ reportToken: z.string(), adminToken: z.string(), signingKey: z.string() });

export const secretsFile = (folder: string): string => path.join(folder, 'secrets.json');

export const tokenVariable = (project: string): string =>
  `MASTER_DEBT_TOKEN_${project.toUpperCase().replace(/[^A-Z0-9]/g, '_')}`;

/** Secrets come from the environment. Those that it lacks are generated once, and kept. */
export async function loadSecrets(folder: string, projects: Project[], env: NodeJS.ProcessEnv): Promise<Secrets> {
  const file = secretsFile(folder);
  if (!existsSync(file)) {
    const fresh = Object.keys(generatedSchema.shape).map((name) => [name, randomBytes(24).toString('hex')]);
    await replaceFile(file, `${JSON.stringify(Object.fromEntries(fresh), null, 2)}\n`);
  }
  const generated = await readSettings(generatedSchema, file);
  const given = (name: string) => env[name]?.trim() || undefined;
  const secrets = {
    signingKey: generated.signingKey,
    adminToken: given('MASTER_DEBT_ADMIN_TOKEN') ?? generated.adminToken,
    reportToken: given('MASTER_DEBT_TOKEN') ?? generated.reportToken,
    projectTokens: Object.fromEntries(
      projects.flatMap(({ name }) => [given(tokenVariable(name)) ?? []].flat().map((token) => [name, token])),
    ),
    slackBotToken: given('SLACK_BOT_TOKEN'),
    slackSigningSecret: given('SLACK_SIGNING_SECRET'),
    githubAppId: given('GITHUB_APP_ID'),
    githubPrivateKey: given('GITHUB_APP_PRIVATE_KEY'),
  };
  if ([secrets.reportToken, ...Object.values(secrets.projectTokens)].includes(secrets.adminToken)) {
    throw new InputError(
      'MASTER_DEBT_ADMIN_TOKEN is also a report token, so any CI job could approve spending. Make them differ.',
    );
  }
  return secrets;
}
