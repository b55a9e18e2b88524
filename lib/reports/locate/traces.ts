import { posix } from 'node:path';
import { lineNumber } from '../format.ts';
import { filesAt, NONE, type Place, testLikeness } from './paths.ts';

/** How each language follows a file's name with its line. */
const LINE = String.raw`(?:\?[\w=&.-]{1,60})?(?::|:line |", line |\(| line |, line )(\d+)`;
const FILE_END = new RegExp(String.raw`\.[A-Za-z]\w{0,7}(?=${LINE})`);
const LINE_AT_START = new RegExp(`^${LINE}`);
const JVM_FRAME = /\bat (?:[\w.@-]*\/+)?((?:\w+\.)*)[\w$-]+\.[^.(]+\((\w+\.(?:java|kt|scala|groovy))$/;
const ABSOLUTE_START = /(?<=^|[\s("'[@])(?:\/|[A-Za-z]:[\\/]|(?:file|webpack|https?):\/)/;
const MAX_FRAME_LENGTH = 600;
const MAX_FRAMES = 400;

/** The tracked files that one line of a trace may point at. */
export function filesInFrame(place: Place, frame: string): readonly string[] {
  const end = FILE_END.exec(frame);
  if (!end) return NONE;
  const text = frame.slice(0, end.index + end[0].length).trimStart();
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
  const frames = trace.split('\n').filter((frame) => frame.length <= MAX_FRAME_LENGTH && FILE_END.test(frame));
  const outermostFirst = /^[ \t]{0,20}(?:Traceback \(most recent|E {3})/m.test(trace) ? frames : frames.reverse();
  let best = NONE;
  let bestLikeness = -1;
  for (const frame of outermostFirst.slice(0, MAX_FRAMES)) {
    const files = filesIn(frame);
    const likeness = files[0] ? testLikeness(files[0]) : -1;
    if (likeness === 2) return files;
    if (likeness > bestLikeness) [best, bestLikeness] = [files, likeness];
  }
  return best;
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
