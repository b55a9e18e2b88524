import { posix } from 'node:path';
import { testLikeness } from '../../util/test-files.ts';
import { lineNumber } from '../format.ts';
import { filesAt, isTestFileName, NONE, type Place } from './paths.ts';

/** How each language follows a file's name with its line. */
const LINE = String.raw`(?:\?[\w=&.-]{1,60})?(?::|:line |", line |\(| line |, line )(\d+)`;
const FILE_END = new RegExp(String.raw`\.[A-Za-z]\w{0,7}(?=${LINE})`, 'g');
const LINE_AT_START = new RegExp(`^${LINE}`);
const JVM_FRAME = /\bat (?:[\w.@-]*\/+)?((?:\w+\.)*)[\w$-]+\.[^.(]+\((\w+\.(?:java|kt|scala|groovy))$/;
const ABSOLUTE_START = /(?<=^|[\s("'[@])(?:\/|[A-Za-z]:[\\/]|(?:file|webpack|https?):\/)/;
const MAX_FRAME_LENGTH = 600;
const MAX_FRAMES = 400;
const MAX_WORDS = 500;

/** The text up to the end of each file name that has a line number, back to the start of its line. */
function framesIn(trace: string): string[] {
  const frames: string[] = [];
  let from = 0;
  for (const { 0: extension, index } of trace.matchAll(FILE_END)) {
    const end = index + extension.length;
    const text = trace.slice(Math.max(from, end - MAX_FRAME_LENGTH), end);
    frames.push(text.slice(text.lastIndexOf('\n') + 1).trimStart());
    from = end;
  }
  return frames;
}

/** The tracked files that a frame may point at. */
export function filesInFrame(place: Place, text: string): readonly string[] {
  const [, jvmPackage, jvmFile] = JVM_FRAME.exec(text) ?? [];
  if (jvmFile) {
    const files = place.tree.endingIn(`${jvmPackage?.replaceAll('.', '/')}${jvmFile}`.split('/'));
    return files.length || jvmFile.endsWith('.java') ? files : place.tree.endingIn([jvmFile]);
  }
  const absolute = text.search(ABSOLUTE_START);
  if (absolute >= 0) return filesAt(place, text.slice(absolute));
  // A path may hold spaces and brackets, so its start is found by trying each word in turn.
  const starts = [...text.matchAll(/(?<=^|[\s("'[])\S/g)].slice(-12);
  for (const { index } of starts) {
    const files = filesAt(place, text.slice(index));
    if (files.length) return files;
  }
  return NONE;
}

/** The frame most like a test's own, and the outermost of those: a test calls its helpers, not the reverse. */
export function filesInTrace(trace: string, filesIn: (frame: string) => readonly string[]): readonly string[] {
  const frames = framesIn(trace);
  const outermostFirst = /^[ \t]{0,20}(?:Traceback \(most recent|E {3})/m.test(trace) ? frames : frames.reverse();
  let best = NONE;
  let bestLikeness = -1;
  for (const frame of outermostFirst.slice(0, MAX_FRAMES)) {
    const files = filesIn(frame);
    const likeness = files[0] ? testLikeness(files[0]) : -1;
    if (likeness === 2) return files;
    if (likeness > bestLikeness) [best, bestLikeness] = [files, likeness];
  }
  // A test file is worth finding even where it is mentioned with no line.
  const mentioned = trace.split(/[\s'"`()[\],]+/, MAX_WORDS).map((word) => word.replace(/[.:]$/, ''));
  const tests = [...new Set(mentioned.filter(isTestFileName))]
    .map(filesIn)
    .filter(([file]) => file && testLikeness(file) === 2);
  return (tests.length === 1 && tests[0]) || best;
}

/** The line at which a trace first mentions `file`. */
export function lineIn(trace: string, file: string): number | undefined {
  const name = posix.basename(file);
  const inFolder = file.split('/').slice(-2);
  for (const spelling of new Set([inFolder.join('/'), inFolder.join('\\'), name, encodeURI(name)])) {
    for (let at = trace.indexOf(spelling); at >= 0; at = trace.indexOf(spelling, at + 1)) {
      const line = LINE_AT_START.exec(trace.slice(at + spelling.length, at + spelling.length + 80))?.[1];
      if (line) return lineNumber(line);
    }
  }
  return undefined;
}
