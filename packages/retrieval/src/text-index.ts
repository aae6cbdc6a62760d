import type { Page } from "@keelson/core-contracts";
import { portableTables, type Reader, type StorePart, type Transaction } from "@keelson/database";
import type { Entry, Hit } from "./entry.js";
import { type Browse, browse, projectsIn } from "./search/browse.js";
import type { IndexScope } from "./search/filter.js";
import { type Found, type Search, search } from "./search/search.js";
import { migrations } from "./storage/tables.js";
import { add, clear, remove, scrub } from "./storage/write-entries.js";

export interface TextIndexOptions {
  /** The most postings that one search reads in full. 6,000 by default. */
  readonly postingBudget?: number;
}

export interface TextIndex {
  readonly part: StorePart;
  add(tx: Transaction, entries: readonly Entry[]): Promise<void>;
  remove(tx: Transaction, ids: readonly string[]): Promise<string[]>;
  clear(tx: Transaction): Promise<void>;
  search(reader: Reader, scope: IndexScope, search: Search): Promise<Found>;
  browse(reader: Reader, scope: IndexScope, browse: Browse): Promise<Page<Hit>>;
  projects(reader: Reader, scope: IndexScope): Promise<string[]>;
}

export function createTextIndex({ postingBudget = 6000 }: TextIndexOptions = {}): TextIndex {
  return {
    part: {
      name: "index",
      migrations,
      erase: (tx, { ids }) => remove(tx, ids),
      scrub,
      // The index is a projection: it is rebuilt after a load, and holds no hashes.
      ...portableTables({}),
    },
    add,
    remove,
    clear,
    browse,
    projects: projectsIn,
    search: (reader, scope, request) => search(postingBudget, reader, scope, request),
  };
}
