import { PYTHON } from '#harnesses';
import { type Harness, LIMITS } from './harness.ts';

export const python: Harness = {
  files: /\.py$/,
  prelude: (plan, log) => `${PYTHON}\n\n_replay = _make_replay(${plan}, ${log}, ${LIMITS})\n`,
  wraps: ({ parent }) => parent,
  test: (site, definition, lineBreak) => `@_replay.test(${site})${lineBreak}${definition}`,
  call: (site, callee, args) => `_replay.call(${site}, ${callee})(${args})`,
  repeated: (site, statement) => `for _n in range(_replay.call(${site}, int)(1)): ${statement}`,
};
