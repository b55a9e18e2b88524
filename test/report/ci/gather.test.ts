import { expect, test } from 'vitest';
import { gather } from '../../../lib/report/ci/gather.ts';
import { sandbox } from '../../support/sandbox.ts';
import { failing, suite } from '../read.ts';

test.each(['résultats (1)/*.xml', '*/@(a|b).xml'])('the glob %s', async (pattern) => {
  const { dir } = sandbox().repo({ 'résultats (1)/a.xml': suite(failing('name="adds"')) });
  expect((await gather([`${dir}/${pattern}`], { repository: dir, tracked: [] })).readings).toHaveLength(1);
});
