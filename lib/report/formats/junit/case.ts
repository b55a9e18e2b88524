import type { Attributes } from '../../syntax/xml.ts';

export interface Suite {
  /** Tells it from every other suite, also of another document. */
  index: number;
  attributes: Attributes;
  parent?: Suite;
  name?: string;
  file?: string;
  announcedFile?: string;
  pytest?: boolean;
  go?: boolean;
  nextest?: boolean;
  /** A test has failed or been skipped that a later case may be another attempt at. */
  mayRetry?: boolean;
  cases: number;
}

export interface Fault {
  message?: string;
  type?: string;
  file?: string;
  line?: number;
  text: string;
}

export interface Case {
  attributes: Attributes;
  suite: Suite;
  faults: Fault[];
  /** Those of attempts before the one that passed. */
  flakes?: Fault[];
  skip: Attributes | undefined;
  output: string;
}

export const JEST_LOAD_FAILURE = 'Test suite failed to run';
