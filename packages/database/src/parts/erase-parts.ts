import type { Database, Transaction } from "../database.js";
import type { Erasure, StorePart, TextRedaction } from "./store-part.js";

/**
 * Erases records from each part in turn. Each part is also given the ids that earlier parts erased,
 * so that it can erase what depends on them. Returns the erased ids by part name.
 */
export async function eraseParts(
  tx: Transaction,
  parts: readonly StorePart[],
  erasure: Erasure,
): Promise<Map<string, string[]>> {
  const ids = new Set(erasure.ids);
  const byPart = new Map<string, string[]>();
  for (const part of parts) {
    const own = await part.erase(tx, { ...erasure, ids: [...ids] });
    for (const id of own) ids.add(id);
    if (own.length > 0) byPart.set(part.name, own);
  }
  return byPart;
}

/** Redacts text in every part that stores any, and returns the ids of the records that changed. */
export async function redactPartsText(
  tx: Transaction,
  parts: readonly StorePart[],
  redaction: TextRedaction,
) {
  const changed: string[][] = [];
  for (const part of parts)
    changed.push((await part.redactText?.(tx, redaction, changed.flat())) ?? []);
  return changed.flat();
}

/** Clears what erasure leaves in indexes and files. It takes time in proportion to the store, but others can write meanwhile. */
export async function scrubParts(database: Database, parts: readonly StorePart[]): Promise<void> {
  for (const part of parts) await part.scrub?.(database);
  await database.scrub();
}
