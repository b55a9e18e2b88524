import { expect, test } from 'vitest';
import { BROKEN, MEND, MENDED, put, SOURCE } from '../fixer/world.ts';
import { journey } from './journey.ts';

test('a fix that conflicts is merged with its base, lands, and leaves no branch', async () => {
  const noted = (source) => source.replace('\n', ' // in cents\n');
  const { hub, buildMain, reaches, push, branches, onOrigin, eventually } = await journey({
    agents: [MEND, put(SOURCE, noted(MENDED))],
  });
  await buildMain();
  const { branch, pullRequest } = await reaches('ready', 'fixed');
  expect(pullRequest).toBe(`${hub.apiUrl}/acme/web/pull/1`);

  const base = push('main', { [SOURCE]: noted(BROKEN) });
  const { rounds } = await reaches('ready', 'fixed', 'merged');
  expect(rounds[1].failure).toBe(`merge conflict with ${base}`);
  expect(onOrigin('rev-parse', `${branch}^@`).split('\n')).toEqual([rounds[0].headAfter, base]);

  hub.merge(1);
  await buildMain();
  await reaches('resolved', 'fixed', 'merged');
  await eventually(() => expect(branches()).toEqual(['main']));
  expect(hub.pulls).toMatchObject([{ state: 'merged', comments: [], timeline: [] }]);
  expect(onOrigin('show', `main:${SOURCE}`)).toBe(noted(MENDED).trim());
});
