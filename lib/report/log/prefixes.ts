import type { Packages } from '../locate/packages.ts';

const TIMESTAMP = /\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?(?: |$)/.source;
/** GitHub's command line puts these before the timestamp. The pattern is slow, so it is tried only on lines with a tab. */
const JOB_AND_STEP = new RegExp(`^[^\t]{1,200}\t[^\t]{1,200}\t(?=${TIMESTAMP})`);

/** Prefixes that say when a line was printed, or by which worker, and nothing of its package. */
const STAMPS = [
  new RegExp(`^${TIMESTAMP}`),
  /^(?:\[\d\d:\d\d:\d\d(?:\.\d+)?\] ?|\d\d:\d\d:\d\d(?:\.\d+)?(?: {1,2}|$))/,
  // Docker's build, MSBuild, Yarn and GitHub's mark on an error
  /^(?:#\d+ \d+\.\d+ | {0,10}\d+(?::\d+)?>|➤ YN\d+: |##\[error\])/,
];

/** What task runners put before each line of a task. It counts only where the first group names a package. */
const PACKAGE_PREFIXES = [
  // pnpm: "packages/web types: "
  /^([^\s:]{1,200}) [\w:.-]{1,100}[:$](?: |$)/,
  // Turborepo: "@shop/web:types: ". Nx and Lerna: "web: "
  /^([^\s:(]{1,200})(?::[\w:.-]{1,100})?:(?: |$)/,
  // Docker Compose: "web-1  | ". moon: "web:types | "
  /^([\w.-]{1,100}?)(?:-\d+|:[\w-]{1,100})? {1,40}\|(?: |$)/,
];

/** concurrently and Yarn: "[web] ". The label may be anything but a log level, which is the tool's own. */
const LABEL = /^\[(?!(?:error|fatal|warn|warning|info|debug)\])([^\s\]:]{1,100})[^\]]{0,100}\]:?(?: |$)/i;

/** Lines that say which package the next ones are from. */
const BANNERS = [
  // npm and pnpm: "> @shop/web@1.0.0 types". Yarn: "> @shop/web". Rush: "==[ @shop/web ]=="
  /^> (@?[^\s@]+)@\S* \S/,
  /^> (@\S+)$/,
  /^==\[ (\S+) /,
  /^(?:::group::.{0,6})?> (?:nx run )?([^\s:]+):\S+(?: |$)/,
  // Turborepo on GitHub Actions
  /^(?:::group::|##\[group\])?([^\s:]+):[a-z][\w:.-]*$/,
  /^g?make(?:\[\d+\])?: Entering directory ['`](.+)'$/,
];
const END_OF_PACKAGE = /^(?:::endgroup::|##\[endgroup\]|g?make(?:\[\d+\])?: Leaving directory)/;

export interface TaskLine {
  /** Tells apart tasks whose lines are mixed. Empty where the line has no prefix. */
  task: string;
  folder?: string;
  text: string;
}

export function withoutPrefix(line: string, packages: Packages): TaskLine {
  // A line of JSON has no prefix.
  if (line[0] === '{') return { task: '', text: line };
  const stamped = line.includes('\t') ? line.replace(JOB_AND_STEP, '') : line;
  const text = STAMPS.reduce((rest, stamp) => rest.replace(stamp, ''), stamped);
  const [label, name = ''] = LABEL.exec(text) ?? [];
  if (label) return { task: label.trim(), folder: packages.folderOf(name), text: text.slice(label.length) };
  for (const pattern of PACKAGE_PREFIXES) {
    const [prefix, name = ''] = pattern.exec(text) ?? [];
    const folder = prefix && packages.folderOf(name);
    if (prefix && folder !== undefined) return { task: prefix.trim(), folder, text: text.slice(prefix.length) };
  }
  return { task: '', text };
}

/** The folder that the lines after this one are from, given the one that it was from. */
export function folderAfter(line: string, folder: string | undefined, packages: Packages): string | undefined {
  if (line.length > 500) return folder;
  if (END_OF_PACKAGE.test(line)) return undefined;
  for (const banner of BANNERS) {
    const name = banner.exec(line)?.[1];
    const announced = name && packages.folderOf(name);
    if (announced !== undefined) return announced;
  }
  return folder;
}
