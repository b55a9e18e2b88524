import type { Agenda } from '../core/capacity/agenda.ts';
import type { Capacity } from '../core/capacity/capacity.ts';
import type { Debt } from '../core/debt/debt.ts';
import type { Evidence } from '../core/evidence/evidence.ts';
import type { Receipt } from '../core/evidence/receipts.ts';
import type { Newest, RunRef, Unfinished } from '../core/evidence/records.ts';
import type { Part } from '../core/evidence/run.ts';
import type { Task } from '../core/task/task.ts';
import type { ChatCard } from '../core/view/chat-card.ts';
import type { Stats } from '../core/view/stats.ts';

/** A row as it was read. One that is absent or unreadable has no value. */
export interface Row<T> {
  key: string;
  value?: T;
  unreadable?: boolean;
  /** What a conditional write compares. */
  version?: string;
}

export const valuesOf = <T>(rows: Row<T>[]): T[] => rows.flatMap((row) => row.value ?? []);

export const byKey = <T>(rows: Row<T>[]): Map<string, T> =>
  new Map(rows.flatMap(({ key, value }) => (value ? [[key, value]] : [])));

export interface Update<T> {
  /** The value that the last decision was made on. */
  before: T | undefined;
  row: Row<T>;
  changed: boolean;
}

export interface Page<T> {
  rows: Row<T>[];
  next?: string;
}

export async function* pagesOf<T>(rows: Rows<T>, after?: string): AsyncGenerator<Row<T>[]> {
  let page: Page<T> | undefined;
  do {
    page = await rows.page(page?.next ?? after);
    yield page.rows;
  } while (page.next);
}

/** Rows of one kind. Every read but `peek` is consistent, and every write is conditional. */
export interface Rows<T> {
  get(key: string): Promise<Row<T>>;
  /** In the order of `keys`. */
  getMany(keys: string[]): Promise<Row<T>[]>;
  /** The same at half the price, but it may lack the writes of about the last second. */
  peek(keys: string[]): Promise<Row<T>[]>;
  /** Like `getMany`, but it stops after a few megabytes. */
  getFirst(keys: string[]): Promise<Row<T>[]>;
  /** Only for kinds of which there are few. A project may have any number of files. */
  list(): Promise<Row<T>[]>;
  /** Up to a thousand rows or a few megabytes, in the order of their keys. Pass `next` to get the page that follows. */
  page(after?: string): Promise<Page<T>>;
  /**
   * Loads, decides and saves, again and again until no other write came between. Pass a row to save the first load.
   * `decide` returns the value that it was given to write nothing, and undefined to delete. It may run again on its
   * own write, so it must be safe to repeat.
   */
  update(
    target: string | Row<T>,
    decide: (value: T | undefined, row: Row<T>) => T | undefined | Promise<T | undefined>,
  ): Promise<Update<T>>;
}

/** One check's reports from one side: the default branch, or other branches. */
export interface Stream {
  project: string;
  check: string;
  onBranch: boolean;
}

/** What a report holds besides its files: skipped tests that name no file, its list of test files, and its renames. */
export type Extra = 'skips' | 'outline' | 'renames';

/** One check's parts of one run, which may be too much to hold at once. */
export interface StoredRun {
  /** Their lists may be left out. */
  parts: Part[];
  /** The keys of the files that fail in any part, with about how many bytes their failures take. */
  failing(): ReadonlyMap<string, number>;
  /** The keys of those that any part lists as passed. */
  passed(): ReadonlySet<string>;
  /** The parts, with at least all that they say of these files' keys and extras. */
  read(topics: (string | Extra)[]): Promise<Part[]>;
}

export interface Ledger {
  /** By `fileKey`. */
  debts(project: string): Rows<Debt>;
  /** By id. List the debts first: a task is written before any claim of it, so no claim is then without its task. */
  tasks(project: string): Rows<Task>;
  /** The task of a person's branch, by `pullTaskId`. Most branches have none, and this says so in one read. */
  pullTask(project: string, id: string): Promise<Task | undefined>;
  /** By `fileKey`. */
  evidence(project: string, check: string): Rows<Evidence>;
  /** By the id of the task. */
  chatCards(project: string): Rows<ChatCard>;
  /** The newest complete default-branch run, by check. */
  newest(project: string): Rows<Newest>;
  unfinished(project: string): Rows<Unfinished>;
  /** By project. */
  capacity: Rows<Capacity>;
  /** By project. The ledger itself notes on it each write to a debt, a task, a card or the capacity. */
  agenda: Rows<Agenda>;
  /** By project. */
  stats: Rows<Stats>;

  /** Stores a part once: a repeat keeps the first arrival. */
  addPart(stream: Stream, part: Part): Promise<Receipt>;
  /** One for each stored part. */
  receiptsOf(stream: Stream, run: string): Promise<Receipt[]>;
  /** A run of many parts is as it was when last opened `fresh`, which reads them all. */
  openRun(stream: Stream, run: string, options?: { fresh?: boolean }): Promise<StoredRun>;
  /** It may not know a run of the last second. */
  knowsRun(project: string, run: string): Promise<boolean>;

  addToHistory(project: string, check: string, ref: RunRef): Promise<void>;
  /** Default-branch runs at or before a commit time, newest first. */
  history(project: string, check: string, upTo: number, most: number): Promise<RunRef[]>;
  /** Those after it, oldest first. */
  historyAfter(project: string, check: string, time: number, most: number): Promise<RunRef[]>;

  /** Counts `member` into a bucket, unless that holds `limit` others. */
  admit(bucket: string, member: string, limit: number): Promise<boolean>;
  /** It may not know a member of the last second, which `admit` then takes again without counting it twice. */
  isAdmitted(bucket: string, member: string): Promise<boolean>;
}
