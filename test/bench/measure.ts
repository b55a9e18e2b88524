export const word = (index) => index.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
export const failing = (count, folder) =>
  Array.from({ length: count }, (_, index) => ({
    kind: 'test',
    file: `packages/${folder}/test/${word(index)}.test.ts`,
    name: `${word(index)} › handles its input`,
    message: `Error: the ${word(index)} service answered 503\n    at load (src/${word(index)}.ts:12:5)`,
  }));
export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
export const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
