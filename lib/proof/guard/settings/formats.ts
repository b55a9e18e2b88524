import { type ParseError, parse as parseJson, printParseErrorCode } from 'jsonc-parser';
import { SaxesParser } from 'saxes';
import { parse as parseToml } from 'smol-toml';
import { parse } from '../syntax/parse.ts';
import { readGradle, readJavascript } from './code-formats.ts';
import { SCRIPTS } from './files.ts';

const withoutComments = (text: string) =>
  text
    .split('\n')
    .map((line) => line.replace(/(?:^|\s)#.*/, '').trimEnd())
    .filter(Boolean);
const commandLines = (text: string) => withoutComments(text.replace(/\\\n/g, ' '));

/** Is told of each mistake. If it returns, the reader goes on with what it can still make out. */
type OnError = (message: string) => void;

function readJson(text: string, onError: OnError): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parseJson(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  for (const { error, offset } of errors) onError(`${printParseErrorCode(error)} at position ${offset}`);
  return value;
}

async function readYaml(text: string, onError: OnError): Promise<unknown> {
  // An rc file without an extension may hold JSON.
  if (/^\s*[{/]/.test(text)) return readJson(text, onError);
  // It is slow to load, and few changes need it.
  const { parseDocument } = await import('yaml');
  const document = parseDocument(text, { logLevel: 'error', uniqueKeys: false, merge: true });
  for (const { message } of document.errors) onError(message);
  return document.toJS();
}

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
    const values = items.map((item) => item.trim()).filter(Boolean);
    const asSwitch = (value: string) => MYPY_SWITCHES.get(value.toLowerCase()) ?? value;
    return { [section]: { [key]: section.startsWith('mypy') ? values.map(asSwitch) : values } };
  });
}

/** A Maven plugin is keyed by its artifact, and a Checkstyle module or property by its name. */
function readXml(text: string, onError: OnError): unknown {
  const open = [{ name: '', children: [] as unknown[] }];
  const parser = new SaxesParser();
  parser.on('error', ({ message }) => onError(message));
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

/** The first row that fits a file's name decides. */
export const READERS: [files: RegExp, read: (text: string, onError: OnError, file: string) => unknown][] = [
  [SCRIPTS, (text) => ({ commands: commandLines(text).join('\n') })],
  [/\.jsonc?$/, readJson],
  [/\.(?:toml|conf)$|\.cargo\/config$/, (text) => parseToml(text)],
  [/\.(?:ini|cfg|properties|flake8)$|(?:pylint|coverage)rc$/, readIni],
  [/(?:\.ya?ml|rc)$/, readYaml],
  [/\.xml$/, readXml],
  [/\.[cm]?[jt]s$/, async (text, _, file) => (await parse(file, text))?.nodes.slice(0, 1).map(readJavascript)],
  [/\.gradle(?:\.kts)?$/, readGradle],
  [/(?:ignore|\.txt)$/, (text) => ({ ignore: withoutComments(text) })],
  [/(?:file|\.mk)$/, readMake],
];
