import type { Caller, EventType } from "@keelson/core-contracts";
import { coreFault, FULL_GRANT, isPermitted, requireScope, toIso } from "@keelson/core-contracts";
import type { Reader, Transaction } from "@keelson/database";
import type { Journal, JournalEvent } from "@keelson/event-store";
import { draft, payloadOf } from "@keelson/event-store";
import { z } from "zod";
import {
  RunCancelled,
  RunFinished,
  RunPaused,
  RunResumed,
  RunStarted,
  RunStatus,
  WorkflowSuspended,
  WorkflowTakenUp,
} from "../events.js";
import { runFault } from "../faults.js";
import { requireRunStart } from "../reading/require-run.js";
import type { RunStores } from "../run.js";
import { toEnvelope, toMarkIdentity } from "../run.js";
import { FIRST_SIGNAL, readHalt, toSignalStream } from "./halt.js";

/** Whether a run is going. It holds none of the run's text, so it is safe to show with only `control:status`. */
export const RunProgress = z.object({
  id: z.string(),
  project: z.string(),
  actor: z.string(),
  startedAt: z.iso.datetime(),
  state: z
    .enum(["running", "waiting", "mediated", "paused", ...RunStatus.options, "redacted"])
    .describe("A mediated run is a client's own, and has no end."),
});
export type RunProgress = z.infer<typeof RunProgress>;

const SIGNALS = { pause: RunPaused, resume: RunResumed, cancel: RunCancelled };
export type RunSignal = keyof typeof SIGNALS;

/** The stores that signals are journaled in, and listeners for those signals. */
export interface ControlDeps extends RunStores {
  /** Called for each signal, in the transaction that journals it. */
  onSignal?(tx: Transaction, run: string): Promise<void>;
  /** Called once a cancellation is committed, and again each time that the signal is repeated. */
  onCancelled?(run: string): Promise<void>;
}

/** Reads the progress of one run, or of a project's newest. Without `events:read`, a caller sees only their own. */
export async function listRunProgress(
  { database, journal }: RunStores,
  caller: Caller,
  { id, project, limit }: { id?: string; project: string; limit: number },
): Promise<RunProgress[]> {
  if (id)
    return [
      await readProgress(journal, database, await requireRunStart(journal, database, caller, id)),
    ];
  if (caller.onBehalfOf) throw coreFault("invalid_input", "id is needed, acting for an end user.");
  requireScope(caller, project);

  const own = caller.identities ?? [caller.entityId];
  const actors = isPermitted(caller, "events:read") ? undefined : own;
  const starts = { project, types: [RunStarted.type], actors, order: "newest", limit } as const;
  const all: RunProgress[] = [];
  for (const start of (await journal.query(database, caller.grant, starts)).items)
    all.push(await readProgress(journal, database, start));
  return all;
}

/** Pauses, resumes or cancels a run. A signal that the run already obeys changes nothing. */
export async function sendSignal(
  { database, journal, onSignal, onCancelled }: ControlDeps,
  caller: Caller,
  id: string,
  signal: RunSignal,
): Promise<RunProgress> {
  const progress = await database.transaction(async (tx) => {
    const start = await requireRunStart(journal, tx, caller, id);
    const run = { id, project: start.project, actor: caller.entityId };
    const stream = toSignalStream(run);
    await tx.lock(stream);

    const before = await readProgress(journal, tx, start);
    const { state } = before;
    const isGoing = ["running", "waiting", "mediated"].includes(state);
    const obeys = { pause: state === "paused", resume: isGoing, cancel: state === "cancelled" };
    if (obeys[signal]) return before;
    if (!isGoing && state !== "paused")
      throw runFault("run_ended", `Run ${id} has ended: it is ${state.replace("_", " ")}.`);

    const { items } = await journal.query(tx, FULL_GRANT, { stream, limit: 1 });
    await journal.append(tx, [
      draft(
        SIGNALS[signal],
        {},
        {
          ...toEnvelope(run),
          stream,
          causeId: start.id,
          origin: caller.speaksAs.user,
          sensitivity: start.sensitivity,
          identity: items.length === 0 ? toMarkIdentity(run, FIRST_SIGNAL) : undefined,
        },
      ),
    ]);
    await onSignal?.(tx, id);
    return readProgress(journal, tx, start);
  });
  if (signal === "cancel") await onCancelled?.(id);
  return progress;
}

async function readProgress(
  journal: Journal,
  reader: Reader,
  start: JournalEvent,
): Promise<RunProgress> {
  const { stream: id, project, actor, time } = start;
  async function findLast(...of: EventType[]) {
    const query = {
      stream: id,
      types: of.map(({ type }) => type),
      order: "newest",
      limit: 1,
    } as const;
    return (await journal.query(reader, FULL_GRANT, query)).items[0];
  }

  async function readState(): Promise<RunProgress["state"]> {
    const [end, started] = [await findLast(RunFinished), payloadOf(RunStarted, start)];
    if (end || !started) return payloadOf(RunFinished, end)?.status ?? "redacted";
    const halt = await readHalt(journal, reader, { id, project });
    if (halt || started.entrance) return halt ?? "mediated";
    const isSuspended =
      (await findLast(WorkflowTakenUp, WorkflowSuspended))?.type === WorkflowSuspended.type;
    return isSuspended ? "waiting" : "running";
  }
  return { id, project, actor, startedAt: toIso(time), state: await readState() };
}
