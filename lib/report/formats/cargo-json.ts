import { Damaged, lineNumber } from '../format.ts';
import { type Fields, fields, parseJsonLine, records, text } from '../syntax/fields.ts';
import type { LineFormat } from '../syntax/lines.ts';

const MAX_CRATE_DEPTH = 20;
const SUMMARY = /^aborting due to/;
/** `cargo test` calls its build a success, and then lets the tests print as they like. */
const TEST_FAILED =
  /^(?:test .{1,1000} FAILED\b|test result: FAILED|error: (?:doc)?test failed|\{ ?"type": ?"suite", ?"event": ?"failed")/;

export const cargoJson: LineFormat = {
  name: 'cargo-json',
  listsTests: false,
  claims: (line) => /^\{.{0,500}?"reason": ?"(?:compiler-|build-)/.test(line),
  open(sink) {
    // A crate is compiled once per target, and each time reports the same errors.
    const seen = new Set<string>();
    let finished = false;
    const readEvent = (event: Fields) => {
      finished = event.reason === 'build-finished' || (finished && !event.reason);
      if (event.success === false) sink.saysFailed();
      const { level, message, code, spans, rendered } = fields(event.message);
      if (!text(level)?.startsWith('error') || SUMMARY.test(text(message) ?? '')) return;
      const span = records(spans).find(({ is_primary }) => is_primary) ?? {};
      const name = text(fields(code).code);
      const sites = callSites(span);
      const places = sites.map((site) => [site.file_name, site.line_start, site.column_start]);
      const key = JSON.stringify([event.package_id, name, message, places]);
      if (seen.has(key)) return;
      seen.add(key);
      const isLint = name && !/^E\d+$/.test(name);
      if (!isLint) sink.stoppedEarly('a crate did not compile');
      const site = sites.at(-1) ?? {};
      sink.add({
        kind: isLint ? 'lint' : 'build',
        status: 'failed',
        clues: { paths: pathsOf(text(site.file_name), text(event.manifest_path)) },
        name,
        message: `${[text(message), text(span.label)].filter(Boolean).join(': ')}\n${text(rendered) ?? ''}`,
        line: lineNumber(site.line_start),
      });
    };
    return {
      line(line) {
        if (TEST_FAILED.test(line)) sink.failedUnlisted("a test failed, and cargo's JSON lists only compiler errors");
        if (line.startsWith('{"')) readEvent(parseJsonLine(line));
        // What is indented belongs to cargo's own account of the same errors.
        return /^[{ ]/.test(line);
      },
      end() {
        if (!finished) throw new Damaged('is cut off: the build does not finish');
      },
    };
  },
};

/** An error inside a macro belongs where the macro was used, which is the last of these. */
function callSites(span: Fields): Fields[] {
  const sites = [span];
  for (let site = span; fields(site.expansion).span; sites.push(site)) site = fields(fields(site.expansion).span);
  return sites;
}

/** Paths are relative to the workspace, which is the crate's folder or one above it. */
function pathsOf(file: string | undefined, manifest = ''): (string | undefined)[] {
  if (!file || /^(?:[A-Za-z]:)?[\\/]/.test(file)) return [file];
  const crate = manifest.split(/[\\/]/).slice(0, -1);
  const steps = file.split(/[\\/]/);
  const shared = steps
    .slice(0, MAX_CRATE_DEPTH)
    .findLastIndex((_, count) => count && crate.slice(-count).join() === steps.slice(0, count).join());
  return [[...crate, ...steps.slice(Math.max(shared, 0))].join('/'), file];
}
