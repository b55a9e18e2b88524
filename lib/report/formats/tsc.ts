import { type Check, lineNumber } from '../format.ts';
import type { LineFormat } from '../syntax/lines.ts';

const CODE = /(?:^|: | - )error (TS\d+): /;
const POSITION = /(?:\((\d+),\d+\)|:(\d+):\d+)$/;
const TOTAL = /(?:^|- |\] )Found (\d+) errors?\b/;
/** While any file does not parse, tsc reports no type errors at all. */
const SYNTAX_ERROR =
  /^TS(?:100[2-59]|101[0-2]|1068|1109|1110|112[4-8]|113[0-9]|114[0-6]|116[01]|1185|138[12]|143[4-9]|1700[28])$/;

export const tsc: LineFormat = {
  name: 'tsc',
  listsTests: false,
  claims: (line) => CODE.test(line) || /(?:^|- |\] )Found 0 errors\./.test(line),
  open(sink) {
    let pending: Check | undefined;
    const flush = () => {
      if (pending) sink.add(pending);
      pending = undefined;
    };
    return {
      line(text) {
        if (pending && /^ +\S/.test(text) && !CODE.test(text)) {
          pending.message += `\n${text}`;
          return;
        }
        flush();
        if (Number(TOTAL.exec(text)?.[1])) sink.saysFailed();
        const code = CODE.exec(text);
        if (!code) return;
        const [matched, name = ''] = code;
        const where = text.slice(0, code.index).trimStart();
        const position = POSITION.exec(where);
        const path = where.slice(0, position?.index);
        // The pretty style quotes source lines, each after its number.
        if (!position && /^\d+ /.test(where)) return;
        if (SYNTAX_ERROR.test(name) || !position || path.endsWith('.json'))
          sink.stoppedEarly(`tsc checks no types after ${name}`);
        pending = {
          kind: 'type',
          status: 'failed',
          // Task runners put the package's name in front of each line.
          clues: { paths: [path, path.slice(path.lastIndexOf(': ') + 1).trim()] },
          name,
          message: text.slice(code.index + matched.length),
          line: lineNumber(position?.[1] ?? position?.[2]),
        };
      },
      end: flush,
    };
  },
};
