import { execFileSync } from 'node:child_process';

const setting = (name) => execFileSync('npm', ['config', 'get', name], { encoding: 'utf8' }).trim();

/** Lets npm in a sandbox use this machine's registry and cache, which `npm ci` has filled. */
export const npmEnv = () => ({
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(https?_proxy|no_proxy|NODE_EXTRA_CA_CERTS)$/i.test(name)),
  ),
  ...Object.fromEntries(['registry', 'cache', 'userconfig'].map((name) => [`npm_config_${name}`, setting(name)])),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
});
