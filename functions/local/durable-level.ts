import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { Level } from 'level';
import type { Log } from '../../lib/service/ports.ts';
import { messageOf, UnavailableError } from '../../lib/util/errors.ts';
import { makeFolder, sync } from './disk.ts';

const SPARE_BYTES = 64 * 1024;

/** Gets what is stored, and returns what is to be: undefined deletes it, and false refuses the write. */
export type Change<Value> = (stored: Value | undefined) => Value | undefined | false;

interface Write<Value> {
  key: string;
  change: Change<Value>;
  resolve(held: boolean): void;
  reject(error: unknown): void;
}

/**
 * A LevelDB in which a write is on the disk before it is confirmed or can be read, so that no answer and no dispatch
 * rests on what a power cut could take back. The writes that come during one sync share the next.
 */
export class DurableLevel<Value> {
  readonly #db: Level<string, Value>;
  readonly #log: Log;
  #waiting: Write<Value>[] = [];
  #writing?: Promise<void>;
  #recovering?: Promise<void>;
  #hasFailed = false;

  private constructor(folder: string, log: Log) {
    this.#db = new Level(folder, { valueEncoding: 'json' });
    this.#log = log;
  }

  static async open<Value>(folder: string, log: Log): Promise<DurableLevel<Value>> {
    await makeFolder(folder);
    const level = new DurableLevel<Value>(folder, log);
    await level.#db.open().catch((error) => Promise.reject(level.#unavailable(error)));
    return level;
  }

  /** Reading goes on while the disk is full. */
  async read<T>(look: (db: Level<string, Value>) => Promise<T>): Promise<T> {
    try {
      if (this.#hasFailed && this.#db.status !== 'open') await this.#recover();
      return await look(this.#db);
    } catch (error) {
      throw this.#unavailable(error);
    }
  }

  /** Returns false where the change refused. */
  write(key: string, change: Change<Value>): Promise<boolean> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ key, change, resolve, reject });
      this.#writing ??= this.#writeAll();
    });
  }

  async close(): Promise<void> {
    await this.#writing;
    await this.#db.close();
  }

  async #writeAll(): Promise<void> {
    // Writes that are started together go together.
    await new Promise(setImmediate);
    while (this.#waiting.length > 0) {
      const writes = this.#waiting.splice(0);
      await this.#commit(writes).catch((error) => {
        const fault = this.#unavailable(error);
        if (!this.#hasFailed) this.#log.error(fault.message, { folder: this.#db.location });
        this.#hasFailed = true;
        for (const { reject } of writes) reject(fault);
      });
    }
    this.#writing = undefined;
  }

  async #commit(writes: Write<Value>[]): Promise<void> {
    if (this.#hasFailed) await this.#recover();
    const stored = await this.#db.getMany(writes.map(({ key }) => key));
    const changed = new Map<string, Value | undefined>();
    const held = writes.map(({ key, change }, index) => {
      const before = changed.has(key) ? changed.get(key) : stored[index];
      const after = change(before);
      if (after !== false && after !== before) changed.set(key, after);
      return after !== false;
    });
    if (changed.size > 0) {
      await this.#db.batch(
        [...changed].map(([key, value]) => (value === undefined ? { type: 'del', key } : { type: 'put', key, value })),
        { sync: true },
      );
      // LevelDB does not sync the name of a new log file. On macOS, only Node's sync also empties the drive's cache.
      await sync(this.#db.location);
    }
    for (const [index, { resolve }] of writes.entries()) resolve(held[index] === true);
  }

  /**
   * A failed write leaves half a record in LevelDB's log. It would take further writes, and drop them at the next start
   * along with that record. Opening the database again starts a new log.
   */
  #recover(): Promise<void> {
    const reopen = async () => {
      await this.#requireRoom();
      await this.#db.close();
      await this.#db.open();
      this.#hasFailed = false;
      this.#log.info('The ledger can be written again');
    };
    this.#recovering ??= reopen().finally(() => {
      this.#recovering = undefined;
    });
    return this.#recovering;
  }

  /** Opening copies the logs into a table. Without room for that, it is better to stay open for reading. */
  async #requireRoom(): Promise<void> {
    const inFolder = (name: string) => path.join(this.#db.location, name);
    const logs = (await readdir(this.#db.location)).filter((name) => name.endsWith('.log'));
    let bytes = SPARE_BYTES;
    for (const name of logs) bytes += (await stat(inFolder(name))).size;
    await writeFile(inFolder('room'), Buffer.alloc(bytes)).finally(() => rm(inFolder('room'), { force: true }));
  }

  #unavailable(error: unknown): UnavailableError {
    const cause = messageOf((error as Error).cause ?? error).replaceAll(`${this.#db.location}${path.sep}`, '');
    return new UnavailableError(`The service cannot use the disk that holds its ledger: ${cause}`);
  }
}
