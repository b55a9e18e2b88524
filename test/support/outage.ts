import { fileKey } from '../../lib/core/debt/debt.ts';
import { chunksOf } from '../../lib/util/lists.ts';

export const outageFile = (index) => `packages/p${index % 100}/src/feature-${index}.test.ts`;

/** Gives a story's project `count` more files like `model`, far sooner than reports would. */
export async function copyFile(s, model, count, project = s.name) {
  const { value } = await s.service.ledger.debts(s.name).get(fileKey(model));
  const paths = Array.from({ length: count }, (_, index) => outageFile(index));
  const rows = s.service.ledger.debts(project);
  for (const chunk of chunksOf(paths, 1000))
    await Promise.all(chunk.map((path) => rows.update({ key: fileKey(path) }, () => ({ ...value, path }))));
  return paths;
}

/** Failures that fill a file's row with what JSON and HTML have to escape. */
export const hugeFailures = (file) =>
  Array.from({ length: 80 }, (_, index) => ({
    kind: 'test',
    file,
    name: `case ${index} ${'"'.repeat(290)}`,
    message: `case ${index} said ${'"\\&'.repeat(600)}`,
  }));
