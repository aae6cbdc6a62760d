import type { Reader } from "@keelson/database";
import { type RawBuilder, sql } from "kysely";
import { type IndexTotals, parseNumbers, readSharedRevision } from "../storage/statistics.js";
import { buildAdmissionCondition, type IndexScope } from "./filter.js";

export interface EntrySet {
  /** The number of terms of each entry, by its `seq`. */
  readonly sizes: ReadonlyMap<number, number>;
  readonly totals: IndexTotals;
}

export function createEntrySet(entries: readonly (readonly [number, number])[]): EntrySet {
  const totals = { entries: 0, terms: 0 };
  for (const [, size] of entries) {
    // As in a project's totals, an entry with no words is not counted.
    totals.entries += Math.sign(size);
    totals.terms += size;
  }
  return { sizes: new Map(entries), totals };
}

export const joinNumbers = (column: string) =>
  sql`string_agg(cast(${sql.ref(column)} as text), ',')`;

export async function readEntrySet(reader: Reader, condition: RawBuilder<unknown>) {
  const { rows } = await sql<Record<"seqs" | "sizes", string | null>>`
    select ${joinNumbers("seq")} as seqs, ${joinNumbers("term_count")} as sizes
    from search_entries where ${condition}`.execute(reader.tables());
  const sizes = parseNumbers(rows[0]?.sizes ?? null);
  return createEntrySet(
    parseNumbers(rows[0]?.seqs ?? null).map((seq, at) => [seq, sizes[at] ?? 0]),
  );
}

/** With an end user, this is a range of `search_entries_by_reader`, which has every column that is read. */
const admitByLabels = (scope: IndexScope, project: string) =>
  buildAdmissionCondition(scope, { project, everyEndUser: true }, "project");

export async function readOwnEntries(
  reader: Reader,
  scope: IndexScope,
  project: string,
  endUser?: string,
) {
  if (endUser === undefined) return createEntrySet([]);
  return readEntrySet(reader, sql`${admitByLabels(scope, project)} and end_user = ${endUser}`);
}

/** A set takes about 40 bytes for each entry. A small one is quick to read again, and is not kept. */
const MAX_KEPT_SETS = 8;
const MIN_KEPT_ENTRIES = 1000;

/** By reader, so that what a transaction sees before it rolls back is not kept for anyone else. */
const keptSets = new WeakMap<Reader, Map<string, EntrySet & { revision: string }>>();

/** Reads the entries in scope that have no end user. They are the same for every customer, so they are kept until one changes. */
export async function readSharedEntries(
  reader: Reader,
  scope: IndexScope,
  project: string,
): Promise<EntrySet> {
  const kept = keptSets.get(reader) ?? new Map<string, EntrySet & { revision: string }>();
  keptSets.set(reader, kept);
  const key = JSON.stringify([project, scope.projects, scope.sensitivity, scope.domains]);
  // Read first, so that a write in between makes the set look older than it is, and never newer.
  const revision = await readSharedRevision(reader, project);
  const known = kept.get(key);
  const set =
    known?.revision === revision
      ? known
      : await readEntrySet(reader, sql`${admitByLabels(scope, project)} and end_user is null`);

  // The last one used goes to the end, and the first is dropped.
  kept.delete(key);
  if (set.sizes.size >= MIN_KEPT_ENTRIES) kept.set(key, { ...set, revision });
  for (const oldest of [...kept.keys()].slice(0, -MAX_KEPT_SETS)) kept.delete(oldest);
  return set;
}
