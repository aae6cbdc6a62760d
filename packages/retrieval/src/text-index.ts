import type { Page } from "@keelson/core-contracts";
import type { Reader, Transaction } from "@keelson/database";
import { portableTables, projectsIn, type StorePart } from "@keelson/database/internal";
import { createTermWriter } from "./analysis/term-string.js";
import type { Entry, Hit } from "./entry.js";
import { type Browse, browse } from "./search/browse.js";
import type { IndexScope } from "./search/filter.js";
import { type Found, type Search, search } from "./search/search.js";
import { migrations } from "./storage/tables.js";
import { dropTraces, findTrace, keepTraces } from "./storage/traces.js";
import { add, clear, remove, scrub } from "./storage/write-entries.js";
import { createNearest } from "./vectors/nearest.js";
import {
  countUnembedded,
  dropUnusedVectors,
  storeVectors,
  unembedded,
} from "./vectors/write-vectors.js";

export interface TextIndexOptions {
  /** The most postings that one search reads in full. 10,000 by default. */
  readonly postingBudget?: number;
}

export interface TextIndex {
  readonly part: StorePart;
  /** Indexes records that have no entries yet. */
  add(tx: Transaction, entries: readonly Entry[]): Promise<void>;
  /** Puts these entries in place of all that the records had. Unchanged text keeps its vectors. */
  replace(tx: Transaction, ids: readonly string[], entries: readonly Entry[]): Promise<void>;
  /** Removes every entry, ahead of a rebuild. Vectors stay, for the entries that come back. */
  clear(tx: Transaction): Promise<void>;
  search(reader: Reader, scope: IndexScope, search: Search): Promise<Found>;
  browse(reader: Reader, scope: IndexScope, browse: Browse): Promise<Page<Hit>>;
  projects(reader: Reader, scope: IndexScope): Promise<string[]>;
  readonly vectors: {
    lacking: typeof unembedded;
    countLacking: typeof countUnembedded;
    store: typeof storeVectors;
  };
  readonly traces: { keep: typeof keepTraces; find: typeof findTrace };
}

export function createTextIndex({ postingBudget = 10_000 }: TextIndexOptions = {}): TextIndex {
  const writeTerms = createTermWriter();
  const deps = { postingBudget, nearest: createNearest() };
  return {
    part: {
      name: "index",
      migrations,
      async erase(tx, { ids }) {
        const removed = await remove(tx, ids);
        await dropUnusedVectors(tx, ids);
        await dropTraces(tx);
        return removed;
      },
      scrub,
      // The index is a projection: it is rebuilt after a load, and holds no hashes.
      ...portableTables({}),
    },
    add: (tx, entries) => add(writeTerms, tx, entries),
    async replace(tx, ids, entries) {
      const removed = await remove(tx, ids);
      await add(writeTerms, tx, entries);
      await dropUnusedVectors(tx, removed);
    },
    clear,
    browse,
    projects: (reader, scope) => projectsIn(reader, "search_entries", scope),
    search: (reader, scope, request) => search(deps, reader, scope, request),
    vectors: { lacking: unembedded, countLacking: countUnembedded, store: storeVectors },
    traces: { keep: keepTraces, find: findTrace },
  };
}
