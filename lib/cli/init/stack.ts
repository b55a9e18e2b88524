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
  /** A glob, for a tool that chooses where its reports go. */
  reports?: string;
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
}

export type Detector = (folder: Folder) => Stack | undefined;

/** The nearest folder, from this one up, that has one of `files`. */
export const nearest = (folder: Folder | undefined, ...files: string[]): Folder | undefined =>
  !folder || files.some(folder.has) ? folder : nearest(folder.parent, ...files);
