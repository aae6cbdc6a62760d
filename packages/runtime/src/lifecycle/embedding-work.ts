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

/** A job that gives vectors to whatever lacks them, so an embedder that is down holds up no write. */
export function embeddingWork(
  fill: (signal: AbortSignal) => Promise<unknown>,
  jobs: Jobs,
): EmbeddingWork {
  const job = defineJob({
    kind: "index.embed",
    payload: z.null(),
    maxAttempts: 1000,
    run: async (_, { signal }) => void (await fill(signal)),
  });

  /** One may be under way, and have looked already. A second covers whatever comes after that. */
  async function schedule(tx: Transaction): Promise<void> {
    const waiting = (await jobs.unfinished(tx, job.kind)).filter(
      ({ status }) => status === "pending",
    );
    // One that has failed would wait ever longer, though the embedder may be back.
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
