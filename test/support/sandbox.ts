import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = path.join(ROOT, 'dist/master-debt.js');

/** Spares the tests' own calls to git the sample hooks, and a second process after each commit or fetch. */
const LEAN_GIT = {
  GIT_TEMPLATE_DIR: '',
  GIT_DEFAULT_REF_FORMAT: 'files',
  GIT_CONFIG_COUNT: '1',
  GIT_CONFIG_KEY_0: 'maintenance.auto',
  GIT_CONFIG_VALUE_0: 'false',
};

/** A scratch folder and a bare environment for one test: no keys, no CI variables, none of the developer's git settings. */
export function sandbox() {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'master-debt-test-')));
  onTestFinished(() => fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));
  const env = {
    PATH: [path.dirname(process.execPath), process.env.PATH].join(path.delimiter),
    HOME: dir,
    TMPDIR: dir,
    NO_COLOR: '1',
    AWS_EC2_METADATA_DISABLED: 'true',
    GIT_AUTHOR_NAME: 'Test',
    GIT_AUTHOR_EMAIL: 'test@example.com',
    GIT_COMMITTER_NAME: 'Test',
    GIT_COMMITTER_EMAIL: 'test@example.com',
  };

  /** Runs the built command line. Never throws: read `exitCode`, `stdout` and `stderr`. */
  const cli = (args, options = {}) =>
    execa(process.execPath, [BIN, ...args], {
      cwd: dir,
      input: '',
      reject: false,
      extendEnv: false,
      ...options,
      env: { ...env, ...options.env },
    });

  /** A git repository with `files` committed on main. In `write`, null deletes a file. */
  const repo = (files = {}) => {
    const root = fs.mkdtempSync(path.join(dir, 'repo-'));
    const git = (...args) =>
      execFileSync('git', args, { cwd: root, env: { ...env, ...LEAN_GIT }, encoding: 'utf8', stdio: 'pipe' }).trim();
    const write = (changes) => {
      for (const [name, content] of Object.entries(changes)) {
        const file = path.join(root, name);
        fs.mkdirSync(path.dirname(file), { recursive: true });
        if (content === null) fs.rmSync(file);
        else fs.writeFileSync(file, content);
      }
    };
    const commit = (changes, message = 'Change') => {
      write(changes);
      git('add', '-A');
      git('commit', '--allow-empty', '-m', message);
      return git('rev-parse', 'HEAD');
    };
    /** Gives the repository a bare `origin`, and returns its path. */
    const addOrigin = () => {
      const origin = `${root}-origin.git`;
      git('clone', '--bare', '.', origin);
      fs.mkdirSync(path.join(origin, 'hooks'));
      fs.writeFileSync(path.join(origin, 'config'), '[receive]\nautogc = false\n', { flag: 'a' });
      git('remote', 'add', '--fetch', 'origin', origin);
      return origin;
    };
    /** A person's commit on a branch of origin. */
    const pushTo = (branch, changes) => {
      git('fetch', 'origin');
      git('checkout', '--detach', `origin/${branch}`);
      const sha = commit(changes);
      git('push', 'origin', `HEAD:${branch}`);
      return sha;
    };
    git('init', '-b', 'main');
    for (const folder of ['hooks', 'info']) fs.mkdirSync(path.join(root, '.git', folder));
    commit(files, 'Start');
    return { dir: root, git, write, commit, addOrigin, pushTo };
  };

  return { dir, env, cli, repo };
}
