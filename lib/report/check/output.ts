import { statSync } from 'node:fs';
import { InputError } from '../../util/errors.ts';
import { brokenReading, emptyReading } from '../ci/gather.ts';
import { failureBesideReportIn } from '../log/signs.ts';
import { EmptyReport, piecesOf, type Reading, type ReadOptions, readReport, UnknownText } from '../read.ts';
import { readLines } from '../syntax/lines.ts';
import { Text } from '../syntax/text.ts';

/** What one run of a check wrote. */
export interface CheckOutput {
  name: string;
  argv: string[];
  /** The file that the command was told to write its report to. */
  report?: string;
  /** Standard error comes first, since a compiler's errors are needed before the tests that they stop. */
  outputs: string[];
}

function* joined(files: string[]): Generator<Uint8Array> {
  for (const file of files) {
    yield* piecesOf(file);
    yield Buffer.from('\n');
  }
}

async function readingOf({ name, report, outputs }: CheckOutput, options: ReadOptions): Promise<Reading> {
  const written = report && statSync(report, { throwIfNoEntry: false })?.size ? report : undefined;
  const source = {
    name: `the ${written ? 'report' : 'output'} of ${name}`,
    bytes: joined(written ? [written] : outputs),
  };
  try {
    const reading = await readReport(source, options);
    // Compiler errors in place of a report: no test has passed.
    return report && !written && options.exitCode
      ? { ...reading, incomplete: reading.incomplete ?? 'it wrote no report' }
      : reading;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const saysNothing = error instanceof EmptyReport || error instanceof UnknownText;
    if (options.exitCode)
      return brokenReading(name, saysNothing ? 'the tool failed, and named no file' : error.message);
    // A command that passes may print anything, and a linter may write nothing where it finds nothing.
    return written && !saysNothing ? brokenReading(name, error.message) : emptyReading(name);
  }
}

/** What the log of a command that failed says, and a report leaves out. */
async function unlistedFailure(
  { argv, outputs }: CheckOutput,
  { warnings, testFiles }: Reading,
): Promise<string | undefined> {
  // ESLint speaks of its limit only where there is no error.
  const limit = /--max-warnings[= ](\d+)/.exec(argv.join(' '))?.[1];
  if (limit && warnings > Number(limit)) return 'there are too many warnings';
  let reason: string | undefined;
  await readLines(new Text(joined(outputs)), (line) => {
    reason ??= failureBesideReportIn(line, testFiles.length > 0);
  });
  return reason;
}

export async function readCheckOutput(output: CheckOutput, options: ReadOptions): Promise<Reading> {
  const reading = await readingOf(output, options);
  const unlisted = options.exitCode && (await unlistedFailure(output, reading));
  return unlisted ? { ...reading, passed: [], incomplete: unlisted, hidesFailures: true } : reading;
}
