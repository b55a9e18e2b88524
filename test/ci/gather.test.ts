import { expect, test } from 'vitest';
import { gather } from '../../lib/ci/gather.ts';
import { failing, suite } from '../reports/read.ts';
import { sandbox } from '../support/sandbox.ts';

test.each(['résultats (1)/*.xml', '*/@(a|b).xml'])('the glob %s', async (pattern) => {
  const { dir } = sandbox().repo({ 'résultats (1)/a.xml': suite(failing('name="adds"')) });
  expect(await gather([`${dir}/${pattern}`], { repository: dir, tracked: [] })).toHaveLength(1);
});
