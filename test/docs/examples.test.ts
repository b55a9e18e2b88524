import { execFileSync } from 'node:child_process';
import { transformSync } from 'esbuild';
import { parse as shellWords } from 'shell-quote';
import { describe, expect, test } from 'vitest';
import YAML from 'yaml';
import * as z from 'zod';
import { program } from '../../lib/cli/commands/program.ts';
import { repoSettingsSchema } from '../../lib/protocol/repo-settings.ts';
import { reportSchema } from '../../lib/protocol/requests.ts';
import { settingsSchema } from '../../lib/protocol/settings.ts';
import { parse, parseJson } from '../../lib/util/parse.ts';
import { parseSettings } from '../../lib/util/settings-file.ts';
import { PAGES, tokensOf } from './pages.ts';

/** An example with one of these keys at its top is held to that schema. */
const SCHEMA_BY_KEY = {
  checks: repoSettingsSchema,
  projects: settingsSchema,
  enabled: settingsSchema,
  v: reportSchema,
};

function checkValue(value) {
  const key = Object.keys(SCHEMA_BY_KEY).find((name) => name in value);
  if (key) parse(SCHEMA_BY_KEY[key], value, 'The example');
}

/** What a mention in running text may leave out. */
const LEFT_OUT = [
  'commander.missingArgument',
  'commander.missingMandatoryOptionValue',
  'commander.optionMissingArgument',
];

/** Stands for a variable, whose value an option cannot be held to. */
const UNKNOWN = 'VARIABLE';

function checkArguments(args, tolerated) {
  const root = program();
  const silence = { writeOut() {}, writeErr() {} };
  for (const command of root.configureOutput(silence).commands) command.configureOutput(silence).action(() => {});
  try {
    root.parse(args, { from: 'user' });
  } catch (error) {
    if (error.code === 'commander.invalidArgument' && error.message.includes(UNKNOWN)) return;
    if (error.exitCode !== 0 && !tolerated.includes(error.code)) throw error;
  }
}

/** Where a command starts: on a line, after a prompt, an operator, a YAML key, or whatever launches it. */
const COMMAND =
  /(?:^ *(?:\$ |- )?|[|;&] +|\$\(|run: |npx (?:--?\S+ )*|\b[A-Z_]+=\S+ |dist\/)master-debt(?:\.js)? (.+)/gm;

function checkCommands(text, tolerated = []) {
  const joined = text.replace(/\\\n\s*/g, '').replace(/\$\{\{.*?\}\}/g, UNKNOWN);
  for (const [, rest] of joined.matchAll(COMMAND)) {
    const words = shellWords(rest.replace(/ \d>.*/, ''), () => UNKNOWN).map((word) => word.pattern ?? word);
    const end = words.findIndex((word) => typeof word !== 'string');
    checkArguments(end < 0 ? words : words.slice(0, end), tolerated);
  }
}

function checkShell(text) {
  execFileSync('bash', ['-n'], { input: text, stdio: 'pipe' });
  checkCommands(text);
}

function checkYaml(text) {
  YAML.parse(text, { logLevel: 'error' });
  checkCommands(text);
}

const CHECKS = {
  json: (text) => checkValue(parseJson(z.unknown(), text, 'The example')),
  jsonc: (text) => checkValue(parseSettings(z.unknown(), Buffer.from(text), 'The example')),
  yaml: checkYaml,
  yml: checkYaml,
  sh: checkShell,
  bash: checkShell,
  console: (text) => checkCommands(text.replace(/^(?!\$ ).*/gm, '')),
  ts: (text) => transformSync(text, { loader: 'ts' }),
  // A word in capitals stands for something else, and names no command.
  mention: (text) => /^master-debt [A-Z]+\b/.test(text) || checkCommands(text, LEFT_OUT),
};

function faultOf(language, text) {
  try {
    CHECKS[language]?.(text);
    return [];
  } catch (error) {
    return [`${error.message}\nin: ${text.slice(0, 200)}`];
  }
}

test.each(PAGES)('the examples of %s parse', (page) => {
  const faults = tokensOf(page).flatMap(({ type, info, content }) => {
    if (type === 'fence') return faultOf(info.trim(), content);
    return type === 'code_inline' ? faultOf('mention', content) : [];
  });
  expect(faults).toEqual([]);
});

describe.each(program().commands.map((command) => [command.name(), command]))('the help of %s', (name, command) => {
  test('has an example that parses', () => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    const examples = help.slice(help.search(/^Examples?:/m));
    expect(examples).toContain(`master-debt ${name}`);
    expect(
      faultOf(
        'sh',
        examples
          .split('\n')
          .filter((line) => line.includes(`master-debt ${name}`))
          .join('\n'),
      ),
    ).toEqual([]);
  });
});

test.each([
  ['json', '{"a": 1,}'],
  ['jsonc', '{"enabled": true, "mood": "ask"}'],
  ['json', '{"checks": {"unit": {"run": "npm test"}}}'],
  ['yaml', 'a: [1'],
  ['yaml', '- run: master-debt status --jason'],
  ['sh', 'npx master-debt aprove a.ts'],
  ['sh', 'master-debt approve'],
  ['sh', 'master-debt report "$FILE" --fail-on old'],
  ['sh', 'echo "open'],
  ['mention', 'master-debt pause --now'],
])('the %s example %s would be caught', (language, text) => {
  expect(faultOf(language, text)).toHaveLength(1);
});
