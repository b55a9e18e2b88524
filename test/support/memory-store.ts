/** The `Store` of the simulation. It passes the same contract tests as DynamoDB. */
export function memoryStore() {
  const partitions = new Map();
  const partition = (pk) => partitions.get(pk) ?? partitions.set(pk, new Map()).get(pk);
  const peek = ({ pk, sk }) => partition(pk).get(sk);
  const versionOf = (key) => (typeof peek(key)?.version === 'string' ? peek(key).version : undefined);

  return {
    peek,
    get: async (key) => peek(key),
    getMany: async (keys) => keys.flatMap((key) => peek(key) ?? []),
    async query(pk, { prefix = '', downFrom, upFrom = '', after = '', limit, bytes = Infinity } = {}) {
      const items = [...partition(pk).values()]
        .filter(({ sk }) => sk.startsWith(prefix) && sk >= upFrom && sk > after && (!downFrom || sk <= downFrom))
        .sort((a, b) => (a.sk < b.sk ? -1 : 1));
      let room = bytes;
      return (downFrom ? items.reverse() : items).slice(0, limit).filter(({ data }) => {
        const fits = room > 0;
        room -= data?.length ?? 0;
        return fits;
      });
    },
    async put(item, expected) {
      if (Buffer.byteLength(item.data ?? '') > 399_000)
        throw new Error('Item size has exceeded the maximum allowed size');
      if (versionOf(item) !== expected && versionOf(item) !== item.version) return false;
      partition(item.pk).set(item.sk, item);
      return true;
    },
    async delete(key, expected) {
      if (versionOf(key) !== expected) return false;
      partition(key.pk).delete(key.sk);
      return true;
    },
    async addToSet(key, member, limit, expiresAt) {
      const members = new Set(peek(key)?.members).add(member);
      if (members.size > limit) return false;
      partition(key.pk).set(key.sk, { ...key, members, expiresAt });
      return true;
    },
  };
}
