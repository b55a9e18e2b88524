import { execFileSync } from 'node:child_process';

/** End-to-end tests run the bundle that users run, so it must match the source. */
export default function setup() {
  if (!process.env.MASTER_DEBT_BUILT) execFileSync(process.execPath, ['.build/bundle.mjs'], { stdio: 'inherit' });
  process.env.MASTER_DEBT_BUILT = 'true';
}
