import { InputError } from '../util/errors.ts';
import type { Format, Sink } from './format.ts';
import { JSON_FORMATS, LINE_FORMATS, XML_FORMATS } from './formats/index.ts';
import { readJson } from './syntax/json.ts';
import { eachLine, plainLine } from './syntax/lines.ts';
import { decode, SCRIPT_BANNER, withoutBanner } from './syntax/text.ts';
import { readXml } from './syntax/xml.ts';

export class EmptyReport extends InputError {}
export class UnknownFormat extends InputError {}

type Known = Format<never, unknown>;

const XML_START = /^\s*<(?:\?xml|!--|!DOCTYPE|[A-Za-z][\w:.-]*[\s/>])/;
const JSON_START = /^\s*(?:\{\s*["}]|\[\s*[{\]]|[[{]\s*$)/;

/** Tells the format from the content, reads the report into `sink`, and returns the format. */
export async function detectAndRead(
  name: string,
  bytes: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  sink: Sink,
): Promise<Known> {
  const rest = decode(bytes);
  const start = withoutBanner((await rest.next()).value ?? '');
  const text = (async function* () {
    yield start;
    yield* rest;
  })();

  let found: Known | undefined;
  const unknown = () => new UnknownFormat(`${name} is in no format that master-debt reads. See: report --help`);
  const open = <Sample, Reader>(formats: Format<Sample, Reader>[], sample: Sample): Reader | undefined => {
    const format = formats.find((candidate) => candidate.claims(sample));
    found = format;
    return format?.open(sink);
  };

  try {
    const firstLines = start.split('\n', 1000).map(plainLine);
    const claimed = LINE_FORMATS.find((format) => firstLines.some(format.claims));
    if (XML_START.test(start)) {
      await readXml(text, (root) => open(XML_FORMATS, root) ?? raise(unknown()));
    } else if (JSON_START.test(start) && !(claimed?.jsonLines && claimed.claims(firstLines[0] ?? ''))) {
      const entries = JSON_FORMATS.flatMap((format) => format.entries);
      await readJson(text, entries, (document) => open(JSON_FORMATS, document));
    } else {
      // A compiler's errors may come before a test runner's first line, so the surer formats get the first look.
      found = claimed;
      let reader = claimed?.open(sink);
      let blank = true;
      await eachLine(text, (line) => {
        blank &&= SCRIPT_BANNER.test(line);
        reader ??= open(LINE_FORMATS, line);
        reader?.line(line);
      });
      if (blank) throw new EmptyReport(`${name} is empty`);
      reader?.end?.();
    }
  } finally {
    await rest.return();
  }
  return found ?? raise(unknown());
}

function raise(error: Error): never {
  throw error;
}
