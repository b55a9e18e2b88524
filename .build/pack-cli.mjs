import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { create } from 'tar';
import manifest from '../package.json' with { type: 'json' };

const ONLY_FOR_DEPLOYING = /^dist[\\/](lambda|types|cdk(-app)?\.js|(tracker-assets|harnesses)\.js)$/;

/**
 * Packs the command line that a service hands to CI. It has no dependencies and no scripts, so installing it asks no
 * registry and runs nothing. The same source gives the same bytes, so that a deploy with no change uploads nothing.
 */
export async function packCli(file) {
  const home = await mkdtemp(path.join(tmpdir(), 'master-debt-pack-'));
  const root = path.join(home, 'package');
  for (const entry of ['dist', 'examples/workflows', 'LICENSE'])
    await cp(entry, path.join(root, entry), { recursive: true, filter: (each) => !ONLY_FOR_DEPLOYING.test(each) });
  const { name, version, description, license, type, engines, bin, imports } = manifest;
  const packed = { name, version, description, license, type, engines, bin, imports };
  await writeFile(path.join(root, 'package.json'), JSON.stringify(packed, null, 2));
  create({ file, cwd: home, gzip: { level: 4 }, portable: true, noMtime: true, sync: true }, ['package']);
  await rm(home, { recursive: true });
}
