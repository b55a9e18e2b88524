import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { SCHEMAS } from '../../.build/schemas/index.ts';
import { program } from '../../lib/cli/commands/program.ts';
import { ROOT } from '../support/sandbox.ts';
import { PAGES, read } from './pages.ts';

/** Every setting that holds a value, as its dotted name and its default. A key that users choose reads NAME. */
function settingsOf(schema, steps = []) {
  const inner = [
    ...Object.entries(schema.properties ?? {}).flatMap(([key, each]) => settingsOf(each, [...steps, key])),
    ...(schema.oneOf ?? []).flatMap((each) => settingsOf(each, steps)),
    ...(schema.additionalProperties ? settingsOf(schema.additionalProperties, [...steps, 'NAME']) : []),
  ];
  return inner.length ? inner : [{ name: steps.join('.'), usual: schema.default }];
}

test.each([
  ['service-settings.json', 'docs/settings.md'],
  ['repository-settings.json', 'docs/fixer.md'],
])('every setting of %s has a row in %s, with its default', (schema, page) => {
  const rows = read(page)
    .split('\n')
    .map((line) => line.split('|').slice(1, 3));
  const hasRow = ({ name, usual = '' }) =>
    rows.some(
      ([setting, shown]) => setting?.includes(`\`${name.replace('projects.NAME.', '')}\``) && shown.includes(usual),
    );
  const settings = settingsOf(SCHEMAS[schema]).filter(({ name }) => name !== '$schema');
  expect(settings.length).toBeGreaterThan(10);
  expect(settings.filter((setting) => !hasRow(setting))).toEqual([]);
});

const manual = PAGES.map(read).join('\n');
const isMentioned = (word) => new RegExp(`${word}(?![a-zA-Z-])`).test(manual);

test('every command and option is documented', () => {
  const { commands } = program();
  expect(
    commands.map((command) => command.name()).filter((name) => !read('docs/cli.md').includes(`\`${name}`)),
  ).toEqual([]);
  expect(
    commands.flatMap(({ options }) => options.map(({ long }) => long)).filter((long) => !isMentioned(long)),
  ).toEqual([]);
});

test('every environment variable of ours is documented', () => {
  const sources = globSync('{lib,functions}/**/*.ts', { cwd: ROOT });
  const names = sources.flatMap((file) => read(file).match(/\b(MASTER_DEBT|SLACK)(_[A-Z]+)+/g) ?? []);
  expect(names).toContain('MASTER_DEBT_URL');
  expect([...new Set(names)].filter((name) => !isMentioned(name))).toEqual([]);
});
