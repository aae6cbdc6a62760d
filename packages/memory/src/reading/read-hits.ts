import { toIso } from "@keelson/core-contracts";
import type { Hit } from "@keelson/retrieval";
import type { RecallHit } from "@keelson/runs";
import type { ReadContext } from "../deps.js";
import { toIds } from "../indexing/find.js";
import { computeConfidence } from "../knowing/confidence.js";
import {
  isMemory,
  loadMemories,
  loadRecords,
  loadVersion,
  type StoredMemory,
  type StoredRecord,
} from "../model/records.js";
import { isInScope, isReadable, mayReview } from "../model/visibility.js";
import { loadDirectory } from "../people/directory.js";
import { linkPeople } from "../people/links.js";
import { markGoneFiles } from "../work/gone-files.js";
import { findCurrentConflicts } from "./conflict-marks.js";
import { type Item, type RecallResult, toItem } from "./item.js";
import { findLatestReplacement, markOutdated } from "./outdated-marks.js";
import { toRelatedMemory } from "./related.js";

export interface ReadHitsOptions {
  /** What was asked, which helps to find the corrections that bear on the hits. */
  readonly query?: string;
  /** Include forgotten records, which a reviewer lists in order to restore one. */
  readonly forgotten?: boolean;
  /** The items are for the checkpoint and are not shown, so their files are not looked for. */
  readonly isEvidence?: boolean;
}

/**
 * Loads each hit's text, with its conflicts and corrections. A hit that the caller may no longer
 * read is left out.
 */
export async function readHits(
  from: ReadContext,
  hits: readonly RecallHit[],
  { query, forgotten = false, isEvidence }: ReadHitsOptions = {},
): Promise<RecallResult[]> {
  const { caller } = from;
  const records = await loadRecords(from, toIds(hits));
  const mayRead = (record: StoredRecord) =>
    isReadable(caller, record) || (forgotten && mayReview(caller) && isInScope(caller, record));

  const found: { item: RecallResult; record: StoredRecord; hit: RecallHit; isEarlier: boolean }[] =
    [];
  for (const hit of hits) {
    const record = records.get(hit.id);
    if (!record || !mayRead(record)) continue;
    const shown =
      record.kind === "message" ? record : await loadVersion(from, record, hit.version ?? "");
    if (!shown || !isInScope(caller, shown)) continue;
    const item: RecallResult = {
      ...toItem(shown, from.now(), hit),
      score: Math.round(hit.score * 1000) / 1000,
    };
    if (hit.later) item.later = { id: hit.later.id, time: toIso(hit.later.time) };
    found.push({ item, record, hit, isEarlier: shown.body.text !== record.body.text });
  }

  const current = found.flatMap(({ record, isEarlier }) =>
    isMemory(record) && !isEarlier ? [record] : [],
  );
  const conflicts = await findCurrentConflicts(from, current);
  const directory = found.length > 0 && (await loadDirectory(from));
  for (const { item, record, hit, isEarlier } of found) {
    if (directory) Object.assign(item, linkPeople(directory, item, record));
    if (!isMemory(record)) continue;
    Object.assign(item, await readMarks(from, record, hit, isEarlier, conflicts.get(record.id)));
  }
  await markOutdated(
    from,
    found.flatMap(({ item }) => (item.kind === "memory" && !item.role ? [] : item)),
    query,
  );
  if (!isEvidence)
    await markGoneFiles(
      from,
      found.flatMap(({ item, record }) => (isMemory(record) ? { item, record } : [])),
    );
  return found.map(({ item }) => item);
}

/** Like `readHits`, but without scores. */
export async function readItems(
  from: ReadContext,
  hits: readonly Hit[],
  options?: ReadHitsOptions,
) {
  return (await readHits(from, hits, options)).map(({ score: _, ...item }): Item => item);
}

/** Reads the items that have these ids, leaving out any that the caller may not read. */
export const readItemsById = async (from: ReadContext, ids: readonly string[]) =>
  readItems(from, [...(await loadRecords(from, ids)).values()].map(toWholeHit));

/** The whole of a record, as a hit. */
export function toWholeHit(record: StoredRecord): Hit {
  const version = record.kind === "message" ? null : record.version;
  return { id: record.id, version, start: 0, end: record.body.text.length, time: 0, score: 0 };
}

async function readMarks(
  from: ReadContext,
  memory: StoredMemory,
  hit: RecallHit,
  isEarlier: boolean,
  conflicts: readonly StoredMemory[] = [],
): Promise<Partial<Item>> {
  const related = (others: readonly StoredMemory[]) =>
    others.map((other) => toRelatedMemory(from, other));
  const latest = await findLatestReplacement(from, memory);
  const replaced = await loadMemories(
    from,
    memory.status === "candidate" ? memory.body.supersedes : hit.replaced ? [hit.replaced] : [],
  );
  const replaces = related(replaced.filter((other) => isInScope(from.caller, other)));
  const confidence = isEarlier ? undefined : await computeConfidence(from, memory);
  return {
    ...(confidence !== undefined && { confidence }),
    ...(isEarlier && { status: "superseded" }),
    ...((isEarlier || latest !== memory) && { outdated: toRelatedMemory(from, latest) }),
    ...(conflicts.length > 0 && { conflicts: related(conflicts.slice(0, 5)) }),
    ...(replaces.length > 0 && { replaces }),
  };
}
