import { unescape as percentDecoded } from 'node:querystring';
import { lineNumber, type Sink } from '../format.ts';
import { type Fields, fields, items, records, text } from '../syntax/fields.ts';
import type { JsonFormat } from '../syntax/json.ts';

export const sarif: JsonFormat = {
  name: 'sarif',
  listsTests: false,
  // A result may need a rule that comes after it, so a run is read whole.
  entries: ['$.runs.*'],
  claims(document) {
    const { runs, version } = fields(document);
    return (
      Array.isArray(runs) && (/^2\./.test(text(version) ?? '') || records(runs).some(({ tool }) => fields(tool).driver))
    );
  },
  open(sink) {
    let ran = false;
    return {
      entry(run) {
        ran = true;
        readRun(run, sink);
      },
      end() {
        if (!ran) sink.stoppedEarly('no tool ran');
      },
    };
  },
};

function readRun(run: Fields, sink: Sink): void {
  const { driver, extensions } = fields(run.tool);
  const ownRules = records(fields(driver).rules);
  const allRules = [...records(extensions).flatMap(({ rules }) => records(rules)), ...ownRules];
  const rulesById = new Map(allRules.map((rule) => [rule.id, rule]));
  noteUnfinished(run, sink);
  if (fields(driver).name === 'golangci-lint') sink.crashesWith(3, 4, 7);
  for (const result of records(run.results)) {
    const id = text(result.ruleId) ?? text(fields(result.rule).id);
    const rule = rulesById.get(id) ?? ownRules[Number(result.ruleIndex ?? fields(result.rule).index)] ?? {};
    if ((result.level ?? fields(rule.defaultConfiguration).level) !== 'error' || !isOpen(result)) continue;
    const { artifactLocation, region } = fields(records(result.locations)[0]?.physicalLocation);
    sink.add({
      kind: 'lint',
      status: 'failed',
      clues: { paths: pathsOf(fields(artifactLocation), run) },
      name: id ?? text(rule.id),
      message: messageOf(fields(result.message), rule),
      line: lineNumber(fields(region).startLine),
    });
  }
}

function noteUnfinished({ results, invocations }: Fields, sink: Sink): void {
  const failed = records(invocations).filter((call) => call.executionSuccessful === false);
  // The specification keeps an empty list for "nothing found", and no list for "did not get that far".
  if (Array.isArray(results) && !failed.length) return;
  const reason = 'the tool did not finish';
  const notices = failed.flatMap((call) =>
    [call.toolExecutionNotifications, call.toolConfigurationNotifications].flatMap(records),
  );
  if (!items(results).length || notices.some(({ level }) => level === 'error')) sink.failedUnlisted(reason);
  // A tool may call itself unsuccessful only because it found something.
  sink.stoppedEarly(reason);
  sink.saysFailed();
}

/** Whether a result is a failure that is neither gone nor suppressed. */
const isOpen = ({ kind = 'fail', baselineState, suppressions }: Fields): boolean =>
  kind === 'fail' &&
  baselineState !== 'absent' &&
  !records(suppressions).some(({ status = 'accepted' }) => status === 'accepted');

function pathsOf(location: Fields, run: Fields): string[] {
  const { uri, uriBaseId } = location.uri
    ? location
    : fields(fields(items(run.artifacts)[Number(location.index)]).location);
  const path = text(uri);
  if (!path) return [];
  if (path.startsWith('file:')) return [path];
  // A base may rest on another, so a few are followed and a loop ends.
  let based = path;
  let base = fields(fields(run.originalUriBaseIds)[text(uriBaseId) ?? '']);
  for (let depth = 0; depth < 5 && text(base.uri); depth++) {
    based = `${base.uri}/${based}`;
    base = fields(fields(run.originalUriBaseIds)[text(base.uriBaseId) ?? '']);
  }
  return [based.startsWith('file:') ? based : percentDecoded(based), percentDecoded(path), path];
}

function messageOf(message: Fields, rule: Fields): string | undefined {
  const template = text(message.text) ?? text(fields(fields(rule.messageStrings)[text(message.id) ?? '']).text);
  return template?.replace(/\{(\d+)\}/g, (slot, index) => text(items(message.arguments)[Number(index)]) ?? slot);
}
