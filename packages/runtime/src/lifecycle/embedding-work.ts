import type { Transaction } from "@keelson/database";
import type { Follower } from "@keelson/event-store";
import type { JobType } from "@keelson/jobs";
import { defineJob, type Jobs } from "@keelson/jobs";
import { memoryEvents } from "@keelson/memory";
import { z } from "zod";

export interface EmbeddingWork {
  readonly job: JobType;
  /** Queues the job after each write to memory. */
  readonly follower: Follower;
  schedule(tx: Transaction): Promise<void>;
}

/** Vectors are made by a job, so that an embedder that is down holds up no write. */
export function createEmbeddingWork(
  fill: (signal: AbortSignal) => Promise<unknown>,
  jobs: Jobs,
): EmbeddingWork {
  const job = defineJob({
    kind: "index.embed",
    payload: z.null(),
    maxAttempts: 1000,
    run: async (_, { signal }) => void (await fill(signal)),
  });

  /** Keeps two jobs pending: the first may have looked already, and the second covers later writes. */
  async function schedule(tx: Transaction): Promise<void> {
    const waiting = (await jobs.unfinished(tx, job.kind)).filter(
      ({ status }) => status === "pending",
    );
    // A failing job is replaced, since it would back off ever longer though the embedder may be back.
    const failing = waiting.filter(({ error }) => error !== null);
    for (const { id } of failing) await jobs.cancel(tx, id);
    if (waiting.length - failing.length < 2) await jobs.enqueue(tx, job, null);
  }

  const follower: Follower = {
    name: "embedder",
    types: memoryEvents.map(({ type }) => type),
    handle: schedule,
  };
  return { job, follower, schedule };
}
