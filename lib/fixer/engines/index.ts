import { REPO_SETTINGS_FILE, type RepoSettings } from '../../protocol/repo-settings.ts';
import { InputError } from '../../util/errors.ts';
import { fillIn } from '../../util/shell.ts';
import { tailOf } from '../workspace/command.ts';
import { apiKeysOf } from '../workspace/environment.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import type { Engine } from './engine.ts';

const BUILT_IN: Engine[] = [
  claudeCode({
    name: 'deepseek-flash',
    key: 'DEEPSEEK_API_KEY',
    model: 'deepseek-flash',
    url: ['DEEPSEEK_BASE_URL', 'https://api.deepseek.com/anthropic'],
    // Peak prices, so that the budget holds at any hour.
    prices: { input: 0.3, cacheRead: 0.006, cacheWrite: 0.3, output: 1.2 },
    pricedByProgram: false,
  }),
  claudeCode({
    name: 'claude-sonnet',
    key: 'ANTHROPIC_API_KEY',
    model: 'sonnet',
    url: ['ANTHROPIC_BASE_URL', 'https://api.anthropic.com'],
    prices: { input: 2, cacheRead: 0.1, cacheWrite: 2.5, output: 10 },
    pricedByProgram: true,
  }),
  codex,
];

const ownEngine = (name: string, argv: string[]): Engine => ({
  name,
  program: argv[0] ?? '',
  async run(call) {
    // Its cost is never known, so each of the two tries is given half the budget, rounded down to a cent.
    const budget = (Math.floor(call.budgetUsd * 50) / 100).toFixed(2);
    const { failed, stdout, stderr } = await call.run({ argv: fillIn(argv, { budget }), env: apiKeysOf(call.env) });
    return { answer: tailOf(stdout), stopped: failed && `${failed}. ${tailOf(stderr)}`.replace(/\. $/, '') };
  },
});

export const isBuiltIn = (name: string, settings: RepoSettings): boolean =>
  !Object.hasOwn(settings.engines, name) && BUILT_IN.some((engine) => engine.name === name);

/** The job's engine, or its fallback where the key is missing. */
export function chooseEngine(
  job: { engine: string; fallbackEngine?: string },
  settings: RepoSettings,
  env: NodeJS.ProcessEnv,
): Engine {
  const engines = [...Object.entries(settings.engines).map(([name, { argv }]) => ownEngine(name, argv)), ...BUILT_IN];
  const missing: string[] = [];
  for (const name of new Set([job.engine, job.fallbackEngine ?? job.engine])) {
    const engine = engines.find((known) => known.name === name);
    if (!engine) {
      missing.push(`"${name}" is neither built in nor among the engines of ${REPO_SETTINGS_FILE}`);
      // A misspelt name is no reason to spend on another engine.
      break;
    }
    if (!engine.key || env[engine.key]?.trim()) return engine;
    missing.push(`${name} needs ${engine.key}, which the runner does not have`);
  }
  throw new InputError(`No engine can run: ${missing.join('; ')}.`);
}
