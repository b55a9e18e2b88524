import { InputError } from '../util/errors.ts';
import type { Format, Sink } from './format.ts';
import { JSON_FORMATS, LINE_FORMATS, XML_FORMATS } from './formats/index.ts';
import type { Packages } from './locate/packages.ts';
import { Log } from './log/index.ts';
import { readJson } from './syntax/json.ts';
import { readLines } from './syntax/lines.ts';
import type { Text } from './syntax/text.ts';
import { readXml } from './syntax/xml.ts';

export class EmptyReport extends InputError {}
export class UnknownFormat extends InputError {}
/** Plain text with no finding in it, as the log of a green run is. */
export class UnknownText extends UnknownFormat {}

type Known = Pick<Format<never, unknown>, 'name' | 'listsTests'>;

/** How any document starts. That is enough where nothing has come before it. */
const DOCUMENT = /^[ \t]*(?:<(?:\?xml|!--|!DOCTYPE|[A-Za-z][\w:.-]*[\s/>])|\{\s*["}]|\[\s*[{\]]|[[{]\s*$)/;
/** How reports start, which tells them from whatever else a log may quote. */
const REPORT =
  /^\ufeff?(?:(?:<\?xml[^>]*>\s*)?<(?:testsuites?|checkstyle|TestRun)[\s/>]|(?:\[\s*)?\{\s*"(?:num\w+TestSuites|testResults|filePath|source|\$schema|version|runs|results|reportFormat|config)")/;

/** Reads every report in `text` into `sink`, telling formats from the content. Returns the format of the first. */
export async function detectAndRead(name: string, text: Text, sink: Sink, packages: Packages): Promise<Known> {
  const log = new Log(sink, packages);
  const unknown = `${name} is in no format that master-debt reads. See: report --help`;
  let found: Known | undefined;
  let documents = 0;
  const open = <Sample, Reader>(formats: Format<Sample, Reader>[], sample: Sample): Reader | undefined => {
    const format = formats.find((candidate) => candidate.claims(sample));
    found ??= format;
    return format?.open(log.sinkForDocument());
  };

  let isXml = false;
  const startsDocument = (start: string) => {
    if (log.inStream || !(log.blank && !documents ? DOCUMENT : REPORT).test(start)) return false;
    isXml = start.trimStart().startsWith('<');
    return isXml || !LINE_FORMATS.some((format) => format.claims(start));
  };
  while ((await readLines(text, (line) => log.line(line), startsDocument)) === 'stopped') {
    documents++;
    if (isXml) await readXml(text, (root) => open(XML_FORMATS, root) ?? raise(new UnknownFormat(unknown)));
    else {
      const entries = JSON_FORMATS.flatMap((format) => format.entries);
      await readJson(text, entries, (document) => open(JSON_FORMATS, document));
    }
  }
  const logFormat = log.end(found !== undefined);
  found ??= logFormat;
  if (found) return found;
  if (!log.blank) throw new UnknownText(unknown);
  throw documents ? new UnknownFormat(unknown) : new EmptyReport(`${name} is empty`);
}

function raise(error: Error): never {
  throw error;
}
