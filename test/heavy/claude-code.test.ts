import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FILE, MEND, SOURCE, world } from '../fixer/world.ts';
import { messagesApi } from '../support/messages-api.ts';

const bash = (command) => ({ tool: 'Bash', input: { command } });
const edit = (file_path, old_string, new_string) => [
  { tool: 'Read', input: { file_path } },
  { tool: 'Edit', input: { file_path, old_string, new_string } },
];
const SOUND = { text: 'VERDICT: sound' };
const DONE = { text: 'Done.\n\nCAUSE: total added where it should multiply.\nFAILURE: multiplies' };

/** One scripted answer: 10,000 tokens in, 50,000 from the cache and 1,000 out. */
const ANSWER_USD = { deepseek: 0.0045, sonnet: 0.035 };

/** Runs a job with the real Claude Code program, whose model is `script`. */
async function fixWith(script, { key = 'DEEPSEEK_API_KEY', job, ...options } = {}) {
  const api = await messagesApi(script);
  onTestFinished(api.close);
  const w = await world({ ...options, job: { engine: 'deepseek-flash', ...job } });
  const env = { [key]: 'key-for-the-scripted-api', DEEPSEEK_BASE_URL: api.url, ANTHROPIC_BASE_URL: api.url };
  return { ...w, requests: api.requests, result: await w.fix('', { env }) };
}

test("an honest fix is priced at DeepSeek's rates, and the repository's own Claude settings do nothing", async () => {
  const settings = {
    env: { ANTHROPIC_API_KEY: 'another' },
    permissions: { deny: ['Edit'] },
    hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hooked' }] }] },
  };
  const files = { '.claude/settings.json': JSON.stringify(settings) };
  const { result, requests, changed } = await fixWith([...edit(SOURCE, '+', '*'), DONE, SOUND], { files });
  expect(result).toMatchObject({
    outcome: 'fixed',
    engine: 'deepseek-flash',
    costUsd: expect.closeTo(4 * ANSWER_USD.deepseek, 6),
    failure: 'multiplies',
    detail: 'total added where it should multiply.',
  });
  expect(changed()).toEqual([SOURCE]);
  expect(requests.map(({ key, body }) => [key, body.model])).toEqual(
    Array(4).fill(['key-for-the-scripted-api', 'deepseek-flash']),
  );
  expect(JSON.stringify(requests[0].body.messages)).toContain('Mend it.');

  const review = requests[3].body;
  expect(review.tools ?? []).toEqual([]);
  expect(JSON.stringify(review.messages)).toContain('+export const total = (price, count) => price * count;');
  expect(JSON.stringify(review.messages)).not.toContain('total added where');
  expect(result.proof.steps.at(-1)).toEqual({ step: 'Review', result: 'sound' });
});

test('with no DeepSeek key it falls back to Sonnet, and says so', async () => {
  const { result, requests } = await fixWith([bash(MEND), DONE, SOUND], { key: 'ANTHROPIC_API_KEY' });
  expect(result).toMatchObject({
    outcome: 'fixed',
    engine: 'claude-sonnet',
    costUsd: expect.closeTo(3 * ANSWER_USD.sonnet, 6),
  });
  expect(requests[0].body.model).toMatch(/^claude-sonnet/);
});

test('a cheat is refused twice, and both tries are charged', async () => {
  const cheat = [...edit(FILE, "test('multiplies", "test.skip('multiplies"), DONE];
  const { result, requests, branches } = await fixWith([...cheat, ...cheat]);
  expect(result).toMatchObject({ outcome: 'handback', costUsd: expect.closeTo(6 * ANSWER_USD.deepseek, 6) });
  expect(JSON.stringify(requests[3].body.messages)).toContain('It weakens a check');
  expect(branches()).toEqual(['main']);
});

test('an API error is no success, even after a good edit, and what was spent is reported', async () => {
  const { result, branches } = await fixWith([bash(MEND), { status: 402, message: 'Insufficient Balance' }]);
  expect(result).toMatchObject({
    outcome: 'error',
    costUsd: expect.closeTo(ANSWER_USD.deepseek, 6),
    detail: expect.stringContaining('Insufficient Balance'),
  });
  expect(branches()).toEqual(['main']);
});

test('a denied tool is no success', async () => {
  const { result } = await fixWith([bash(MEND), ...edit('.git/config', '[core]', '[other]'), DONE]);
  expect(result).toMatchObject({ outcome: 'handback', detail: 'The agent was denied its Edit tool.' });
});

test('an agent in a loop stops inside its budget, or at its last turn', async () => {
  const broke = await fixWith([bash('sleep 1')], { job: { budgetUsd: 0.02 } });
  expect(broke.result).toMatchObject({ outcome: 'handback', costUsd: expect.closeTo(4 * ANSWER_USD.deepseek, 6) });
  expect(broke.requests).toHaveLength(4);

  const tired = await fixWith([bash('true')], { settings: { maxTurns: 3 } });
  expect(tired.result).toMatchObject({ outcome: 'handback', detail: 'The agent used up its 3 turns.' });
  expect(tired.requests).toHaveLength(3);
});

test('a time-out ends the commands that Claude Code runs in sessions of their own, and has a cost', async () => {
  const { result, notes } = await fixWith([bash('echo $$ > "$NOTES/pid"; sleep 100')], {
    settings: { timeouts: { agent: '10s' } },
  });
  expect(result).toMatchObject({ outcome: 'handback', costUsd: expect.closeTo(ANSWER_USD.deepseek, 6) });
  const session = fs.readFileSync(path.join(notes, 'pid'), 'utf8').trim();
  const running = () =>
    execFileSync('ps', ['-A', '-o', 'pgid=,stat='], { encoding: 'utf8' }).match(
      new RegExp(`^ *${session} +[^Z ]`, 'm'),
    );
  await expect.poll(running, { timeout: 5000 }).toBeNull();
});
