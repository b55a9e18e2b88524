/** Node runs a tick only once no promise has anything left to do, and does so without a turn of the event loop. */
const idle = () => new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));

/** Mulberry32: small, fast, and the same on every machine. */
export function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1) >>> 0;
  const next = () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  return { next, below, chance: (odds) => next() < odds, pick: (items) => items[below(items.length)] };
}

export class Fault extends Error {}

/**
 * Runs processes one outside call at a time, in an order drawn from the seed. Each call may instead fail, take effect
 * and then fail, or be the last thing that its process does.
 */
export function scheduler(random, trace) {
  const waiting = [];
  let count = 0;
  const self = {
    now: Date.UTC(2030, 0, 10, 23),
    faultOdds: 0,
    /** Set by a process that threw something other than an injected fault. */
    crash: undefined,
    isIdle: () => waiting.length === 0,

    /** Starts `work(call)`. `onEnd` gets its value, or nothing where it failed or died. */
    start(name, work, onEnd) {
      // Most processes are brisk. A slow one is overtaken between its calls, which is where races hide.
      const process = { name: `${name}#${++count}`, pace: random.chance(0.25) ? 0.08 : 1, over: false };
      process.end = (outcome) => {
        if (process.over) return;
        process.over = true;
        try {
          onEnd?.(outcome);
        } catch (error) {
          self.crash ??= error;
        }
      };
      const call = (what, effect) =>
        new Promise((resolve, reject) => {
          if (!process.killed) waiting.push({ process, what, effect, resolve, reject });
        });
      work(call).then(
        (value) => process.end({ value }),
        (error) => {
          if (!(error instanceof Fault)) self.crash ??= error;
          process.end();
        },
      );
    },

    async step() {
      await idle();
      if (self.crash) throw self.crash;
      if (waiting.length === 0) return false;
      let index = random.below(waiting.length);
      while (!random.chance(waiting[index].process.pace)) index = random.below(waiting.length);
      const [{ process, what, effect, resolve, reject }] = waiting.splice(index, 1);
      if (process.killed) return true;

      self.now += 1 + random.below(20);
      const fault =
        random.chance(self.faultOdds) && random.pick(['throttled', 'answer lost', 'dies before', 'dies after']);
      trace?.(`${new Date(self.now).toISOString()} ${process.name} ${what} ${fault || ''}`);
      try {
        const value = fault === 'throttled' || fault === 'dies before' ? undefined : await effect();
        if (!fault) resolve(value);
        else if (fault.startsWith('dies')) Object.assign(process, { killed: true }).end();
        else reject(new Fault(fault));
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        reject(error);
      }
      return true;
    },
  };
  return self;
}
