import { FULL_GRANT, pause, repeat } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import { deriveEventId } from "@keelson/event-store";
import { RunCancelled, RunPaused } from "../events.js";
import { runFault } from "../faults.js";
import type { Run, RunStores } from "../run.js";
import { toMarkIdentity } from "../run.js";

/** A run's signals have a stream of their own, so that finding the last of them never reads the run. */
export const toSignalStream = ({ id }: Pick<Run, "id">) => `signals/${id}`;

/** The mark of a run's first signal, by which one lookup tells that a run has had none. */
export const FIRST_SIGNAL = "first signal";

export type Halt = "paused" | "cancelled";

/** Reads whether a run is paused or cancelled. It uses only the events' types, which survive erasure. */
export async function readHalt(journal: Journal, reader: Reader, run: Pick<Run, "id" | "project">) {
  const first = await journal.stored(reader, [
    deriveEventId(run.project, toMarkIdentity(run, FIRST_SIGNAL)),
  ]);
  if (first.size === 0) return undefined;
  let halt: Halt | undefined;
  for await (const { type } of journal.readStream(reader, FULL_GRANT, toSignalStream(run)))
    halt =
      type === RunPaused.type ? "paused" : type === RunCancelled.type ? "cancelled" : undefined;
  return halt;
}

/** Throws `run_paused` or `run_cancelled` if a person has stopped the run. */
export async function requireNotHalted({ journal, database }: RunStores, run: Run): Promise<void> {
  const { id } = run;
  const halt = await readHalt(journal, database, run);
  if (halt === "paused")
    throw runFault(
      "run_paused",
      `Run ${id} is paused. It goes on after: keelson runs resume ${id}`,
    );
  if (halt)
    throw runFault("run_cancelled", `Run ${id} has been cancelled. Start another conversation.`);
}

/** Tells the process that drives a run when the run is paused or cancelled. */
export interface SignalWatch {
  /** Aborts when the run is cancelled, or its caller leaves. */
  readonly signal: AbortSignal;
  isCancelled(): boolean;
  /** To call before each step. It waits while the run is paused, and throws once the run is over. */
  waitUntilRunning(): Promise<void>;
  stop(): Promise<void>;
}

const POLL_MS = 250;

/** Lets signals from any process reach a run that this process drives. */
export function watchSignals(
  { database, journal }: RunStores,
  run: Run,
  given?: AbortSignal,
): SignalWatch {
  const cancelled = new AbortController();
  const signal = AbortSignal.any([cancelled.signal, ...(given ? [given] : [])]);

  async function poll() {
    const halt = await readHalt(journal, database, run);
    if (halt === "cancelled") cancelled.abort();
    return halt;
  }
  // A failed poll is no reason to end a step. The poll before the next step will throw.
  const { stop } = repeat(poll, { pauseMs: POLL_MS, onError: () => {} });

  return {
    signal,
    stop,
    isCancelled: () => cancelled.signal.aborted,
    async waitUntilRunning() {
      while (!signal.aborted && (await poll()) === "paused") await pause(POLL_MS, signal);
      signal.throwIfAborted();
    },
  };
}
