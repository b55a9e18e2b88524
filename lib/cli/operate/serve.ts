import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { consoleLog } from '../../../functions/local/console-log.ts';
import { secretsFile } from '../../../functions/local/data-folder.ts';
import { type Host, startHost } from '../../../functions/local/index.ts';
import { type Project, projectsOf, settingsSchema } from '../../protocol/settings.ts';
import { InputError } from '../../util/errors.ts';
import { readSettings } from '../../util/settings-file.ts';
import { shellWord } from '../../util/shell.ts';
import { checkCheckout } from './doctor-local.ts';

/** The first signal shuts down cleanly. A second one finds no listener, and ends the process at once. */
export async function untilStopped(host: Host): Promise<void> {
  const listeners = new AbortController();
  await Promise.race(['SIGINT', 'SIGTERM'].map((name) => once(process, name, { signal: listeners.signal })));
  listeners.abort();
  await host.close();
}

const EXAMPLE =
  '{ "enabled": true, "projects": { "acme/web": { "runner": { "type": "command", "argv": ["master-debt", "fix"], "cwd": "/srv/web" } } } }';

/** Warns of keys and programs that fixers will lack, as they inherit this environment. Only `master-debt fix` needs them. */
async function warnOfFaults(config: string, project: Project): Promise<void> {
  if (project.runner?.type !== 'command' || project.runner.argv.at(-1) !== 'fix') return;
  for (const { ok, detail, remedy } of await checkCheckout(config, project))
    if (!ok) consoleLog.warn(`${project.name}: ${detail} ${remedy}`);
}

export async function serve({ config, data, port }: { config: string; data: string; port: number }): Promise<void> {
  if (!existsSync(config))
    throw new InputError(
      `There is no ${config}. Name the settings with --config, or write them, such as:\n  ${EXAMPLE}`,
    );
  const settings = await readSettings(settingsSchema, config);
  for (const { runner } of Object.values(settings.projects)) {
    if (runner?.type === 'command' && runner.cwd) runner.cwd = path.resolve(path.dirname(config), runner.cwd);
  }
  // A log on a full disk, or a reader of it that has gone, must not stop the service.
  for (const output of [process.stdout, process.stderr]) output.on('error', () => {});
  const { env } = process;
  const folder = path.resolve(data);
  const host = await startHost({ settings, folder, port, env, log: consoleLog });
  const stopped = untilStopped(host);

  console.log(`master-debt is listening on ${host.url}`);
  if (!settings.enabled) console.log(`It accepts nothing until ${config} says "enabled": true.`);
  // The commands read the tokens from their file, so that none lands in a terminal or a log.
  const read = (key: string) => `$(node -p 'require(process.argv[1]).${key}' ${shellWord(secretsFile(folder))})`;
  console.log(`To use it from another terminal:\n  export MASTER_DEBT_URL=${host.url}`);
  if (!env.MASTER_DEBT_TOKEN) console.log(`  export MASTER_DEBT_TOKEN=${read('reportToken')}`);
  if (!env.MASTER_DEBT_ADMIN_TOKEN) console.log(`  export MASTER_DEBT_ADMIN_TOKEN=${read('adminToken')}`);
  console.log(`Each fixer's log is in ${path.join(folder, 'jobs')}`);
  for (const project of projectsOf(settings)) await warnOfFaults(config, project);
  await stopped;
}
