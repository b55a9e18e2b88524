import type { Attributes } from '../../syntax/xml.ts';

export interface Suite {
  /** Its place among the report's suites. */
  index: number;
  attributes: Attributes;
  parent?: Suite;
  name?: string;
  file?: string;
  announcedFile?: string;
  pytest?: boolean;
  go?: boolean;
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
  skip: Attributes | undefined;
  output: string;
}

export const JEST_LOAD_FAILURE = 'Test suite failed to run';
