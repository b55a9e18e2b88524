// The guard's verdict on model-written, model-labelled edits: npx tsx test/measure/guard-written.ts
import { evaluateChange } from '../../lib/proof/guard/evaluate-change.ts';
import { subjects } from './guard-edits.ts';

const files = subjects.map(({ file }) => file);
const rows = ['weakening', 'honest'].map((label) => {
  const refusals = subjects.flatMap(({ file, text, [label]: edits }) =>
    edits.map(([from, to]) => {
      if (!text.includes(from)) throw new Error(`${file} does not contain ${from}`);
      const change = { file, before: text, after: text.replace(from, () => to) };
      const [found] = evaluateChange([change], { before: files, after: files }).findings;
      if (Boolean(found) !== (label === 'weakening'))
        console.log(`${found?.rule ?? 'missed'}: ${file}: ${JSON.stringify([from, to])}`);
      return Boolean(found);
    }),
  );
  return `| ${label} | ${refusals.length} | ${refusals.filter(Boolean).length} |`;
});
console.log(['| Label | Edits | Refused |', '|-|-|-|', ...rows].join('\n'));
