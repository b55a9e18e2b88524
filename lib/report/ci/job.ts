export interface Shard {
  index: number;
  total: number;
}

/** What a CI system says about the job that we run in. */
export interface Job {
  /** The same for every job, shard and retry of one pipeline. */
  run?: string;
  attempt?: number;
  /** The same on every branch and in every shard. */
  name?: string;
  shard?: Shard;
  branch?: string;
  defaultBranch?: string;
  /** Names the pull request or tag, if it is one. That is never the default branch, whatever it is called. */
  pullOrTag?: string;
  /** The branch that a pull request goes into. A protected branch, such as a release branch, is its own target. */
  target?: string;
  /** The commit of its target that a pull request rests on. */
  base?: string;
  /** The commit that CI made by merging the pull request into its target. */
  merge?: string;
  /** Set where a workflow may well have checked out some other commit than the branch's own. */
  expectedHead?: string;
}
