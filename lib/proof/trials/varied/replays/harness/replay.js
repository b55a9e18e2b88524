// Pasted into a test file, which may be of any module kind, so it imports nothing. harness.ts says what it does.
export function makeReplay(planPath, logPath, { maxCalls, maxItems, maxRoundMs, maxMsAsWritten }) {
  const builtin = (name) => process.getBuiltinModule(name);
  // A test may fake the global timers, so these come from their module. Only `vm` can end a loop that never yields.
  const [fs, vm, { setTimeout, clearTimeout }] = ['fs', 'vm', 'timers'].map(builtin);
  const [now, write] = [process.uptime, fs.writeSync];
  const [plan, log] = [JSON.parse(fs.readFileSync(planPath, 'utf8')), fs.openSync(logPath, 'a')];
  const [start, context, started] = [new vm.Script('body()'), vm.createContext({}), {}];
  const slotOf = (site, counts) => {
    counts[site] = (counts[site] ?? 0) + 1;
    return `${site}#${counts[site]}`;
  };
  const notes = (site) => round && !(round.counts[site] >= maxCalls);
  const LATE = 'ERR_SCRIPT_EXECUTION_TIMEOUT';
  let round;

  // The code runs with values that nobody chose, so during a round it may not reach outside its process.
  const refuse = (owner, names, applies = () => true) => {
    const apply = (real, self, args) => {
      if (round && applies(args)) throw new Error(`${real.name} is refused in a replay`);
      return Reflect.apply(real, self, args);
    };
    for (const name of Object.getOwnPropertyNames(owner))
      if (names.test(name) && typeof owner[name] === 'function')
        Reflect.set(owner, name, new Proxy(owner[name], { apply }));
  };
  for (const owner of [fs, fs.promises]) {
    refuse(owner, /^(?:rm|unlink|rename|writeFile|append|truncate|mk|l?ch|cp|copy|link|symlink|createWrite)/);
    refuse(owner, /^open(?:Sync)?$/, ([, flags]) => flags && flags !== 'r' && typeof flags !== 'function');
  }
  for (const owner of [process, builtin('child_process')]) refuse(owner, /^(?:spawn|exec|fork|kill$|exit$)/);
  for (const { prototype } of [builtin('net').Socket, builtin('net').Server, builtin('dgram').Socket])
    refuse(prototype, /^(?:connect|listen|bind|send)$/);
  builtin('module').syncBuiltinESMExports();

  // Types are told by name, since Jest runs a test among globals of its own.
  const encode = (whole, other) => {
    let left = maxItems;
    const pairs = (entries) => entries.map((entry) => ['pair', ...entry.map(one)]);
    const one = (value) => {
      const type = value?.constructor?.name;
      if (left-- < 0 || (type === 'String' && value.length > maxItems)) return other(value);
      if (value === null || ['string', 'boolean'].includes(typeof value) || Number.isFinite(value)) return value;
      if (type === 'Array' && value.length <= maxItems) return ['list', ...Array.from(value, one)];
      if (type === 'Set' && value.size <= maxItems) return ['set', ...Array.from(value, one)];
      if (type === 'Map' && value.size <= maxItems) return ['map', ...pairs([...value])];
      return type === 'Object' ? ['object', ...pairs(Object.entries(value))] : other(value);
    };
    return one(whole);
  };
  const decode = (value, others) => {
    if (!Array.isArray(value)) return value;
    const [kind, ...items] = value.map((item) => decode(item, others));
    if (kind === 'other') return others[items[0]];
    if (kind === 'arguments') return items.map(([, item]) => item);
    if (kind === 'object') return Object.fromEntries(items);
    return kind === 'map' ? new Map(items) : kind === 'set' ? new Set(items) : items;
  };
  const label = (value) =>
    Object(value) !== value || value.constructor?.name === 'Date' ? String(value).slice(0, maxItems) : typeof value;
  const shown = (value) => encode(value, (other) => ['other', label(other)]);
  const failure = (error) => ['error', String(error?.name), String(error?.message ?? error).slice(0, 200)];
  const fieldsOf = (value) =>
    value?.mock?.calls ?? (Object.prototype.toString.call(value) === '[object Object]' ? { ...value } : value);

  async function play(test, index, body, given) {
    round = { given, seen: {}, passed: {}, counts: {} };
    const { seen, passed } = round;
    const timeout = typeof index === 'number' ? maxRoundMs : maxMsAsWritten;
    let timer;
    try {
      context.body = body;
      const done = start.runInContext(context, { timeout });
      await Promise.race([done, new Promise((_, reject) => (timer = setTimeout(reject, timeout, { code: LATE })))]);
    } catch (error) {
      if (error?.code === LATE) return;
      seen.end = failure(error);
    } finally {
      clearTimeout(timer);
      round = undefined;
    }
    for (const [slot, args] of Object.entries(passed)) seen[`${slot} after`] = shown(args);
    write(log, `${JSON.stringify([test, index, seen])}\n`);
  }

  return {
    async test(site, body) {
      const test = slotOf(site, started);
      const [rounds = [], deadline] = [plan.rounds[test], now() + plan.seconds];
      await play(test, 'first', body, {});
      for (const [index, given] of rounds.entries()) if (now() < deadline) await play(test, index, body, given);
      if (rounds.length) await play(test, 'last', body, {});
    },
    call(site, args, run) {
      if (!notes(site)) return run(args);
      const { given, seen, passed, counts } = round;
      const [slot, others] = [slotOf(site, counts), []];
      const [, ...written] = encode({ ...args }, (other) => ['other', others.push(other) - 1]);
      if (!plan.seconds) seen[`${slot} given`] = ['arguments', ...written];
      passed[slot] = given[slot] ? decode(given[slot], others) : args;
      const note = (how) => (value) => {
        seen[slot] = how(value);
      };
      try {
        const result = run(passed[slot]);
        if (result?.constructor?.name === 'Promise') result.then(note(shown), note(failure));
        else note(shown)(result);
        return result;
      } catch (error) {
        note(failure)(error);
        throw error;
      }
    },
    see(site, ...operands) {
      if (notes(site)) round.seen[slotOf(site, round.counts)] = shown(operands.map(fieldsOf));
      return Promise.allSettled(operands);
    },
  };
}
