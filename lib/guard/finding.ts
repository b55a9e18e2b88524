export interface Finding {
  file: string;
  /** From 1. For something that was removed, its line in the base. */
  line: number;
  rule: string;
  message: string;
}

export interface Verdict {
  /** Ways in which the change weakens a check. One is enough to refuse it. */
  findings: Finding[];
  /** Changes that pass but deserve a reviewer's eye, such as a new expected value. */
  notices: Finding[];
}

/** One file's text on both sides, with LF line ends. A side on which the file does not exist is left out. */
export interface Change {
  file: string;
  before?: string;
  after?: string;
  /** Where the file points, if it is now a symbolic link. */
  link?: string;
}
