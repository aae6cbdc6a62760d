import {
  type Caller,
  coreFault,
  type EventType,
  FULL_GRANT,
  isPermitted,
  requireScope,
  toIso,
} from "@keelson/core-contracts/internal";
import type { Reader } from "@keelson/database";
import { type Journal, type JournalEvent, payloadOf } from "@keelson/event-store";
import { z } from "zod";
import { startOf } from "../accounts/start-of.js";
import {
  RunCancelled,
  RunFinished,
  RunPaused,
  RunResumed,
  RunStarted,
  RunStatus,
} from "../events.js";
import { executionFault } from "../faults.js";
import type { AgentDeps } from "../loop/deps.js";
import { envelopeOf } from "../steps/phases.js";
import type { StepRunnerDeps } from "../steps/step-runner.js";
import { WorkflowSuspended, WorkflowTakenUp } from "../workflows/events.js";
import { firstSignalOf, haltOf, signalsOf } from "./signals.js";

/** It has none of a run's text, so the right to ask for it opens nothing else. */
export const RunState = z.object({
  id: z.string(),
  project: z.string(),
  actor: z.string(),
  startedAt: z.iso.datetime(),
  state: z
    .enum(["running", "waiting", "mediated", "paused", ...RunStatus.options, "redacted"])
    .describe("A mediated run is a client's own, and has no end."),
});
export type RunState = z.infer<typeof RunState>;

const SIGNALS = { pause: RunPaused, resume: RunResumed, cancel: RunCancelled };
export type Signal = keyof typeof SIGNALS;

/** One run, or a project's newest. Whoever may not read runs back sees only their own. */
export async function runStates(
  { database, journal }: StepRunnerDeps,
  caller: Caller,
  { id, project, limit }: { id?: string; project: string; limit: number },
): Promise<RunState[]> {
  if (id) return [await stateOf(journal, database, await startOf(journal, database, caller, id))];
  if (caller.onBehalfOf) throw coreFault("invalid_input", "id is needed, acting for an end user.");
  requireScope(caller, project);
  const own = caller.identities ?? [caller.entityId];
  const actors = isPermitted(caller, "events:read") ? undefined : own;
  const starts = { project, types: [RunStarted.type], actors, order: "newest", limit } as const;
  const states: RunState[] = [];
  for (const start of (await journal.query(database, caller.grant, starts)).items)
    states.push(await stateOf(journal, database, start));
  return states;
}

/** Sending a signal that the run already obeys changes nothing. */
export function sendSignal(
  { database, journal, workflows }: AgentDeps,
  caller: Caller,
  id: string,
  signal: Signal,
): Promise<RunState> {
  return database.transaction(async (tx) => {
    const start = await startOf(journal, tx, caller, id);
    const run = { id, project: start.project, actor: caller.entityId };
    await tx.lock(signalsOf(run));
    const before = await stateOf(journal, tx, start);
    const { state } = before;
    const isGoing = ["running", "waiting", "mediated"].includes(state);
    const obeys = { pause: state === "paused", resume: isGoing, cancel: state === "cancelled" };
    if (obeys[signal]) return before;
    if (!isGoing && state !== "paused")
      throw executionFault("run_ended", `Run ${id} has ended: it is ${state.replace("_", " ")}.`);

    const stream = signalsOf(run);
    const { items } = await journal.query(tx, FULL_GRANT, { stream, limit: 1 });
    const type: EventType = SIGNALS[signal];
    await journal.append(tx, [
      {
        ...envelopeOf(run),
        stream,
        type,
        payload: {},
        causeId: start.id,
        origin: caller.speaksAs.user,
        sensitivity: start.sensitivity,
        identity: items.length === 0 ? firstSignalOf(run) : undefined,
      },
    ]);
    await workflows.queue.wake(tx, id);
    return stateOf(journal, tx, start);
  });
}

async function stateOf(journal: Journal, reader: Reader, start: JournalEvent): Promise<RunState> {
  const { stream: id, project, actor, time } = start;
  const last = async (...types: EventType[]) =>
    (
      await journal.query(reader, FULL_GRANT, {
        stream: id,
        types: types.map(({ type }) => type),
        order: "newest",
        limit: 1,
      })
    ).items[0];
  const end = await last(RunFinished);
  const isSuspended = async () =>
    (await last(WorkflowTakenUp, WorkflowSuspended))?.type === WorkflowSuspended.type;
  const started = payloadOf(RunStarted, start);
  const state =
    end || !started
      ? (payloadOf(RunFinished, end)?.status ?? "redacted")
      : ((await haltOf(journal, reader, { id, project })) ??
        (started.entrance ? "mediated" : (await isSuspended()) ? "waiting" : "running"));
  return { id, project, actor, startedAt: toIso(time), state };
}
