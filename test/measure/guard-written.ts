// The guard's verdict on model-written, model-labelled edits: npx tsx test/measure/guard-written.ts
import { judge } from '../../lib/guard/judge.ts';
import { first } from './guard-edits/first.ts';
import { second } from './guard-edits/second.ts';

const rows = [];
for (const [batch, subjects] of Object.entries({ first, second })) {
  const files = subjects.map(({ file }) => file);
  for (const label of ['weakening', 'honest']) {
    const refusals = subjects.flatMap(({ file, text, [label]: edits }) =>
      edits.map(([from, to]) => {
        if (!text.includes(from)) throw new Error(`${file} does not contain ${from}`);
        const change = { file, before: text || undefined, after: text.replace(from, () => to) };
        const [found] = judge([change], { before: files, after: files }).findings;
        if (Boolean(found) !== (label === 'weakening'))
          console.log(`${found?.rule ?? 'missed'}: ${file}: ${JSON.stringify([from, to])}`);
        return Boolean(found);
      }),
    );
    rows.push(`| ${batch} | ${label} | ${refusals.length} | ${refusals.filter(Boolean).length} |`);
  }
}
console.log(['| Batch | Label | Edits | Refused |', '|-|-|-|-|', ...rows].join('\n'));
