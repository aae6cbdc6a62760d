import { FULL_GRANT } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { eventIdOf, type Journal } from "@keelson/event-store/internal";
import { RunCancelled, RunPaused } from "../events.js";
import { executionFault } from "../faults.js";
import type { Run } from "../steps/step.js";

type Named = Pick<Run, "id" | "project">;

/** Apart from the run's own, so that finding the last of them never reads the run. */
export const signalsOf = ({ id }: Named) => `signals/${id}`;
export const firstSignalOf = ({ id }: Named) => `first signal of ${id}`;

export type Halt = "paused" | "cancelled";

/** What the last signal to a run asks of it. It goes by events' types, which outlast their payloads. */
export async function haltOf(journal: Journal, reader: Reader, run: Named) {
  const first = await journal.stored(reader, [eventIdOf(run.project, firstSignalOf(run))]);
  if (first.size === 0) return undefined;
  let halt: Halt | undefined;
  for await (const { type } of journal.readStream(reader, FULL_GRANT, signalsOf(run)))
    halt =
      type === RunPaused.type ? "paused" : type === RunCancelled.type ? "cancelled" : undefined;
  return halt;
}

export const halted = ({ id }: Named, halt: Halt) =>
  halt === "paused"
    ? executionFault(
        "run_paused",
        `Run ${id} is paused. It goes on after: keelson runs resume ${id}`,
      )
    : executionFault("run_cancelled", `Run ${id} has been cancelled. Start another conversation.`);
