/** A folder of the repository that may hold a project. */
export interface Folder {
  /** From the repository's root, which is ".". */
  path: string;
  /** Every file below it, relative to it. */
  files: string[];
  has(file: string): boolean;
  /** Empty for a file that is not there. */
  read(file: string): string;
  parent?: Folder;
}

export interface Tool {
  name: string;
  /** Checks everything, as CI does. The report is written to `{report}`, else to standard output. */
  onAll: string[];
  /** Checks just `{file}`, where the tool can. */
  onFile?: string[];
  autofix?: string[];
  /** Other checks need what it builds, so the fixer's setup runs it too. */
  builds?: boolean;
}

export type Step = { uses: string; with?: Record<string, string | boolean> } | { run: string };

/** What one language's project in one folder needs. */
export interface Stack {
  language: string;
  tools: Tool[];
  /** Installs its packages. A workspace's members share the root's. */
  install?: { cwd: string; commands: string[][] };
  /** Workflow steps that bring the language and its package manager. */
  toolchain: Step[];
  /** What the project seems to check, and no tool above does. */
  leftOut?: string[];
}

export type Detector = (folder: Folder) => Stack | undefined;

/** The nearest folder, from this one up, that has one of `files`. */
export const nearest = (folder: Folder | undefined, ...files: string[]): Folder | undefined =>
  !folder || files.some(folder.has) ? folder : nearest(folder.parent, ...files);

const AUTOMATION =
  /^(?:\.github\/workflows\/(?!master-debt-)[^/]+|\.pre-commit-config\.yaml|Makefile|justfile|tox\.ini|noxfile\.py)$/;

/** Whether the project's own CI, hooks or tasks run something. */
export const automates = (folder: Folder | undefined, command: RegExp): boolean =>
  folder !== undefined &&
  (folder.files.some((file) => AUTOMATION.test(file) && command.test(folder.read(file))) ||
    automates(folder.parent, command));
