import type { Database, Transaction } from "../database.js";
import type { Erasure, StorePart, Strike } from "./store-part.js";

/** Asks each part in turn, passing on what the earlier ones erased. Returns the ids by part. */
export async function eraseAcross(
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

/** Blacks text out of every part that keeps any, and returns the ids of the records that changed. */
export async function strikeAcross(tx: Transaction, parts: readonly StorePart[], strike: Strike) {
  const struck: string[][] = [];
  for (const part of parts) struck.push((await part.strike?.(tx, strike, struck.flat())) ?? []);
  return struck.flat();
}

/** Clears what erasure leaves in indexes and files. It takes time in proportion to the store. */
export async function scrubAcross(database: Database, parts: readonly StorePart[]): Promise<void> {
  await database.transaction(async (tx) => {
    for (const part of parts) await part.scrub?.(tx);
  });
  await database.scrub();
}
