import { expect, it } from 'vitest';
import { copyFile, hugeFailures, outageFile } from '../support/outage.ts';
import { world } from './world.ts';

it('status fetches the files that the first answer has no room for', async () => {
  const { host, call, json, run } = await world({ mode: 'watch' });
  await call('/triage', { v: 1, failures: hugeFailures('model.ts') });
  await copyFile({ name: 'acme/web', service: host.service }, 'model.ts', 45);
  const last = outageFile(9);
  expect((await call('/status')).files.map(({ file }) => file)).not.toContain(last);

  const whole = await json(['status']);
  expect([whole.files.length, whole.omitted]).toEqual([46, undefined]);
  expect((await run(['status', last])).output).toMatch(/feature-9\.test\.ts.*case 0 said/s);
});
