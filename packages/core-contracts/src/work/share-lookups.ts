interface Waiting<Key, Row> {
  readonly keys: readonly Key[];
  resolve(rows: readonly Row[]): void;
  reject(error: unknown): void;
}

/** Longer lists gain nothing by company, and would hold up the short ones. */
const MAX_KEYS = 200;

/**
 * Lets the callers of a frequent lookup share round trips to one source, such as a database. Those who ask while it is
 * under way are all answered by the next one, so nobody gets an answer that was read before they asked. Each gets all
 * of its rows, and picks their own.
 */
export function shareLookups<Source extends object, Key, Row>(
  lookUp: (source: Source, keys: readonly Key[]) => Promise<Row[]>,
): (source: Source, keys: readonly Key[]) => Promise<readonly Row[]> {
  /** A source is in here while a lookup in it is under way. */
  const queues = new WeakMap<Source, Waiting<Key, Row>[]>();

  async function answer(source: Source, group: readonly Waiting<Key, Row>[]): Promise<void> {
    try {
      const rows = await lookUp(source, [...new Set(group.flatMap(({ keys }) => keys))]);
      for (const { resolve } of group) resolve(rows);
    } catch (error) {
      // One caller's key may be what the source refused.
      if (group.length > 1) for (const one of group) void answer(source, [one]);
      else group[0]?.reject(error);
    }
  }

  async function drain(source: Source, queue: Waiting<Key, Row>[]) {
    queues.set(source, queue);
    while (queue.length > 0) await answer(source, queue.splice(0));
    queues.delete(source);
  }

  return (source, keys) =>
    keys.length > MAX_KEYS
      ? lookUp(source, keys)
      : new Promise((resolve, reject) => {
          const waiting = { keys, resolve, reject };
          if (!queues.get(source)?.push(waiting)) void drain(source, [waiting]);
        });
}
