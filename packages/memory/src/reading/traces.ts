import type { Caller } from "@keelson/core-contracts";
import { deriveId, isPermitted, toIso } from "@keelson/core-contracts";
import type { SearchStage, StoredTrace } from "@keelson/retrieval";
import { z } from "zod";
import type { MemoryDeps, ReadContext } from "../deps.js";
import { memoryFault } from "../faults.js";
import { clipText } from "../text/sentences.js";
import { readItems } from "./read-hits.js";

export const ShownTrace = z.object({
  id: z.string(),
  project: z.string(),
  time: z.string(),
  stages: z.array(
    z.object({
      stage: z.string(),
      status: z.enum(["ran", "skipped"]),
      count: z.int().optional(),
      note: z.string().optional(),
      candidates: z
        .array(z.object({ id: z.string(), score: z.number(), text: z.string() }))
        .describe("The first 20, by this stage's own score."),
    }),
  ),
});

const WRITE_AFTER_MS = 500;

const toAskerKey = ({ entityId, onBehalfOf }: Caller) =>
  JSON.stringify([entityId, onBehalfOf?.endUser]);

/** Stores traces a moment after their recalls have been answered, so that no read waits for a write. */
export interface TraceKeeper {
  /** Queues a trace and returns its id, which is equal for equal traces. No word of the query is kept. */
  keep(caller: Caller, project: string, stages: readonly SearchStage[]): string;
  /** Stores the queued traces at once. */
  flush(): Promise<void>;
}

export function createTraceKeeper({ database, index, now }: MemoryDeps): TraceKeeper {
  let waiting: StoredTrace[] = [];
  let timer: NodeJS.Timeout | undefined;
  let writing: Promise<void> = Promise.resolve();

  function flush(): Promise<void> {
    const traces = waiting;
    clearTimeout(timer);
    [waiting, timer] = [[], undefined];
    // Failing to store a trace is ignored. Whoever asks for that trace is told that it is missing.
    if (traces.length > 0)
      writing = writing
        .then(() => database.transaction((tx) => index.traces.keep(tx, traces)))
        .catch(() => {});
    return writing;
  }

  return {
    flush,
    keep(caller, project, found) {
      const stages = found.map(({ note, ...stage }) =>
        stage.status === "skipped" ? { ...stage, note } : stage,
      );
      const id = deriveId("trc", project, JSON.stringify(stages));
      waiting.push({ id, project, asker: toAskerKey(caller), time: now(), stages });
      timer ??= setTimeout(flush, WRITE_AFTER_MS).unref();
      return id;
    },
  };
}

/**
 * The owner may see anyone's trace. Candidates are read again, so any that the caller can no longer
 * read are left out.
 */
export async function showTrace(
  from: ReadContext,
  id?: string,
): Promise<z.infer<typeof ShownTrace>> {
  const { caller, index, reader } = from;
  const trace = await index.traces.find(
    reader,
    isPermitted(caller, "store:manage") ? undefined : toAskerKey(caller),
    id,
  );
  if (!trace)
    throw memoryFault(
      "record_not_found",
      `There is no trace${id ? ` ${id}` : ""}. The last 1,000 are kept, until anything is redacted.`,
    );

  const stages = [];
  for (const { candidates: hits = [], ...stage } of trace.stages) {
    const candidates = [];
    for (const hit of hits) {
      for (const { id, text } of await readItems(from, [hit]))
        candidates.push({ id, score: hit.score, text: clipText(text, 100) });
    }
    stages.push({ ...stage, candidates });
  }
  return { id: trace.id, project: trace.project, time: toIso(trace.time), stages };
}
