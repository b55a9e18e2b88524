import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { closingLines } from '../../lib/fixer/brief.ts';
import { chooseEngine } from '../../lib/fixer/engines/index.ts';
import { repoSettingsSchema } from '../../lib/protocol/repo-settings.ts';
import { sandbox } from '../support/sandbox.ts';

const settings = repoSettingsSchema.parse({ checks: { unit: { run: ['true'] } } });
const choose = (engine, env) => chooseEngine({ engine, fallbackEngine: 'claude-sonnet' }, settings, env);

/** Runs an engine whose program prints `events`. */
function play(name, events, budgetUsd = 2, home = sandbox().dir) {
  const env = { DEEPSEEK_API_KEY: 'd', ANTHROPIC_API_KEY: 'a', CODEX_API_KEY: 'c' };
  const run = async ({ onLine }) => {
    const failed = ['noise', ...events.map((event) => JSON.stringify(event))].reduce(
      (stop, line) => stop ?? onLine(line),
      undefined,
    );
    return { failed, stopped: Boolean(failed), stdout: Buffer.alloc(0), stderr: Buffer.alloc(0) };
  };
  return choose(name, env).run({ hasTools: true, budgetUsd, maxTurns: 2, env, home, run });
}

test('an engine with no key gives way to the fallback, and with neither both keys are named', () => {
  expect(choose('deepseek-flash', { DEEPSEEK_API_KEY: 'd', ANTHROPIC_API_KEY: 'a' }).name).toBe('deepseek-flash');
  expect(choose('deepseek-flash', { DEEPSEEK_API_KEY: '', ANTHROPIC_API_KEY: 'a' }).name).toBe('claude-sonnet');
  expect(() => choose('deepseek-flash', {})).toThrow(/DEEPSEEK_API_KEY.*ANTHROPIC_API_KEY/);
  expect(() => choose('deepseek-flush', { ANTHROPIC_API_KEY: 'a' })).toThrow('"deepseek-flush" is neither built in');
});

describe('Claude Code', () => {
  const usage = { input_tokens: 10_000, output_tokens: 1000 };
  const result = { type: 'result', subtype: 'success', is_error: false, result: 'Done', total_cost_usd: 0.06, usage };

  test("DeepSeek is priced by its tokens, not by the program's figure", async () => {
    expect(await play('deepseek-flash', [result])).toEqual({ answer: 'Done', costUsd: expect.closeTo(0.0042, 6) });
    expect(await play('claude-sonnet', [result])).toEqual({ answer: 'Done', costUsd: 0.06 });
  });

  test.each([
    ['an API error', [{ ...result, is_error: true, result: 'API Error: 402' }], { fault: 'API Error: 402' }],
    [
      'a denied tool',
      [{ ...result, permission_denials: [{ tool_name: 'Edit' }] }],
      { stopped: 'was denied its Edit tool' },
    ],
    ['a missing result', [], { fault: expect.stringContaining('no result') }],
  ])('%s is no success', async (_, events, verdict) => {
    expect(await play('deepseek-flash', events)).toMatchObject(verdict);
  });

  test('it is stopped before an answer that would not fit the budget', async () => {
    const answer = [
      { type: 'message_start', message: { usage: { ...usage, output_tokens: 1 } } },
      { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 1000 } },
    ].map((event) => ({ type: 'stream_event', event }));
    expect(await play('deepseek-flash', Array(9).fill(answer).flat(), 0.01)).toMatchObject({
      stopped: 'used up its budget of $0.01',
      costUsd: expect.closeTo(0.0084, 6),
    });
  });
});

describe('Codex', () => {
  const item = (type, text) => ({ type: 'item.completed', item: { type, text } });
  const usage = { input_tokens: 30_000, cached_input_tokens: 20_000, output_tokens: 1000 };

  test('its input count includes what came from the cache', async () => {
    const events = [item('command_execution'), item('agent_message', 'Done'), { type: 'turn.completed', usage }];
    expect(await play('codex', events)).toEqual({ answer: 'Done', costUsd: expect.closeTo(0.09, 6) });
  });

  test.each([
    [{}, true, 'workspace-write'],
    [{ GITHUB_ACTIONS: 'true' }, true, 'danger-full-access'],
    [{ GITHUB_ACTIONS: 'true' }, false, 'read-only'],
  ])('with %j and tools %s, its sandbox is %s', async (more, hasTools, mode) => {
    const env = { CODEX_API_KEY: 'c', ...more };
    const run = ({ argv }) => Promise.reject(new Error(argv[argv.indexOf('--sandbox') + 1]));
    await expect(choose('codex', env).run({ hasTools, env, home: sandbox().dir, run })).rejects.toThrow(mode);
  });

  test('it is stopped by the running total in its session log', async () => {
    const { dir } = sandbox();
    const info = { total_token_usage: { ...usage, output_tokens: 11_000 }, last_token_usage: usage };
    fs.mkdirSync(`${dir}/sessions/2027`, { recursive: true });
    fs.writeFileSync(
      `${dir}/sessions/2027/run.jsonl`,
      `${JSON.stringify({ payload: { type: 'token_count', info } })}\n{"pay`,
    );
    expect(await play('codex', [item('command_execution')], 0.5, dir)).toMatchObject({
      stopped: 'used up its budget of $0.50',
      costUsd: expect.closeTo(0.48, 6),
    });
  });

  test('a failed, unfinished or endless turn is no success, and its cost is unknown', async () => {
    expect(await play('codex', [{ type: 'turn.failed', error: { message: 'Quota' } }])).toEqual({
      answer: '',
      fault: 'Quota',
    });
    expect((await play('codex', [item('agent_message', 'Done')])).fault).toContain('no result');
    expect(await play('codex', Array(3).fill(item('command_execution')))).toEqual({
      answer: '',
      stopped: 'used up its 2 turns',
    });
  });
});

test("the last closing line counts, and an echo of the brief's placeholder does not", () => {
  const answer = 'CAUSE: first\r\n- **CAUSE:** second\r\nNo FAILURE: here\r\n`HANDBACK: <why>`\r\n';
  expect(closingLines(answer)).toEqual({ cause: 'second' });
});
