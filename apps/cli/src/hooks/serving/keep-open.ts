/** As many sets of settings as one user's clients are likely to have at once. */
const MAX_KEPT = 4;

/** Something that has been opened, and may be used again. */
export interface Reusable<Value> {
  readonly value: Value;
  /** False once opening it anew would give something else. */
  isCurrent(): Promise<boolean>;
  close(): Promise<unknown>;
}

/** Keeps the few things that were used last open, each under the settings that it was opened with. */
export interface KeptOpen<Value> {
  use<Result>(
    key: string,
    open: () => Promise<Reusable<Value>>,
    work: (value: Value) => Promise<Result>,
  ): Promise<Result>;
  /** Closes what is in use too. A later use opens anew. */
  closeAll(): Promise<void>;
}

interface Entry<Value> {
  readonly key: string;
  readonly opening: Promise<Reusable<Value>>;
  users: number;
  closing?: Promise<unknown>;
}

export function keepOpen<Value>(): KeptOpen<Value> {
  /** Least recently used first. */
  const current = new Map<string, Entry<Value>>();
  const unclosed = new Set<Entry<Value>>();

  function close(entry: Entry<Value>) {
    entry.closing ??= entry.opening
      .then((opened) => opened.close())
      .catch(() => {})
      .finally(() => unclosed.delete(entry));
    return entry.closing;
  }

  function retire(entry: Entry<Value>) {
    if (current.get(entry.key) === entry) current.delete(entry.key);
    if (entry.users === 0) void close(entry);
  }

  async function dropIfStale(key: string) {
    const entry = current.get(key);
    const checking = entry?.opening.then((opened) => opened.isCurrent());
    if (entry && !(await checking?.catch(() => false))) retire(entry);
  }

  return {
    async use(key, open, work) {
      await dropIfStale(key);
      const entry = current.get(key) ?? { key, opening: open(), users: 0 };
      entry.users += 1;
      unclosed.add(entry);
      current.delete(key);
      current.set(key, entry);
      for (const old of [...current.values()].slice(0, -MAX_KEPT)) retire(old);
      try {
        return await work((await entry.opening).value);
      } catch (error) {
        // The next use then finds out afresh what is wrong, or that it has been repaired.
        retire(entry);
        throw error;
      } finally {
        entry.users -= 1;
        if (current.get(key) !== entry) retire(entry);
      }
    },

    async closeAll() {
      current.clear();
      await Promise.all([...unclosed].map(close));
    },
  };
}
