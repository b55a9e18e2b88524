import { java } from '../languages/java.ts';
import { javascript } from '../languages/javascript.ts';
import type { Span } from '../syntax/lexer.ts';
import { Source, unquoted } from '../syntax/source.ts';
import { type Block, Outline } from '../syntax/statements.ts';

/** Settings that are programs are read as the literals in them. They are never run. */
function literalsOf(source: Source, span: Span): unknown {
  const outline = source.outline(span);
  const text = (start: number, end: number) => unquoted(source.text.slice(span.start + start, span.start + end));
  const key = /^(?:(?:export )?(?:const|let|var) (?=\w))?("+|[\w$.]+)\s*(?::|=(?![=>]))/d.exec(outline);
  if (key?.indices?.[1]) {
    const value = source.trim({ ...span, start: span.start + key[0].length });
    return {
      [text(...key.indices[1]).replace('module.exports', '')]: /^[\w$.]+\s*[:=]/.test(source.codeOf(value))
        ? source.quote(value)
        : literalsOf(source, value),
    };
  }
  const [, ...branches] = source.split(span, / [?:] /g);
  if (branches.length > 1) return branches.map((branch) => literalsOf(source, branch));
  const groups = Array.from(outline.matchAll(/[([{]/g), ({ index }) => {
    const items = source.split(source.inside(span.start + index)).map((item) => literalsOf(source, item));
    if (outline[index] === '{')
      return Object.assign({}, ...items.map((item) => (typeof item === 'string' ? { [item]: item } : item)));
    return outline.endsWith('globalIgnores', index) ? { ignores: items } : items;
  });
  return groups.length ? groups : text(0, outline.length);
}

export function readJavascript(text: string): unknown {
  const source = new Source(text, javascript.lexicon);
  const { statements } = new Outline(source, 'lines');
  const values = statements.filter(
    (statement) => !statement.block.owner && !source.code.startsWith('import', statement.start),
  );
  return values.flatMap((statement) => source.split(statement, /;/g)).map((span) => literalsOf(source, span));
}

/** `test { exclude 'a' }` and `tasks.test { exclude("a") }` both become `test.exclude = a`. */
export function readGradle(text: string): unknown {
  const source = new Source(text, java.lexicon);
  const read = ({ statements }: Block): unknown =>
    statements.map((statement) => {
      const tokens = source.tokens({ ...statement, end: statement.body?.start ?? statement.end });
      if (statement.body) {
        const name = tokens
          .map((token) => token.replace(/\W/g, ''))
          .filter(Boolean)
          .join('.');
        return { [name]: name.endsWith('onlyIf') ? `{ ${source.quote(statement.body)} }` : read(statement.body) };
      }
      const name = /^[\w.]*/.exec(source.codeOf(statement))?.[0] ?? '';
      const values = source
        .tokens({ ...statement, start: statement.start + name.length })
        .filter((token) => /^["\d]|^(?:true|false)$/.test(token));
      return {
        [name.replace(/\.(?:set|add|addAll)$/, '').replace(/\bis(?=[A-Z])/, '')]: values.map((value) =>
          value.replace(/^"/, ''),
        ),
      };
    });
  const file = new Outline(source, 'lines').statements[0]?.block;
  return file && read(file);
}
