import * as z from 'zod';
import {
  type Attempt,
  type Call,
  costOf,
  type Engine,
  eventIn,
  outOfTurns,
  overBudget,
  type Tokens,
  withNoResult,
} from './engine.ts';

export interface Provider {
  name: string;
  key: string;
  model: string;
  /** The variable that may hold another address for the API, and the usual address. */
  url: [variable: string, usual: string];
  prices: Tokens;
  /** Claude Code prices any other model as its dearest own, so its figure and its cap are no use there. */
  pricedByProgram: boolean;
}

const count = z.number().nullish();
const usageSchema = z.object({
  input_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
  output_tokens: count,
});
type Usage = z.output<typeof usageSchema>;

const resultSchema = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().optional(),
  errors: z.array(z.string()).default([]),
  total_cost_usd: z.number().default(0),
  usage: usageSchema.default({}),
  permission_denials: z.array(z.object({ tool_name: z.string() })).default([]),
});
type Result = z.output<typeof resultSchema>;

const eventSchema = z.discriminatedUnion('type', [
  resultSchema,
  z.object({
    type: z.literal('stream_event'),
    event: z.discriminatedUnion('type', [
      z.object({ type: z.literal('message_start'), message: z.object({ usage: usageSchema }) }),
      z.object({
        type: z.literal('message_delta'),
        delta: z.object({ stop_reason: z.string().nullish() }),
        usage: usageSchema,
      }),
    ]),
  }),
]);

/** The reports of one answer give running totals, and each may leave some out. */
const tokensOf = (...reports: Usage[]): Tokens => {
  const most = (field: keyof Usage) => Math.max(...reports.map((usage) => usage[field] ?? 0));
  return {
    input: most('input_tokens'),
    cacheRead: most('cache_read_input_tokens'),
    cacheWrite: most('cache_creation_input_tokens'),
    output: most('output_tokens'),
  };
};

function commandFor({ key, model, url: [variable, usual], pricedByProgram }: Provider, call: Call) {
  const inherited = Object.keys(call.env).filter((name) => /^(ANTHROPIC_|CLAUDE)/.test(name));
  const models = ['OPUS', 'SONNET', 'HAIKU'].map((size) => [`ANTHROPIC_DEFAULT_${size}_MODEL`, model]);
  return {
    argv: [
      // The repository's own hooks and settings could run commands or send the key elsewhere.
      ...['claude', '--print', '--bare', '--setting-sources', 'user', '--no-session-persistence'],
      ...['--output-format', 'stream-json', '--verbose', '--include-partial-messages'],
      ...['--permission-mode', 'dontAsk'],
      ...(call.hasTools ? ['--allowedTools', 'Bash,Edit,Read'] : ['--tools', '']),
      ...['--model', model, '--max-turns', String(call.maxTurns)],
      ...(pricedByProgram ? ['--max-budget-usd', String(call.budgetUsd)] : []),
    ],
    env: {
      ...Object.fromEntries(inherited.map((name) => [name, undefined])),
      ...(!pricedByProgram && Object.fromEntries(models)),
      ANTHROPIC_API_KEY: call.env[key],
      ANTHROPIC_BASE_URL: call.env[variable] || usual,
      CLAUDE_CONFIG_DIR: call.home,
      CLAUDE_CODE_TMPDIR: call.home,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      // It would retry even a bad key for minutes.
      CLAUDE_CODE_MAX_RETRIES: '5',
    },
  };
}

/** An API error has the subtype "success", and a denied tool ends in exit code 0. */
function verdictOn(result: Result, call: Call): Pick<Attempt, 'stopped' | 'fault'> {
  if (result.subtype === 'error_max_turns') return { stopped: outOfTurns(call) };
  if (result.subtype === 'error_max_budget_usd') return { stopped: overBudget(call) };
  if (result.is_error || result.subtype !== 'success')
    return { fault: result.result || result.errors.join(' ') || result.subtype };
  const [denied] = result.permission_denials;
  return denied ? { stopped: `was denied its ${denied.tool_name} tool` } : {};
}

export const claudeCode = (provider: Provider): Engine => ({
  name: provider.name,
  program: 'claude',
  key: provider.key,
  async run(call) {
    const price = (...reports: Usage[]) => costOf(tokensOf(...reports), provider.prices);
    let result: Result | undefined;
    let answer: Usage[] = [{}];
    let earlierUsd = 0;

    // Tokens are counted as they stream by, so a run that is cut short has a cost too.
    const onLine = (line: string) => {
      const read = eventIn(line, eventSchema);
      if (read?.type !== 'stream_event') {
        result = read ?? result;
      } else if (read.event.type === 'message_start') {
        earlierUsd += price(...answer);
        answer = [read.event.message.usage];
      } else {
        answer.push(read.event.usage);
        // The next answer will cost about as much as this one, and must fit too.
        const goesOn = read.event.delta.stop_reason !== 'end_turn';
        if (goesOn && earlierUsd + 2 * price(...answer) > call.budgetUsd) return overBudget(call);
      }
      return undefined;
    };
    const ended = await call.run({ ...commandFor(provider, call), onLine });

    const ownFigure = provider.pricedByProgram ? (result?.total_cost_usd ?? 0) : 0;
    const costUsd = Math.max(earlierUsd + price(...answer), price(result?.usage ?? {}), ownFigure);
    if (ended.stopped) return { answer: '', costUsd, stopped: ended.failed };
    if (!result) return { answer: '', costUsd, fault: withNoResult('claude', ended) };
    return { answer: result.result ?? '', costUsd, stopped: ended.failed, ...verdictOn(result, call) };
  },
});
