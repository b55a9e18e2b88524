import type { Kind } from '../../protocol/failure.ts';
import { lineNumber } from '../format.ts';
import type { LineFormat } from '../syntax/lines.ts';

const FILE = String.raw`((?:[A-Za-z]:)?[^\s:][^:]{0,500}?)`;
const POSITION = String.raw`(?::(\d+)(?::\d+){0,3}|\((\d+)(?:,\d+)*\))`;
const SEVERITY = '(fatal error|error|warning|note|remark)';
/** gcc, clang, mypy, javac and MSVC: `a.c:1:2: error: text`, `a.cs(1,2): error CS0103: text`. */
const WITH_SEVERITY = new RegExp(String.raw`^${FILE}${POSITION}? ?: ${SEVERITY}(?: ([A-Z]+\d+))?: (.*)`, 's');
/** Flake8, Ruff, Pylint and go vet, for which every finding is an error: `a.py:1:2: E501 text`. */
const WITHOUT_SEVERITY = /^((?:[A-Za-z]:)?[^\s:][^:]{0,500}?\.\w{1,5}):(\d+)(:\d+)?: (?:([A-Z]+\d+):? )?(\S.*)/s;
/** Logs give lines too, so one with no column must name its rule, or its linter as golangci-lint does. */
const LINTER = / \([a-z]\w{1,30}\)$/;
/** What C++ compilers print, with no severity, on the way to an error. */
const C_FAMILY = /\.(?:[ch](?:pp|xx|\+\+)?|cc|hh|mm?|tcc|inl)$/;
const CLEAN = /^(?:Success: no issues found|All checks passed!)/;
const STOPPED =
  /errors prevented further checking|^compilation terminated|^g?make(?:\[\d+\])?: \*\*\*|^ninja: build stopped/;
const WARNING = /^(?:\[warning\]|warning:)/i;
const MYPY_TOTAL = /^Found \d+ errors? in \d+ files? \(/;
const TRAILING_RULE = / \[([\w=+.,-]{1,100})\]$/;

interface Diagnostic {
  path: string;
  line?: string;
  severity: string;
  rule?: string;
  message: string;
}

function diagnosticIn(text: string): Diagnostic | undefined {
  const [, path, line, bracketed, severity, rule, message] = WITH_SEVERITY.exec(text) ?? [];
  if (path && severity) return { path, line: line ?? bracketed, severity, rule, message: message ?? '' };
  return findingIn(text);
}

function findingIn(text: string): Diagnostic | undefined {
  const [, path, line, column, rule, message = ''] = WITHOUT_SEVERITY.exec(text) ?? [];
  if (!path || C_FAMILY.test(path) || !(column || rule || LINTER.test(message))) return undefined;
  return { path, line, severity: WARNING.test(message) ? 'warning' : 'finding', rule, message };
}

function kindOf({ path, severity }: Diagnostic): Kind {
  if (severity === 'finding') return 'lint';
  return /\.pyi?$/.test(path) ? 'type' : 'build';
}

export const gccStyle: LineFormat = {
  name: 'gcc-style',
  listsTests: false,
  claims(line) {
    const diagnostic = diagnosticIn(line);
    // Any program may print "name: error: …", so only a line number makes it a compiler's.
    return diagnostic?.line !== undefined || CLEAN.test(line) || MYPY_TOTAL.test(line);
  },
  open(sink) {
    // A header's error is printed once for each file that includes it.
    const seen = new Set<string>();
    return {
      line(text) {
        if (STOPPED.test(text)) {
          sink.stoppedEarly('the build stopped at an error');
          sink.saysFailed();
        }
        if (MYPY_TOTAL.test(text)) sink.saysFailed();
        const diagnostic = diagnosticIn(text);
        if (!diagnostic || !/error|finding/.test(diagnostic.severity)) return;
        const { path, line, rule, message } = diagnostic;
        if (C_FAMILY.test(path) || rule?.startsWith('CS')) {
          if (seen.has(text)) return;
          seen.add(text);
        }
        sink.add({
          kind: kindOf(diagnostic),
          status: 'failed',
          clues: { paths: [path] },
          name: rule ?? TRAILING_RULE.exec(message)?.[1],
          message,
          line: lineNumber(line),
        });
      },
    };
  },
};
