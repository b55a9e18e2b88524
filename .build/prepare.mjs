// npm runs this after `npm ci`, before it packs, and when it installs from a git URL.
import { execSync } from 'node:child_process';
import { readdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';

/**
 * To build a package from git, npm starts a second npm in the clone, to install the build's tools. Under `--global`
 * that one inherits the flag: it installs no tools, and swaps the first npm's folder for a link to the clone, which is
 * about to be deleted (npm/cli#8440, npm/cli#6984). This undoes the swap and installs the tools. The dependencies are
 * bundled, so the first npm writes nothing into that folder meanwhile.
 */
function mendGlobalInstall() {
  const root = execSync('npm root --global', { encoding: 'utf8' }).trim();
  const folder = path.join(root, 'master-debt');
  const setAside = readdirSync(root).find((name) => name.startsWith('.master-debt-'));
  rmSync(folder);
  if (setAside) renameSync(path.join(root, setAside), folder);
  execSync('npm ci --global=false --location=project --prefix . --include=dev --ignore-scripts', { stdio: 'inherit' });
}

// The first npm runs this script again, and that run builds.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') mendGlobalInstall();
else await import('./bundle.mjs');
