import { JAVASCRIPT } from '#harnesses';
import { type Harness, LIMITS } from './harness.ts';

export const javascript: Harness = {
  files: /\.[cm]?[jt]sx?$/,
  prelude: (plan, log) =>
    `// @ts-nocheck\nconst _replay = (${JAVASCRIPT.replace('export ', '')})(${plan}, ${log}, ${LIMITS});\n`,
  wraps: (body) => body,
  test: (site, body) => `{ return _replay.test(${site}, async () => ${body}); }`,
  call: (site, callee, args) => `_replay.call(${site}, [${args}], (_given) => ${callee}(..._given))`,
  repeated: (site, statement) => `for (let _n = _replay.call(${site}, [1], ([n]) => n); _n-- > 0; ) ${statement}`,
};
