import { OWNER } from "@keelson/core-contracts";
import { type StorePart, scrubAcross, type Transaction } from "@keelson/database/internal";
import { type Agent, createRunQueue, createSchedules } from "@keelson/execution/internal";
import { createJobs, type Jobs } from "@keelson/jobs";
import { fillVectors } from "@keelson/memory/internal";
import type { KeelsonConfig } from "../config/config.js";
import { webhookJob } from "../gate/webhook.js";
import { builtInSchedules, type ScheduleNeeds } from "../lifecycle/built-in-schedules.js";
import { embeddingWork } from "../lifecycle/embedding-work.js";
import { scrubJob } from "../store/redact.js";
import type { Stores } from "./stores.js";

/** What jobs use when they run. All of it is built after them, since it enqueues them. */
export interface JobNeeds extends ScheduleNeeds {
  readonly agent: Agent;
  readonly parts: readonly StorePart[];
}

/** The one scheduler, with every kind of job. */
export function assembleWork(
  { database, now, ids }: Stores,
  config: KeelsonConfig,
  later: () => JobNeeds,
) {
  const [theAgent, theJobs] = [() => later().agent.deps, (): Jobs => jobs];
  const embedding =
    config.embedder &&
    embeddingWork((signal) => fillVectors(later().memory.reading(OWNER), { signal }), theJobs);
  const receiver = config.gateway?.webhook;
  const webhook = receiver && webhookJob(receiver, now, config.onError);
  const queue = createRunQueue(theAgent, theJobs);
  const schedules = createSchedules(theAgent, theJobs, builtInSchedules(later));

  const jobs: Jobs = createJobs({
    database,
    types: [
      scrubJob(() => scrubAcross(database, later().parts)),
      ...(embedding ? [embedding.job] : []),
      ...(webhook ? [webhook] : []),
      queue.job,
      schedules.job,
      ...(config.jobs ?? []),
    ],
    now,
    ids,
  });
  const onHeld =
    webhook &&
    (async (tx: Transaction, hold: { id: string; run: string }) =>
      void (await jobs.enqueue(tx, webhook, { ...hold }, { subject: hold.run })));

  return { jobs, queue, schedules, embedding, onHeld };
}

export type Work = ReturnType<typeof assembleWork>;
