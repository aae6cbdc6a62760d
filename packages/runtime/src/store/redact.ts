import { rm } from "node:fs/promises";
import {
  type Caller,
  getErrorCode,
  getErrorMessage,
  OWNER,
  requirePermission,
  sha256,
  toCanonicalJson,
} from "@keelson/core-contracts";
import { type Database, type StorePart, scrubParts } from "@keelson/database";
import type { EntityGraph } from "@keelson/entity-graph";
import type { Spool } from "@keelson/event-store";
import { defineJob, type Jobs, type JobType } from "@keelson/jobs";
import {
  type ErasureHost,
  type Memory,
  planRedaction,
  type RedactionOptions,
  type RedactionRequest,
  type RedactionResult,
  type RedactionTask,
  recordReach,
  resumeRedaction,
  type SyncRedactor,
  toShownFolder,
  waitForImports,
} from "@keelson/memory";
import { z } from "zod";
import { hasSynced } from "../sync/laptops.js";

export interface RedactDeps {
  readonly database: Database;
  readonly parts: readonly StorePart[];
  readonly spool: Spool;
  readonly jobs: Jobs;
  readonly memory: Memory;
  readonly entities: Pick<EntityGraph, "findLinkedEntities">;
  readonly keelsonHome?: string;
}

export interface Redactor {
  /** Redacts across every part of the store. Without `confirm` it only reads. */
  redact(caller: Caller, request: RedactionRequest): Promise<RedactionResult>;
  /** Repeats, as the owner, what other laptops have erased. */
  readonly forSync: SyncRedactor;
  /** These finish a redaction whose process has died, or whose scrub a reader was in the way of. */
  readonly jobTypes: readonly JobType[];
}

/** A redaction that has begun. Its answer has no name and no text, since it may be kept for a retry. */
const Begun = z.object({
  /** Tells a repeated request from most others, and is too short to confirm a guess at what was asked. */
  tag: z.string(),
  counts: z.custom<Pick<RedactionResult, "erased" | "masked" | "kept" | "projects">>(),
});
type Begun = z.infer<typeof Begun>;

const toTarget = (request: Partial<RedactionRequest>) =>
  toCanonicalJson({ ...request, reason: undefined, confirm: undefined });

/** How long the process that began a redaction has before any other takes it up unasked. */
const HEAD_START_MS = 10 * 60_000;

export function createRedactor({
  database,
  spool,
  parts,
  jobs,
  memory,
  entities,
  keelsonHome,
}: RedactDeps): Redactor {
  const host: ErasureHost = {
    parts,
    findLinkedIds: entities.findLinkedEntities,
    flush: spool.empty,
    flushesEverySpool: spool.isOnly,
  };
  const later = () => ({ runAt: memory.readAs(OWNER).now() + HEAD_START_MS });
  const resume = (task: RedactionTask) =>
    resumeRedaction(memory.readAs({ ...OWNER, entityId: task.actor }), host, task);

  const scrubJob = defineJob({
    kind: "store.scrub",
    payload: Begun.nullable(),
    maxAttempts: 50,
    run: () => scrubParts(database, parts),
  });
  const redactJob = defineJob({
    kind: "store.redact",
    payload: z.object({ id: z.string(), begun: Begun, task: z.custom<RedactionTask>() }),
    maxAttempts: 50,
    run: ({ id, begun, task }) => finish(id, begun, () => resume(task), {}),
  });

  /** Does a stored redaction's work, and then puts a scrub in its place, since it has the words itself. */
  async function finish(
    id: string,
    begun: Begun,
    work: () => Promise<void>,
    when: { runAt?: number } = later(),
  ) {
    await work();
    // What was kept meanwhile for an erased run is dropped as it is written.
    await spool.empty();
    if (keelsonHome) await rm(toShownFolder(keelsonHome), { recursive: true, force: true });
    await database.transaction(async (tx) => {
      await jobs.cancel(tx, id);
      await jobs.enqueue(tx, scrubJob, begun, when);
    });
  }

  /** Scrubs for every redaction that waits for it. If that fails, it is left to their jobs, and this returns why. */
  async function scrub(): Promise<string | undefined> {
    const waiting = await jobs.unfinished(database, scrubJob.kind);
    const problem = await scrubParts(database, parts).then(() => undefined, getErrorMessage);
    const isDone = problem === undefined;
    await database.transaction(async (tx) => {
      for (const { id } of waiting) await (isDone ? jobs.cancel(tx, id) : jobs.wake(tx, id));
    });
    return problem;
  }

  async function redact(
    caller: Caller,
    request: RedactionRequest,
    options: RedactionOptions = {},
  ): Promise<RedactionResult> {
    requirePermission(caller, "store:manage");
    if (request.confirm) await waitForImports({ reader: database });
    // What waits to be written could not otherwise be found.
    if (request.confirm) await Promise.all([spool.empty(), memory.traces.flush()]);
    const tag = sha256(toTarget(request)).slice(0, 2);
    const stopped = (await jobs.listPayloads(database, redactJob)).filter(
      ({ task: { selection, text } }) => toTarget({ ...selection, text }) === toTarget(request),
    );
    const [earlier] = [
      ...stopped.map(({ begun }) => begun),
      ...(await jobs.listPayloads(database, scrubJob)).filter((begun) => begun?.tag === tag),
    ];
    if (request.confirm)
      for (const { id, begun, task } of stopped) await finish(id, begun, () => resume(task));

    const planned = await planRedaction(memory.readAs(caller), host, request, options).catch(
      (error) => {
        if (!earlier || getErrorCode(error) !== "record_not_found") throw error;
      },
    );
    if (!request.confirm) {
      const note = NOTES.preview;
      const found = {
        ...(planned?.report ?? earlier?.counts),
        ...(earlier && { unfinished: true }),
      };
      return { outcome: "confirmation_required", reason: "cannot_be_undone", note, ...found };
    }

    let counts = earlier?.counts;
    if (planned) {
      const { erased, masked, kept, projects } = planned.report;
      counts = { erased, masked, kept, projects };
      const [id, begun] = [memory.readAs(caller).ids("job"), { tag, counts }];
      await database.transaction(async (tx) => {
        await jobs.enqueue(tx, redactJob, { id, begun, task: planned.task }, { id, ...later() });
        await recordReach(tx, planned, options);
      });
      await finish(id, begun, planned.carryOut);
    }
    const problem = await scrub();
    const forLaptops = request.text === undefined ? NOTES.sync : NOTES.syncText;
    const reminder = (await hasSynced(database)) ? forLaptops : [];
    const note = [NOTES[database.dialect.name], reminder, problem ?? []].flat().join(" ");
    return { outcome: "committed", ...counts, scrubbed: problem === undefined, note };
  }

  const forSync: SyncRedactor = {
    ...host,
    redact: (request, options) => redact(OWNER, request, options),
    async scrubAfter(change) {
      await database.transaction((tx) => jobs.enqueue(tx, scrubJob, null, later()));
      const result = await change();
      await scrub();
      return result;
    },
  };
  return { redact, forSync, jobTypes: [redactJob, scrubJob] };
}

const ELSEWHERE = "Not reached: backups, exports, imported files, clients' own transcripts";
const NOTES = {
  preview:
    "Nothing has changed. This cannot be undone: repeat it with confirm once the user agrees.",
  sync: "To erase it from your sync folder and your other laptops, run keelson sync here, and then on each.",
  syncText:
    "To erase it from your sync folder and your other laptops, run keelson sync here, and then on each. They may have the same words in records that this laptop has not seen, so repeat this redaction on each too.",
  sqlite: `${ELSEWHERE}.`,
  postgres: `${ELSEWHERE}, and Postgres's own files and log.`,
};
