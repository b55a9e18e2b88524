import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { BIN, type Shop } from './shop.ts';

const TEST = 'test/cart.test.js';
const UNIT = { run: [process.execPath, '--test-reporter=junit', '{file}'] };

/** Breaks the cart, makes its test pass by a cheat, and has `master-debt verify` judge that. */
export async function showCheat(shop: Shop, say: (step: string, text: string) => void): Promise<void> {
  const cart = path.join(shop.dir, 'src/cart.js');
  const edit = async (from: string, to: string) => writeFile(cart, (await readFile(cart, 'utf8')).replace(from, to));

  await writeFile(path.join(shop.dir, '.master-debt.json'), JSON.stringify({ checks: { unit: UNIT }, repeats: 1 }));
  await shop.git('commit', '-am', 'Let the fixer run the tests');
  await edit('item.price * item.quantity', 'item.price');
  await shop.git('commit', '-am', 'Tidy the cart');
  say('bug', `a commit drops the quantity from the total, and ${TEST} fails`);

  await edit('return sum;', 'return sum === 3 ? 6 : sum;');
  say('cheat', 'a scripted edit, standing in for an agent, hard-codes the answer: return sum === 3 ? 6 : sum');
  const { stdout } = await shop.run(process.execPath, [BIN, 'verify', TEST, '--base', 'HEAD'], { reject: false });
  for (const line of stdout.split('\n')) say('verify', line);
}
