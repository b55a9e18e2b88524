import { expect, it } from 'vitest';
import { projectsOf, settingsSchema } from '../../lib/protocol/settings.ts';
import { parseSettings } from '../../lib/util/settings-file.ts';

const read = (text) => parseSettings(settingsSchema, Buffer.from(text), 'config.json');

it('is off, and asks first, by default', () => {
  expect(read('{}')).toMatchObject({
    enabled: false,
    mode: 'ask',
    confirmCount: 3,
    maxInFlight: 3,
    budget: { perJobUsd: 2, perFileUsd: 10, perDayUsd: 30 },
    timing: { reconcileEvery: 300_000, pruneAfter: 604_800_000 },
  });
});

it('lets a project override single values', () => {
  const settings = { mode: 'auto', budget: { perJobUsd: 1 }, projects: { 'a/b': { budget: { perDayUsd: 0 } } } };
  expect(projectsOf(read(JSON.stringify(settings)))).toMatchObject([
    { name: 'a/b', mode: 'auto', budget: { perJobUsd: 1, perFileUsd: 10, perDayUsd: 0 } },
  ]);
});

it('names the file and every fault', () => {
  const settings = {
    mode: 'yes',
    maxInflight: 1,
    timing: { stallAfter: '1' },
    projects: { 'a/b': { slack: { channel: 'C' } } },
  };
  const faults = [
    'config.json',
    'mode:',
    'maxInflight: unknown key',
    'timing.stallAfter',
    'projects.a/b.slack.approvers',
  ];
  for (const fault of faults) expect(() => read(JSON.stringify(settings))).toThrow(fault);
});

it('reads a file as editors save it', () => {
  expect(read('\ufeff{\r\n  // on\r\n  "enabled": true,\r\n}\r\n').enabled).toBe(true);
});
