import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { slackHandler } from '../../functions/handlers/slack.ts';
import { connectSlack } from '../../lib/adapters/slack/index.ts';
import { commit, failure, filesNamed, quickStory as story } from '../support/story.ts';

const A = failure('a.test.ts');
const SECRETS = { slackBotToken: 'xoxb-test', slackSigningSecret: 'signing' };
const buttonsOf = (message) => message.blocks.find((block) => block.type === 'actions')?.elements ?? [];
const wordsOf = (message) => JSON.stringify(message.blocks);

/** A story in ask mode, with a stand-in for Slack's Web API. */
async function withSlack(settings) {
  const slack = { calls: [], error: undefined };
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    const body = raw.startsWith('{') ? JSON.parse(raw) : Object.fromEntries(new URLSearchParams(raw));
    const call = {
      ts: `1.${slack.calls.length}`,
      ...body,
      blocks: JSON.parse(body.blocks ?? '[]'),
      method: request.url.slice(1),
    };
    const error = body.channel === 'CLOSED' ? 'not_in_channel' : slack.error;
    if (!error) slack.calls.push(call);
    response.end(JSON.stringify({ ok: !error, error, channel: 'C1', ts: call.ts, user: 'bot', team: 'Acme' }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/`;
  const { chat, probe } = connectSlack(async () => SECRETS, url);
  const s = story({
    mode: 'ask',
    chat,
    secrets: () => SECRETS,
    project: { slack: { channel: 'C1', approvers: ['U1'] } },
    ...settings,
  });

  async function click(card, action, { user = 'U1', secret = 'signing', age = 0 } = {}) {
    const actions = buttonsOf(card).filter((button) => button.action_id === action);
    const payload = {
      type: 'block_actions',
      user: { id: user, username: 'approver' },
      response_url: `${url}reply`,
      actions,
    };
    const body = `${new URLSearchParams({ payload: JSON.stringify(payload) })}`;
    const time = `${Math.floor(s.service.now() / 1000) - age}`;
    const signature = `v0=${createHmac('sha256', secret).update(`v0:${time}:${body}`).digest('hex')}`;
    const headers = { 'x-slack-request-timestamp': time, 'x-slack-signature': signature };
    const answer = await slackHandler(s.service)({ headers, body: btoa(body), isBase64Encoded: true }, {});
    await s.deliver();
    return answer.statusCode;
  }
  const sent = (method) => slack.calls.filter((call) => call.method === method);
  return { s, slack, probe, click, sent, posts: () => sent('chat.postMessage') };
}

it('posts one card with the failures, the evidence and the most it can cost, and edits it in place', async () => {
  const { s, click, posts, sent } = await withSlack();
  await s.confirm([A, { ...A, name: 'second' }]);
  const [card] = posts();
  expect(card.text).toBe('Fix master-branch debt in a.test.ts (2 failing checks)');
  expect(wordsOf(card)).toMatch(
    /second: a.test.ts is broken.*3 separate runs: run-1, run-2, run-3.*at most \$10.00.*\/tracker\?/,
  );
  await click(card, 'approve');
  await s.finish(1, { outcome: 'fixed', pullRequest: 'https://example.com/pull/1' });
  await s.pass();
  const last = sent('chat.update').at(-1);
  expect([posts().length, last.ts, buttonsOf(last)]).toEqual([1, card.ts, []]);
  expect(wordsOf(last)).toMatch(/Ready to merge.*Approved by approver \(U1\).*example.com\/pull\/1/);
});

it('posts one card for the files that went red together, and one click starts them all', async () => {
  const { s, click, posts } = await withSlack();
  await s.report([]);
  await s.confirm(filesNamed('abcdefghijkl'));
  expect(posts().map(({ text }) => text)).toEqual([
    expect.stringMatching(/test\.ts and 11 more files \(12 failing checks\)$/),
  ]);
  expect(wordsOf(posts()[0])).toMatch(/is broken.*and 2 more/);
  await click(posts()[0], 'approve');
  expect([s.runs.length, (await s.take(1)).files.length]).toEqual([1, 12]);
});

it('counts one failure in the singular, and several files in the plural', async () => {
  const lone = await withSlack();
  await lone.s.confirm(filesNamed('a'));
  expect(lone.posts()[0].text).toMatch(/\(1 failing check\)$/);
  const { s, click, posts } = await withSlack();
  await s.report([]);
  await s.confirm(filesNamed('abc'));
  await click(posts()[0], 'approve');
  await s.finish(1, { outcome: 'handback' });
  expect(posts().at(-1).text).toMatch(/and 2 more files need a person$/);
});

it('asks the question of a doubted fix, and a stale button does not answer the next one', async () => {
  const { s, click, posts } = await withSlack({ mode: 'auto' });
  const doubted = (question) => ({
    outcome: 'fixed',
    culprit: { sha: 'a1b2c3d4', subject: 'Round prices', author: 'Author' },
    proof: { steps: [], doubts: [{ rule: 'old-tests', message: question }], question },
  });
  await s.confirm([A]);
  await s.finish(1, doubted('Did a1b2c3d mean to change that?'));
  const [first] = posts();
  expect(wordsOf(first)).toMatch(/Did a1b2c3d mean to change that\?.*Culprit: a1b2c3d .*Round prices/);
  expect(buttonsOf(first).map(({ text }) => text.text)).toEqual(['Accept', 'Send back']);
  await click(first, 'retry');
  await s.finish(2, doubted('And this?'));
  await click(first, 'accept');
  expect(await s.status(A.file)).toBe('needs-decision');
  await click(posts()[1], 'accept');
  expect([await s.status(A.file), posts().length]).toEqual(['ready', 2]);
});

it('posts a new card when dismissed debt is offered again', async () => {
  const { s, click, posts } = await withSlack();
  await s.confirm([A]);
  await click(posts()[0], 'dismiss');
  await s.pass('25h');
  expect(posts().map((post) => buttonsOf(post).length)).toEqual([3, 3]);
});

it('says once that fixers cannot start', async () => {
  const { s, posts } = await withSlack({ mode: 'auto' });
  Object.assign(s, { startFails: true, expectedErrors: /Fixers cannot start/ });
  await s.confirm(filesNamed('abcd'));
  for (let pass = 0; pass < 4; pass++) await s.pass();
  expect(posts().map(wordsOf)).toEqual([expect.stringMatching(/stopped starting fixers.*No runner is free/)]);
});

it('refuses a wrong or old signature, and tells a bystander privately', async () => {
  const { s, click, posts, sent } = await withSlack();
  await s.confirm([A]);
  const codes = [];
  for (const how of [{ secret: 'other' }, { age: 301 }, { age: -302 }, { user: 'U2' }])
    codes.push(await click(posts()[0], 'approve', how));
  expect([codes, s.runs.length]).toEqual([[401, 401, 401, 200], 0]);
  expect(sent('reply')).toMatchObject([{ response_type: 'ephemeral', replace_original: false }]);
});

it('withdraws the card of debt that changed, and its buttons do nothing to the next one', async () => {
  const { s, click, posts, sent } = await withSlack();
  await s.confirm([A]);
  await s.confirm([{ ...A, name: 'other' }]);
  await click(posts()[0], 'approve');
  expect([posts().length, s.runs.length]).toEqual([2, 0]);
  expect(wordsOf(sent('chat.update').at(-1))).toMatch(/Withdrawn/);
});

it('posts later what it could not post while Slack was down', async () => {
  const { s, slack, posts } = await withSlack();
  slack.error = 'service_unavailable';
  s.expectedErrors = /service_unavailable/;
  await s.confirm([A]);
  slack.error = undefined;
  await s.pass();
  await s.pass();
  expect(posts()).toHaveLength(1);
});

it('puts the buttons back after an edit that took effect and reported failure', async () => {
  const { s, slack, sent } = await withSlack();
  await s.confirm([A]);
  slack.error = 'fatal_error';
  s.expectedErrors = /fatal_error/;
  await s.report([], { run: 'matrix' });
  slack.error = undefined;
  await s.report([A], { run: 'matrix' });
  expect(buttonsOf(sent('chat.update').at(-1))).toHaveLength(3);
});

it.each(['ask', 'auto'])('says once, in %s mode, what to do about a file that needs a person', async (mode) => {
  const { s, posts } = await withSlack({ mode });
  await s.confirm([A]);
  await s.act('approve', A.file);
  await s.finish(1, { outcome: 'unchanged' });
  await s.pass();
  expect(posts()).toHaveLength(mode === 'ask' ? 2 : 1);
  expect(wordsOf(posts().at(-1))).toMatch(/Stop rule.*Round 1: unchanged.*master-debt retry a.test.ts/);
});

it("keeps report text from mentioning anyone, and within Slack's limits", async () => {
  const { s, posts } = await withSlack();
  const hostile = { kind: 'test', file: '<!here>.ts', message: `<@U9> ${'&'.repeat(5000)}` };
  await s.confirm(Array.from({ length: 30 }, (_, index) => ({ ...hostile, name: `<!channel> ${index}` })));
  const [card] = posts();
  expect(card.text + wordsOf(card)).not.toMatch(/<[!@]/);
  expect(Math.max(...card.blocks.map((block) => block.text?.text.length ?? 0))).toBeLessThanOrEqual(3000);
});

it('tells the doctor whether the token works', async () => {
  const { s, slack, probe } = await withSlack();
  expect(await probe(s.service.projects[0])).toMatchObject([{ ok: true }]);
  slack.error = 'invalid_auth';
  expect(await probe(s.service.projects[0])).toMatchObject([{ ok: false, detail: 'invalid_auth' }]);
});

describe('an owner from CODEOWNERS', () => {
  const owners = {
    '@acme/Shop': { channel: 'SHOP', approvers: ['U-SHOP'] },
    '@acme/docs': { channel: 'CLOSED', approvers: ['U-DOCS'] },
  };
  const owned = (file, owner, more) => failure(file, { owners: [owner], ...more });

  it('gets the cards for its files, and may approve those alone', async () => {
    const { s, click, posts } = await withSlack({ owners });
    await s.confirm([owned('a.test.ts', '@acme/shop')]);
    const [card] = posts();
    expect([card.channel, wordsOf(card)]).toEqual(['SHOP', expect.stringContaining('Owned by @acme/shop')]);
    // A branch cannot make itself a new approver.
    await s.report([owned('a.test.ts', '@acme/docs')], { branch: 'takeover' });
    await click(card, 'approve', { user: 'U-DOCS' });
    expect(s.runs).toHaveLength(0);
    await click(card, 'approve', { user: 'U-SHOP' });
    expect(s.runs).toHaveLength(1);
  });

  it('leaves a task that it shares with others to the project', async () => {
    const { s, click, posts } = await withSlack({ owners });
    await s.report([], { commit: commit(1) });
    await s.confirm([owned('a.test.ts', '@acme/shop'), owned('b.test.ts', '@acme/docs')], { commit: commit(2) });
    expect(posts()).toMatchObject([{ channel: 'C1' }]);
    await click(posts()[0], 'approve', { user: 'U-SHOP' });
    expect(s.runs).toHaveLength(0);
  });

  it("has its card sent to the project's channel where its own is closed to the app", async () => {
    const { s, posts } = await withSlack({ owners });
    await s.confirm([owned('a.test.ts', '@acme/docs')]);
    expect(posts()).toMatchObject([{ channel: 'C1' }]);
  });
});
