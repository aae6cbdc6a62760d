import type { Page } from "@keelson/core-contracts";
import type { Reader, Transaction } from "@keelson/database";
import { definePortableTables, listProjectsInScope, type StorePart } from "@keelson/database";
import {
  analyseAhead,
  createEntryAnalyser,
  type EntryAnalyser,
  type EntryText,
} from "./analysis/analyse-entry.js";
import type { Entry, Hit, TextLocator } from "./entry.js";
import { type BrowseRequest, browse } from "./search/browse.js";
import type { IndexScope } from "./search/filter.js";
import { countKeyWords, type Found, type Search, search } from "./search/search.js";
import { migrations } from "./storage/migrations.js";
import { scrubPostings } from "./storage/scrub-postings.js";
import { dropTraces, findTrace, storeTraces } from "./storage/traces.js";
import {
  addEntries,
  clearEntries,
  findLastEntry,
  readFacetState,
  removeEntries,
  trimEntries,
} from "./storage/write-entries.js";
import { createNearestSearch } from "./vectors/nearest.js";
import {
  countUnembedded,
  dropUnusedVectors,
  listUnembedded,
  storeVectors,
} from "./vectors/write-vectors.js";

/** Settings for `createTextIndex`. */
export interface TextIndexOptions {
  /** The most postings that one search reads in full. 10,000 by default. */
  readonly postingBudget?: number;
}

/** A text and vector index. It stores terms and offsets, and its caller stores the text. */
export interface TextIndex {
  /** The index's tables. Migrate a database with this before using the index on it. */
  readonly part: StorePart;
  /** Indexes records that have no entries yet. */
  add(tx: Transaction, entries: readonly Entry[]): Promise<void>;
  /**
   * Replaces all the entries of the records that have these ids. Unchanged text keeps its vectors.
   * With `keepVectors` all text does, until `vectors.dropUnused`.
   */
  replace(
    tx: Transaction,
    ids: readonly string[],
    entries: readonly Entry[],
    options?: { keepVectors?: boolean },
  ): Promise<void>;
  /**
   * Analyses texts before a transaction opens. The result is this same index, whose `add` and
   * `replace` do not analyse them again.
   */
  analyseAhead(texts: readonly EntryText[]): TextIndex;
  /**
   * For a record that is indexed in several transactions: finds its entry that was added last, and
   * removes up to `count` from the end. `trim` leaves the first entry and all vectors, and says whether more could go.
   */
  findLast(reader: Reader, id: string): Promise<TextLocator | undefined>;
  trim(tx: Transaction, id: string, count: number): Promise<boolean>;
  /** Counts the entries that have a facet, and numbers the last. If both stay the same, so have the entries. */
  readFacetState(
    reader: Reader,
    project: string,
    facet: string,
  ): Promise<{ count: number; last: number }>;
  /** Removes every entry, ahead of a rebuild. Vectors stay, for the entries that come back. */
  clear(tx: Transaction): Promise<void>;
  /** Ranks the entries that match a query, within the scope. */
  search(reader: Reader, scope: IndexScope, search: Search): Promise<Found>;
  /** Says how many entries have each of a query's key words. */
  readonly countKeyWords: typeof countKeyWords;
  /** Lists entries by filter alone, newest first. */
  browse(reader: Reader, scope: IndexScope, browse: BrowseRequest): Promise<Page<Hit>>;
  /** Lists the projects that have entries within the scope. */
  projects(reader: Reader, scope: IndexScope): Promise<string[]>;
  /** For search by meaning: list the entries that lack a vector, embed them, and store the result. */
  readonly vectors: {
    lacking: typeof listUnembedded;
    countLacking: typeof countUnembedded;
    store: typeof storeVectors;
    dropUnused: typeof dropUnusedVectors;
  };
  /** Stores and finds the traces of the last 1,000 searches. */
  readonly traces: { keep: typeof storeTraces; find: typeof findTrace };
}

/** Creates an index that works on any database to which its `part` has been migrated. */
export function createTextIndex({ postingBudget = 10_000 }: TextIndexOptions = {}): TextIndex {
  const deps = { postingBudget, nearest: createNearestSearch() };
  const buildIndex = (analyser: EntryAnalyser): TextIndex => ({
    part: {
      name: "index",
      migrations,
      async erase(tx, { ids }) {
        const removed = await removeEntries(tx, ids);
        await dropUnusedVectors(tx, ids);
        await dropTraces(tx);
        return removed;
      },
      scrub: scrubPostings,
      // The index is a projection: it is rebuilt after a load, and holds no hashes.
      ...definePortableTables({}),
    },
    add: (tx, entries) => addEntries(analyser, tx, entries),
    async replace(tx, ids, entries, { keepVectors } = {}) {
      const removed = await removeEntries(tx, ids);
      await addEntries(analyser, tx, entries);
      if (!keepVectors) await dropUnusedVectors(tx, removed);
    },
    analyseAhead: (texts) => buildIndex(analyseAhead(analyser, texts)),
    findLast: findLastEntry,
    trim: trimEntries,
    readFacetState,
    clear: clearEntries,
    browse,
    countKeyWords,
    projects: (reader, scope) => listProjectsInScope(reader, "search_entries", scope),
    search: (reader, scope, request) => search(deps, reader, scope, request),
    vectors: {
      lacking: listUnembedded,
      countLacking: countUnembedded,
      store: storeVectors,
      dropUnused: dropUnusedVectors,
    },
    traces: { keep: storeTraces, find: findTrace },
  });
  return buildIndex(createEntryAnalyser());
}
