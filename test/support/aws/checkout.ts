import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../sandbox.ts';
import { awsEnv } from './moto.ts';

const LEFT_OUT = new Set(['.git', '.tools', 'node_modules', 'dist', 'cdk.out', 'test']);

/** A copy of the project that was never built, where `cdk` can rebuild dist/ without disturbing other tests. */
export function checkout(endpoint) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'master-debt-cdk-')));
  const dir = path.join(home, 'checkout');
  fs.cpSync(ROOT, dir, { recursive: true, filter: (file) => !LEFT_OUT.has(path.relative(ROOT, file)) });
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(dir, 'node_modules'));
  const env = {
    // moto finds the bucket in a template's URL only where the host has this name.
    ...awsEnv(endpoint.replace('127.0.0.1', 'localhost')),
    PATH: [path.dirname(process.execPath), process.env.PATH].join(path.delimiter),
    HOME: home,
    TMPDIR: home,
    NO_COLOR: '1',
    CDK_S3_FORCE_PATH_STYLE: 'true',
    CDK_DISABLE_CLI_TELEMETRY: 'true',
    CDK_DISABLE_VERSION_CHECK: 'true',
  };
  return {
    dir,
    configure: (settings) => fs.writeFileSync(path.join(dir, 'master-debt.config.json'), JSON.stringify(settings)),
    cdk: (...args) =>
      execa(path.join(ROOT, 'node_modules/.bin/cdk'), [...args, '--no-notices'], { cwd: dir, env, extendEnv: false }),
    remove: () => fs.rmSync(home, { recursive: true, force: true }),
  };
}
