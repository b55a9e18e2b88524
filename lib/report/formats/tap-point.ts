import { lineNumber, nested, type Result, type Status } from '../format.ts';
import { isTestFileName } from '../locate/paths.ts';

/** One `ok` or `not ok` line. */
export interface Point {
  indent: number;
  status: Status;
  name: string;
  /** The YAML block, comments and indented text that follow it. */
  details: string[];
  /** The last comment before it. */
  title?: string;
}

/** Reads one value from a YAML block. Writers stray too far from YAML for a real parser to accept them. */
export function field({ details }: Point, key: string): string | undefined {
  const start = details.findIndex((line) => line.trimStart().startsWith(`${key}:`));
  const line = details[start];
  if (!line) return undefined;
  const indent = line.search(/\S/);
  const value = line.slice(indent + key.length + 1).trim();
  const after = details.slice(start + 1);
  if (/^[|>][+-]?$/.test(value)) {
    const end = after.findIndex((next) => next && next.search(/\S/) <= indent);
    return (end < 0 ? after : after.slice(0, end)).map((next) => next.slice(indent + 2)).join('\n');
  }
  const quote = /^['"`]/.exec(value)?.[0];
  if (!quote) return value || undefined;
  const lines = [value.slice(1), ...after];
  return lines
    .slice(0, lines.findIndex((next) => next.endsWith(quote)) + 1)
    .join('\n')
    .slice(0, -1);
}

/** node:test has an operator too, but also a type of failure. */
const isTape = (point: Point): boolean =>
  Boolean(field(point, 'operator')) && !field(point, 'failureType') && !field(point, 'message');

function messageOf(point: Point): string {
  const [type, stack] = [field(point, 'name'), field(point, 'stack')];
  if (isTape(point) && stack) {
    const [error, ...frames] = stack.split('\n');
    const values = ['expected', 'actual'].flatMap((key) => (field(point, key) ? `${key}: ${field(point, key)}` : []));
    return [error, ...values, ...frames].join('\n');
  }
  const error = field(point, 'error') ?? field(point, 'message');
  const diff = field(point, 'diff')?.replace(/^(?:---|\+\+\+|@@) .*\n/gm, '');
  if (!error && !diff && !stack) return point.details.map((line) => line.replace(/^ *#? */, '')).join('\n');
  const summary = error ? [type, error].filter(Boolean).join(': ') : diff && `Values differ:\n${diff}`;
  return [summary, stack?.replace(/^(?:at )?(?=.)/gm, '    at ')].join('\n');
}

export function resultOf(point: Point): Result {
  const { status, name, details } = point;
  // Vitest's flat style starts each name with the file.
  const start = name.split(' > ', 1)[0] ?? '';
  const clues = { names: isTestFileName(start) ? [start] : [] };
  const result: Result = { kind: 'test', status, name, wholeFile: start === name && clues.names.length > 0, clues };
  if (status !== 'failed') return result;
  // node-tap states where the assertion is, which may be a helper, so that is only one more frame.
  const [file, line] = [field(point, 'file') ?? field(point, 'fileName'), field(point, 'line')];
  const trace = [file && `${file}:${line ?? 0}`, ...details].join('\n');
  return {
    ...result,
    name: isTape(point) ? nested(point.title, name) : name,
    clues: { ...clues, paths: [field(point, 'location')], trace },
    message: messageOf(point),
    line: lineNumber(line),
  };
}

/** Linters make a point of each file, and list its findings in the block: stylelint under their rules, ESLint with them. */
export function findingsOf(point: Point): Result[] | undefined {
  if (point.status !== 'failed' || !field(point, 'severity') || !/\.\w+$/.test(point.name)) return undefined;
  const clues = { paths: [point.name] };
  const results: Result[] = [{ kind: 'lint', status: 'passed', clues }];
  let heading: string | undefined;
  for (const [index, line] of point.details.entries()) {
    heading = /^ {2}([\w@/-]+):$/.exec(line)?.[1] ?? heading;
    if (!/^ *(?:- )?message:/.test(line)) continue;
    const finding = { ...point, details: [line.replace('- ', '  '), ...point.details.slice(index + 1, index + 8)] };
    if (field(finding, 'severity') === 'warning') continue;
    const [name = heading, message] = [field(finding, 'ruleId'), field(finding, 'message')];
    results.push({ kind: 'lint', status: 'failed', clues, name, message, line: lineNumber(field(finding, 'line')) });
  }
  return results;
}
