import type { Caller } from "@keelson/core-contracts";
import { requirePermission } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import { type StorePart, scrubParts } from "@keelson/database";
import type { EntityGraph } from "@keelson/entity-graph";
import { defineJob, type Jobs } from "@keelson/jobs";
import {
  type ErasureHost,
  type Memory,
  type RedactionRequest,
  type RedactionResult,
  redactRecords,
} from "@keelson/memory";
import { z } from "zod";

/** A job, so that it still happens if a reader is in the way or the process dies first. */
export const scrubJob = (scrub: () => Promise<void>) =>
  defineJob({ kind: "store.scrub", payload: z.null(), maxAttempts: 50, run: scrub });

export interface RedactDeps {
  readonly database: Database;
  readonly parts: readonly StorePart[];
  readonly jobs: Jobs;
  readonly memory: Memory;
  readonly entities: Pick<EntityGraph, "findLinkedEntities">;
}

/** Carries a preview out of the transaction that it rolls back. */
class Preview {
  readonly found: Awaited<ReturnType<typeof redactRecords>>;
  constructor(found: Preview["found"]) {
    this.found = found;
  }
}

/** Redacts across every part of the store. A preview does the same work, and keeps none of it. */
export async function redactEverywhere(
  { database, parts, jobs, memory, entities }: RedactDeps,
  caller: Caller,
  request: RedactionRequest,
): Promise<RedactionResult> {
  requirePermission(caller, "store:manage");
  const scrub = () => scrubParts(database, parts);
  const host: ErasureHost = { parts, findLinkedIds: entities.findLinkedEntities };
  try {
    const { erased, masked, kept, projects, job } = await memory.writeAs(caller, async (to) => {
      const found = await redactRecords(to, host, request);
      if (!request.confirm) throw new Preview(found);
      return { ...found, job: await jobs.enqueue(to.tx, scrubJob(scrub), null) };
    });
    const scrubbed = await scrub().then(
      () => true,
      () => false,
    );
    if (scrubbed) await database.transaction((tx) => jobs.cancel(tx, job));
    // This answer may be kept for a retry, so it has no name and no text.
    return {
      outcome: "committed",
      erased,
      masked,
      kept,
      projects,
      scrubbed,
      note: OUT_OF_REACH[database.dialect.name],
    };
  } catch (error) {
    if (!(error instanceof Preview)) throw error;
    const note =
      "Nothing has changed. This cannot be undone: repeat it with confirm once the user agrees.";
    return { outcome: "confirmation_required", reason: "cannot_be_undone", note, ...error.found };
  }
}

const ELSEWHERE = "Not reached: backups, exports, imported files, clients' own transcripts";
const OUT_OF_REACH = {
  sqlite: `${ELSEWHERE}.`,
  postgres: `${ELSEWHERE}, and Postgres's own files and log.`,
};
