import type { Hit } from "@keelson/retrieval";
import type { Reading } from "../deps.js";
import { idsOf } from "../indexing/find.js";
import { confidenceIn } from "../knowing/confidence.js";
import {
  isMemory,
  loadMemories,
  loadRecords,
  loadVersion,
  type Stored,
  type StoredMemory,
} from "../model/records.js";
import { isInScope, isReadable, mayReview } from "../model/visibility.js";
import { directoryFor } from "../people/directory.js";
import { linksOf } from "../people/links.js";
import { conflictsOf } from "./conflict-marks.js";
import { type Item, itemOf, type RecallResult } from "./item.js";
import { markOutdated, standingFor } from "./outdated-marks.js";
import { relatedOf } from "./related.js";

export interface ReadOptions {
  /** What was asked, which helps to find the corrections that bear on the hits. */
  readonly query?: string;
  /** A reviewer asked for forgotten records by that status, to bring one back. */
  readonly forgotten?: boolean;
}

/** The text behind each hit, with its marks. One that the caller may no longer read is left out. */
export async function readHits(
  from: Reading,
  hits: readonly Hit[],
  { query, forgotten = false }: ReadOptions = {},
): Promise<RecallResult[]> {
  const { caller } = from;
  const records = await loadRecords(from, idsOf(hits));
  const mayRead = (record: Stored) =>
    isReadable(caller, record) || (forgotten && mayReview(caller) && isInScope(caller, record));

  const found: { item: RecallResult; record: Stored; isEarlier: boolean }[] = [];
  for (const hit of hits) {
    const record = records.get(hit.id);
    if (!record || !mayRead(record)) continue;
    const shown =
      record.kind === "message" ? record : await loadVersion(from, record, hit.version ?? "");
    if (!shown || !isInScope(caller, shown)) continue;
    const item = { ...itemOf(shown, from.now(), hit), score: Math.round(hit.score * 1000) / 1000 };
    found.push({ item, record, isEarlier: shown.body.text !== record.body.text });
  }

  const current = found.flatMap(({ record, isEarlier }) =>
    isMemory(record) && !isEarlier ? [record] : [],
  );
  const conflicts = await conflictsOf(from, current);
  const directory = found.length > 0 && (await directoryFor(from));
  for (const { item, record, isEarlier } of found) {
    if (directory) Object.assign(item, linksOf(directory, item, record));
    if (!isMemory(record)) continue;
    Object.assign(item, await marksOf(from, record, isEarlier, conflicts.get(record.id)));
  }
  await markOutdated(
    from,
    found.flatMap(({ item }) => (item.kind === "memory" ? [] : item)),
    query,
  );
  return found.map(({ item }) => item);
}

/** The same, where nothing was ranked. */
export async function readItems(from: Reading, hits: readonly Hit[], options?: ReadOptions) {
  return (await readHits(from, hits, options)).map(({ score: _, ...item }): Item => item);
}

export const itemsWithIds = async (from: Reading, ids: readonly string[]) =>
  readItems(from, [...(await loadRecords(from, ids)).values()].map(hitOn));

/** The whole of a record, as a hit. */
export function hitOn(record: Stored): Hit {
  const version = record.kind === "message" ? null : record.version;
  return { id: record.id, version, start: 0, end: record.body.text.length, time: 0, score: 0 };
}

async function marksOf(
  from: Reading,
  memory: StoredMemory,
  isEarlier: boolean,
  conflicts: readonly StoredMemory[] = [],
): Promise<Partial<Item>> {
  const related = (others: readonly StoredMemory[]) =>
    others.map((other) => relatedOf(from, other));
  const standing = await standingFor(from, memory);
  const replaced = await loadMemories(
    from,
    memory.status === "candidate" ? memory.body.supersedes : [],
  );
  const replaces = related(replaced.filter((other) => isInScope(from.caller, other)));
  const confidence = isEarlier ? undefined : await confidenceIn(from, memory);
  return {
    ...(confidence !== undefined && { confidence }),
    ...(isEarlier && { status: "superseded" }),
    ...((isEarlier || standing !== memory) && { outdated: relatedOf(from, standing) }),
    ...(conflicts.length > 0 && { conflicts: related(conflicts.slice(0, 5)) }),
    ...(replaces.length > 0 && { replaces }),
  };
}
