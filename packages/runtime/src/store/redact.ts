import { findReportedEventIds } from "@keelson/answering";
import type { ArtifactStore } from "@keelson/artifact-store";
import type { Caller } from "@keelson/core-contracts";
import { requirePermission } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import { eraseParts, type StorePart, scrubParts } from "@keelson/database";
import type { EntityGraph } from "@keelson/entity-graph";
import type { Journal } from "@keelson/event-store";
import { defineJob, type Jobs } from "@keelson/jobs";
import { findMacrosToErase } from "@keelson/learning";
import {
  type Memory,
  type RedactionRequest,
  type RedactionResult,
  redactRecords,
} from "@keelson/memory";
import { findCandidatesToErase } from "@keelson/promotion";
import { findRuns } from "@keelson/runs";
import { z } from "zod";

/** A job, so that it still happens if a reader is in the way or the process dies first. */
export const scrubJob = (scrub: () => Promise<void>) =>
  defineJob({ kind: "store.scrub", payload: z.null(), maxAttempts: 50, run: scrub });

export interface RedactDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly artifacts: ArtifactStore;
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
  { database, journal, artifacts, parts, jobs, memory, entities }: RedactDeps,
  caller: Caller,
  request: RedactionRequest,
): Promise<RedactionResult> {
  requirePermission(caller, "store:manage");
  const scrub = () => scrubParts(database, parts);
  try {
    const { erased, masked, job } = await memory.writeAs(caller, async (to) => {
      // A person's other identities, a conversation's tool calls and its apps' events are not memory's.
      async function filed() {
        const [{ ids = [] }, runs] = [request, await findRuns(journal, to.tx, request)];
        return [
          ...(await entities.findLinkedEntities(to.tx, ids)),
          ...runs,
          ...(await findMacrosToErase({ artifacts, journal }, to.tx, [...ids, ...runs])),
          ...(await findReportedEventIds(to.tx, request)),
        ];
      }
      const found = await redactRecords(
        to,
        parts,
        request,
        request.text === undefined ? await filed() : [],
      );
      const ids = await findCandidatesToErase({ artifacts, database }, to.tx);
      const signed = { actor: caller.entityId, reason: "What it was made from has been redacted." };
      if (ids.length > 0) await eraseParts(to.tx, parts, { ids, ...signed });
      if (!request.confirm) throw new Preview(found);
      return { ...found, job: await jobs.enqueue(to.tx, scrubJob(scrub), null) };
    });
    const scrubbed = await scrub().then(
      () => true,
      () => false,
    );
    if (scrubbed) await database.transaction((tx) => jobs.cancel(tx, job));
    return {
      outcome: "committed",
      erased,
      masked,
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
