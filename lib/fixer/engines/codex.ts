import { readdirSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { costOf, type Engine, eventIn, outOfTurns, overBudget, withNoResult } from './engine.ts';

const MODEL = 'gpt-5.5';
const PRICES = { input: 5, cacheRead: 0.5, cacheWrite: 0, output: 30 };

/** Reads a count of tokens as its cost. The input includes what came from the cache. */
const usd = z
  .object({ input_tokens: z.number(), cached_input_tokens: z.number(), output_tokens: z.number() })
  .transform(({ input_tokens: all, cached_input_tokens: cacheRead, output_tokens: output }) =>
    costOf({ input: all - cacheRead, cacheRead, cacheWrite: 0, output }, PRICES),
  );

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('item.completed'), item: z.object({ type: z.string(), text: z.string().optional() }) }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({ type: z.literal('turn.completed'), usage: usd }),
]);

const tallySchema = z
  .object({ payload: z.object({ info: z.object({ total_token_usage: usd, last_token_usage: usd }) }) })
  .transform(({ payload: { info } }) => ({ totalUsd: info.total_token_usage, lastUsd: info.last_token_usage }));

/** Codex has no limit on money and prints its tokens only at the end, but its session log keeps a running total. */
function tallyIn(home: string): z.output<typeof tallySchema> | undefined {
  const log = readdirSync(home, { recursive: true, encoding: 'utf8' }).find((file) =>
    /^sessions\/.*\.jsonl$/.test(file),
  );
  const lines = log ? readFileSync(path.join(home, log), 'utf8').split('\n') : [];
  return lines.flatMap((line) => (line.includes('"token_count"') && eventIn(line, tallySchema)) || []).at(-1);
}

const configFor = (url: string, hasTools: boolean): string => `approval_policy = "never"
web_search = "disabled"
analytics.enabled = false
features = { plugins = false, apps = false${hasTools ? '' : ', shell_tool = false'} }
model_provider = "api"
model_providers.api = { name = "OpenAI", base_url = ${JSON.stringify(url)}, env_key = "CODEX_API_KEY" }
`;

export const codex: Engine = {
  name: 'codex',
  program: 'codex',
  key: 'CODEX_API_KEY',
  async run(call) {
    let answer = '';
    let steps = 0;
    let finalUsd: number | undefined;
    let fault: string | undefined;

    const onLine = (line: string) => {
      const event = eventIn(line, eventSchema);
      if (event?.type === 'turn.failed') fault = event.error.message;
      if (event?.type === 'turn.completed') finalUsd = event.usage;
      if (event?.type !== 'item.completed') return undefined;
      if (event.item.type === 'agent_message') answer = event.item.text ?? '';
      if (!['command_execution', 'file_change'].includes(event.item.type)) return undefined;
      // The log is one answer behind, and the next answer must fit too.
      const tally = tallyIn(call.home);
      if (tally && tally.totalUsd + 2 * tally.lastUsd > call.budgetUsd) return overBudget(call);
      return ++steps > call.maxTurns ? outOfTurns(call) : undefined;
    };
    await writeFile(
      path.join(call.home, 'config.toml'),
      configFor(call.env.OPENAI_BASE_URL || 'https://api.openai.com/v1', call.hasTools),
    );
    // On a hosted runner Codex's sandbox cannot start, and then no command runs. The job's machine is the sandbox there.
    const sandbox = call.env.GITHUB_ACTIONS === 'true' ? 'danger-full-access' : 'workspace-write';
    const access = call.hasTools ? [sandbox] : ['read-only', '--skip-git-repo-check'];
    const ended = await call.run({
      argv: ['codex', 'exec', '--json', '--ignore-rules', '--sandbox', ...access, '--model', MODEL, '-'],
      env: { CODEX_API_KEY: call.env.CODEX_API_KEY, CODEX_HOME: call.home },
      onLine,
    });

    if (finalUsd !== undefined) return { answer, costUsd: finalUsd, fault, stopped: ended.failed };
    const tally = tallyIn(call.home);
    const costUsd = tally && tally.totalUsd + tally.lastUsd;
    if (ended.stopped) return { answer, costUsd, stopped: ended.failed };
    return { answer, costUsd, fault: fault ?? withNoResult('codex', ended) };
  },
};
