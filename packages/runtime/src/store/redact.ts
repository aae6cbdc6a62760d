import { filedUnder } from "@keelson/answering";
import type { ArtifactStore } from "@keelson/artifact-store";
import type { Caller } from "@keelson/core-contracts";
import { requirePermission } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import { eraseAcross, type StorePart, scrubAcross } from "@keelson/database";
import type { EntityGraph } from "@keelson/entity-graph";
import type { Journal } from "@keelson/event-store";
import { defineJob, type Jobs } from "@keelson/jobs";
import { macrosErasedWith } from "@keelson/learning";
import { type Memory, type Redacted, type Redaction, redact } from "@keelson/memory";
import { candidatesOfErased } from "@keelson/promotion";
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
  readonly entities: Pick<EntityGraph, "erasedWith">;
}

/** Carries a preview out of the transaction that it rolls back. */
class Preview {
  readonly found: Awaited<ReturnType<typeof redact>>;
  constructor(found: Preview["found"]) {
    this.found = found;
  }
}

/** Redacts across every part of the store. A preview does the same work, and keeps none of it. */
export async function redactEverywhere(
  { database, journal, artifacts, parts, jobs, memory, entities }: RedactDeps,
  caller: Caller,
  request: Redaction,
): Promise<Redacted> {
  requirePermission(caller, "store:manage");
  const scrub = () => scrubAcross(database, parts);
  try {
    const { erased, masked, job } = await memory.writing(caller, async (to) => {
      // A person's other identities, a conversation's tool calls and its apps' events are not memory's.
      async function filed() {
        const [{ ids = [] }, runs] = [request, await findRuns(journal, to.tx, request)];
        return [
          ...(await entities.erasedWith(to.tx, ids)),
          ...runs,
          ...(await macrosErasedWith({ artifacts, journal }, to.tx, [...ids, ...runs])),
          ...(await filedUnder(to.tx, request)),
        ];
      }
      const found = await redact(
        to,
        parts,
        request,
        request.text === undefined ? await filed() : [],
      );
      const ids = await candidatesOfErased({ artifacts, database }, to.tx);
      const signed = { actor: caller.entityId, reason: "What it was made from has been redacted." };
      if (ids.length > 0) await eraseAcross(to.tx, parts, { ids, ...signed });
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
