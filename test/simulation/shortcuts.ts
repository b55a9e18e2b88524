// A third of a seed's time would go on decoding rows that have not changed. For long runs, the pure functions behind
// that remember their answers. A heavy test checks that this changes no step of a seed.
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import zlib from 'node:zlib';
import { KINDS } from '../../lib/adapters/ledger/kinds.ts';

const memories = [];

/** Makes a method remember its answer for each value of its last argument. */
function remember(owner, method) {
  const compute = owner[method];
  const answers = new Map();
  memories.push(answers);
  owner[method] = (...args) => {
    const key = args.at(-1);
    return answers.get(key) ?? answers.set(key, compute(...args)).get(key);
  };
}

export function takeShortcuts() {
  remember(JSON, 'parse');
  remember(crypto, 'hash');
  for (const { schema } of Object.values(KINDS)) remember(schema, 'parse');
  // Setting up a compressor costs far more than storing a report of four failures as it is.
  Object.assign(zlib, { deflateRawSync: (data) => Buffer.from(data), inflateRawSync: (data) => data });
  syncBuiltinESMExports();
}

export function forget() {
  for (const answers of memories) answers.clear();
}
