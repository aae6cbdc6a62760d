import type { Hold } from "@keelson/checkpoint";
import { FULL_GRANT } from "@keelson/core-contracts";
import { draft, eventIdOf, payloadOf } from "@keelson/event-store/internal";
import type { AgentDeps } from "../../loop/deps.js";
import { envelopeOf } from "../../steps/phases.js";
import type { StepRunnerDeps } from "../../steps/step-runner.js";
import { HoldAwaited } from "../events.js";
import type { Drive } from "./drive.js";
import type { Frame } from "./frame.js";
import { heedSignals } from "./heed-signals.js";

const awaitingIdentity = (hold: string) => `wait for ${hold}`;

export const isAwaited = async ({ journal, database }: StepRunnerDeps, { id, project }: Hold) =>
  (await journal.stored(database, [eventIdOf(project, awaitingIdentity(id))])).size > 0;

/** The hold once a person has answered it, or nothing if it expires first. */
export async function answerTo(
  drive: Drive,
  frame: Frame,
  key: string,
  hold: Hold,
): Promise<Hold | undefined> {
  const { deps, run, state, waits } = drive;
  if (hold.status !== "waiting") return hold;
  if (state.awaited.get(key) !== hold.id) {
    deps.atFaultPoint?.("hold.opened", key);
    const { causeId, labels } = frame.trail;
    const envelope = {
      ...envelopeOf(run),
      ...labels,
      causeId,
      identity: awaitingIdentity(hold.id),
    };
    const tool = "tool" in hold.held ? hold.held.tool : undefined;
    await deps.database.transaction(async (tx) => {
      await deps.journal.append(tx, [draft(HoldAwaited, { key, hold: hold.id }, envelope)]);
      await deps.workflows.onHeld?.(tx, { id: hold.id, tool, project: run.project, run: run.id });
    });
    state.awaited.set(key, hold.id);
  }
  const answered = await waits.wait(frame.stopped, hold.expiresAt, async () => {
    const now = await deps.checkpoint.deps.store.holds.find(hold.id);
    return now?.status === "waiting" ? undefined : now;
  });
  // A cancellation withdraws it, which is no answer.
  if (answered?.status === "used") await heedSignals(drive, frame);
  return answered;
}

/** Takes a question out of the inbox once its answer can change nothing. */
export async function withdraw(
  { checkpoint }: Pick<AgentDeps, "checkpoint">,
  id: string | undefined,
): Promise<void> {
  const { holds } = checkpoint.deps.store;
  const hold = id === undefined ? undefined : await holds.find(id);
  if (hold?.status === "waiting")
    await holds.move(hold, { from: "waiting", to: "used", actor: hold.actor });
}

/** All but those of clean-ups, which are still due. */
export async function withdrawAll(deps: AgentDeps, run: string): Promise<void> {
  const waits = { stream: run, types: [HoldAwaited.type], order: "newest", limit: 1000 } as const;
  for (const event of (await deps.journal.query(deps.database, FULL_GRANT, waits)).items) {
    const { key = "", hold } = payloadOf(HoldAwaited, event) ?? {};
    if (!key.includes(".cleanUp.")) await withdraw(deps, hold);
  }
}
