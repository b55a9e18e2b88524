import { SaxesParser } from 'saxes';
import { parse as parseToml } from 'smol-toml';
import stripJsonComments from 'strip-json-comments';
import { parse as parseYaml } from 'yaml';
import { readGradle, readJavascript } from './code-formats.ts';
import type { Format } from './files.ts';

const withoutComments = (text: string) =>
  text
    .split('\n')
    .map((line) => line.replace(/(?:^|\s)#.*/, '').trimEnd())
    .filter(Boolean);
const commandLines = (text: string) => withoutComments(text.replace(/\\\n/g, ' '));
const readJson = (text: string): unknown =>
  JSON.parse(stripJsonComments(text, { trailingCommas: true }).trim() || '{}');

const MYPY_SWITCHES = new Map(Object.entries({ 1: 'true', on: 'true', 0: 'false', off: 'false' }));

/** Python's dialect, in which an indented line continues the value and a list is split at commas or lines. */
function readIni(text: string): unknown {
  const settings: { section: string; key: string; lines: string[] }[] = [];
  let section = '';
  for (const line of withoutComments(text).filter((row) => !/^\s*;/.test(row))) {
    const [, key, value = ''] = /^([^\s=:][^=:]*)[=:](.*)/.exec(line) ?? [];
    if (line.startsWith('[')) section = line.slice(1, -1).replace(/:/g, '.');
    else if (key) settings.push({ section, key: key.trim(), lines: [value] });
    else settings.at(-1)?.lines.push(line);
  }
  return settings.map(({ section, key, lines }) => {
    const items = /^(?:addopts|commands)/.test(key) ? [lines.join('\n')] : lines.flatMap((line) => line.split(','));
    return {
      [section]: {
        [key]: items
          .map((item) => (section.startsWith('mypy') && MYPY_SWITCHES.get(item.trim().toLowerCase())) || item.trim())
          .filter(Boolean),
      },
    };
  });
}

/** A Maven plugin is keyed by its artifact, and a Checkstyle module or property by its name. */
function readXml(text: string): unknown {
  const open = [{ name: '', children: [] as unknown[] }];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    const { name: label, ...rest } = attributes;
    const isProperty = name === 'property' && label;
    open.push({ name: isProperty ? `${label}` : name, children: isProperty ? [rest.value] : [label, rest] });
  });
  parser.on('text', (value) => value.trim() && open.at(-1)?.children.push(value.trim()));
  parser.on('closetag', () => {
    const { name = '', children = [] } = open.pop() ?? {};
    const parent = open.at(-1);
    if (parent?.name === 'plugin' && name === 'artifactId') parent.name = `${children.at(-1)}`;
    parent?.children.push({ [name]: children });
  });
  parser.write(text).close();
  return open[0]?.children;
}

/** A target's prerequisites count among its commands. */
function readMake(text: string): unknown {
  const scripts = new Map<string, string>();
  let target = '';
  for (const line of commandLines(text)) {
    const rule = /^([^\s:=][^:=]*):(?!=)(.*)/.exec(line);
    if (!/^\s/.test(line)) target = rule?.[1]?.trim() ?? /^\S*/.exec(line)?.[0] ?? '';
    const command = rule ? rule[2]?.replace(/\S+/g, 'make $&;') : line.trim().replace(/^@?-(.*)/, '$1 || true');
    if (target !== '.PHONY') scripts.set(target, `${scripts.get(target) ?? ''}${command}\n`);
  }
  return { scripts: Object.fromEntries(scripts) };
}

/** Each reader throws on text that its tool would reject. */
export const READERS: Record<Format, (text: string) => unknown> = {
  json: readJson,
  // An rc file without an extension may hold either.
  yaml: (text) =>
    /^\s*[{/]/.test(text) ? readJson(text) : parseYaml(text, { logLevel: 'error', uniqueKeys: false, merge: true }),
  toml: parseToml,
  ini: readIni,
  xml: readXml,
  javascript: readJavascript,
  gradle: readGradle,
  list: (text) => ({ ignore: withoutComments(text) }),
  make: readMake,
  shell: (text) => ({ commands: commandLines(text).join('\n') }),
};
