import type { Caller } from "@keelson/core-contracts";
import type { Database, StorePart } from "@keelson/database";
import { defineJob, type Jobs } from "@keelson/jobs";
import { z } from "zod";
import { runtimeFault } from "../faults.js";

/** A job, so that it still happens if a reader is in the way or the process dies first. */
export const scrubJob = (database: Database) =>
  defineJob({
    kind: "store.scrub",
    payload: z.null(),
    maxAttempts: 50,
    run: () => database.scrub(),
  });

export interface EraseDeps {
  readonly database: Database;
  readonly parts: readonly StorePart[];
  readonly jobs: Jobs;
}

/** Asks each part in turn, passing on what the earlier ones erased, all in one transaction. */
export async function eraseEverywhere(
  { database, parts, jobs }: EraseDeps,
  caller: Caller,
  { id, reason }: { id: string; reason: string },
) {
  const erased = await database.transaction(async (tx) => {
    const ids = new Set([id]);
    const counts: Record<string, number> = {};
    for (const part of parts) {
      const own = await part.erase(tx, { ids: [...ids], reason, actor: caller.entityId });
      for (const erasedId of own) ids.add(erasedId);
      if (own.length > 0) counts[part.name] = own.length;
    }
    if (Object.keys(counts).length === 0) {
      const message = `Nothing is stored under the id ${id}, or it is redacted already. Recall shows ids.`;
      throw runtimeFault("record_not_found", message);
    }
    await jobs.enqueue(tx, scrubJob(database), null);
    return counts;
  });

  const scrubbed = await database.scrub().then(
    () => true,
    () => false,
  );
  return { id, erased, scrubbed };
}
