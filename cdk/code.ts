import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Stage } from 'aws-cdk-lib';
import { Code } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { SETTINGS_FILE } from '../lib/adapters/aws/deployment.ts';
import type { Settings } from '../lib/protocol/settings.ts';

/** Right both from cdk/ and from dist/. */
const BUNDLES = fileURLToPath(new URL('../dist/lambda', import.meta.url));

/** One asset for all the functions: the prebuilt bundles and the settings, which so change together. */
export function packCode(scope: Construct, settings: Settings): Code {
  const folder = path.resolve(Stage.of(scope)?.outdir ?? 'cdk.out', `master-debt-${scope.node.addr}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  cpSync(BUNDLES, folder, { recursive: true });
  writeFileSync(path.join(folder, SETTINGS_FILE), JSON.stringify(settings));
  return Code.fromAsset(folder);
}
