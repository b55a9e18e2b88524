import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, it } from 'vitest';
import { fileKey } from '../../lib/core/debt/debt.ts';
import { overviewSchema } from '../../lib/protocol/answers.ts';
import { overview } from '../../lib/service/view/overview.ts';
import { EXPORT_BYTES_KEPT } from '../../lib/service/view/stored-tracker.ts';
import { renderTracker } from '../../lib/tracker/index.ts';
import { copyFile, hugeFailures, outageFile } from '../support/outage.ts';
import { failure, quickStory } from '../support/story.ts';

const LAMBDA_LIMIT = 6 * 2 ** 20;

/** Asks as a caller would, and checks the answer as Lambda does. */
async function get(s, route, options) {
  const { json, code, ...answer } = await s.call(route, options);
  expect([code, Buffer.byteLength(JSON.stringify(answer)) < LAMBDA_LIMIT]).toEqual([200, true]);
  return json ?? answer.body;
}

async function allPages(s, route) {
  const pages = [await get(s, route)];
  while (pages.at(-1).next) pages.push(await get(s, route, { query: { after: pages.at(-1).next } }));
  return pages;
}

const queryIn = (address) => Object.fromEntries(new URL(address, 'http://127.0.0.1').searchParams);

describe('files with huge messages', () => {
  const s = quickStory({ mode: 'ask', maxOpenCards: 1 });
  let paths;
  beforeAll(async () => {
    await s.confirm([failure('z-offered.ts')], { check: 'lint' });
    await s.confirm(hugeFailures('model.ts'));
    paths = ['z-offered.ts', 'model.ts', ...(await copyFile(s, 'model.ts', 130))].sort();
  });

  it('leave /status the most urgent, and a count of the rest', async () => {
    const { files, omitted, days } = overviewSchema.parse(await get(s, '/status'));
    expect(files.at(-1)).toMatchObject({ file: 'z-offered.ts', status: 'awaiting-approval' });
    expect([files.length + omitted.files, days.at(-1).openFiles]).toEqual([132, 132]);
    expect(omitted.groups).toEqual([{ subject: 'file', status: 'queued', count: omitted.files }]);
  });

  it('are each on one page of /files', async () => {
    const files = (await allPages(s, '/files')).flatMap((page) => page.files);
    expect(files.map(({ file }) => file).sort()).toEqual(paths);
    expect(files.find(({ file }) => file === outageFile(129)).reason).toMatch(/maxOpenCards/);
  });

  it("are all reached from a signed link, by each page's link to the next", async () => {
    const seen = new Set();
    let query = queryIn((await s.ok('/tracker-link', { body: {} })).url);
    for (let page = 1; query; page++) {
      const html = await get(s, '/tracker', { token: null, query });
      expect(html).toContain('Queued <span class="count">131</span>');
      for (const [, file] of html.matchAll(/class="path" title="([^"]+)"/g)) seen.add(file);
      const next = /rel="next" href="([^"]+)"/.exec(html)?.[1];
      expect(Boolean(next)).toBe(page === 1);
      query = next && queryIn(next.replaceAll('&amp;', '&'));
    }
    expect([...seen].sort()).toEqual(paths);
  });

  it('can be searched, and the totals stay those of the project', async () => {
    const view = await get(s, '/tracker.json', { query: { text: 'FEATURE-99. said' } });
    expect(view.sections.flatMap(({ rows }) => rows.flatMap((row) => row.files))).toEqual([outageFile(99)]);
    expect(view).toMatchObject({ openFiles: 132, headline: '1 file needs a person' });
  });

  it('are all in the export, also where they are more than a sweep keeps', async () => {
    const all = ['z-offered.ts', 'model.ts', ...(await copyFile(s, 'model.ts', 200))].sort();
    let json;
    s.service.trackers.save = async (_, pieces) => {
      json = await text(pieces);
    };
    await s.pass();
    expect(json.length).toBeGreaterThan(EXPORT_BYTES_KEPT);
    const claims = JSON.parse(json);
    expect(claims).toMatchObject({ v: 2, project: s.name, tasks: [{ state: { kind: 'offered' } }] });
    expect(claims.debts.map(({ path }) => path).sort()).toEqual(all);
  });
});

it('a tracker has the same totals however little of the project it lists', async () => {
  const s = quickStory({ maxInFlight: 5 });
  const files = ['ready.ts', 'stopped.ts', 'fixing.ts', 'muted.ts', '(check)/build'];
  for (const file of files) await s.confirm([failure(file)], { check: file });
  await s.finish(1, { outcome: 'fixed', headAfter: 'abcd' });
  await s.finish(2, { outcome: 'handback' });
  await s.act('mute', 'muted.ts');
  await s.act('land', undefined, { branch: 'topic' });
  await s.report([failure('seen.ts')], { passedOnRetry: [failure('flaky.ts')] });
  const totals = async (keepBytes) => {
    const listed = await overview(s.service, s.service.projects[0], { keepBytes });
    const { headline, openFiles, projects, sections, flaky } = JSON.parse(renderTracker(listed, 'json'));
    return {
      headline,
      openFiles,
      projects,
      flaky: flaky.total,
      sections: sections.map(({ id, total }) => [id, total]),
    };
  };
  const whole = await totals();
  expect(whole).toMatchObject({ headline: '1 file needs a person, and 1 fix waits to be merged', flaky: 1 });
  for (const keepBytes of [0, 3000, 6000]) expect(await totals(keepBytes)).toEqual(whole);
  expect(await s.overview()).not.toHaveProperty('omitted');
  expect((await allPages(s, '/pulls')).flatMap(({ pulls }) => pulls)).toEqual((await s.overview()).pulls);
  expect((await get(s, '/files')).flaky).toEqual((await s.overview()).flaky);
});

describe('a page of 400 projects', () => {
  const others = Object.fromEntries(Array.from({ length: 399 }, (_, index) => [`acme/p${index}`, {}]));

  it('links to the page of one that it has no room for, which a link to another does not open', async () => {
    const s = quickStory({ mode: 'watch', others });
    await s.report([failure('model.ts')], { headers: { 'x-master-debt-project': s.name } });
    await copyFile(s, 'model.ts', 60, 'acme/p7');
    const { openFiles, paging } = await get(s, '/tracker.json');
    expect([openFiles, paging.projects.map(({ label }) => label)]).toEqual([61, ['acme/p7']]);
    const only = queryIn(paging.projects[0].url);
    expect((await get(s, '/tracker.json', { query: only })).sections[0].rows).toHaveLength(60);

    const { url } = await s.ok('/tracker-link', { body: {}, query: { project: s.name } });
    expect((await s.call('/tracker', { token: null, query: { ...queryIn(url), ...only } })).code).toBe(404);
  });

  it('says which there was no time to read', async () => {
    const s = quickStory({ mode: 'watch', others });
    let clock = s.service.now();
    s.service.now = () => (clock += 20);
    const { projects, paging, notices } = await get(s, '/tracker.json');
    expect(projects.length + paging.projects.length).toBe(400);
    expect(notices[0].text).toContain(`leave out ${paging.projects.length} projects`);
  });
});

it('a file far back in the queue is approved with others of its cause', async () => {
  const s = quickStory({ mode: 'ask', maxOpenCards: 0, maxInFlight: 0 });
  await s.report([]);
  await s.confirm([failure('model.ts')]);
  await copyFile(s, 'model.ts', 600);
  const last = outageFile(99);
  const { value } = await s.service.ledger.debts(s.name).get(fileKey(last));
  expect(value.status).toBe('queued');
  const { json } = await s.act('approve', last);
  expect([json.files.length, json.files.includes(last)]).toEqual([200, true]);
  expect((await get(s, '/files', { query: { file: last } })).files).toHaveLength(200);
});
